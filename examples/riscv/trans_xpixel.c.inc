/* The front end calls its helpers as it always would. */

static bool trans_pixel_distance(DisasContext *ctx, arg_pixel_distance *a)
{
    return ctx->cfg_ptr->ext_xpixel && gen_arith(ctx, a, EXT_NONE, gen_helper_pixel_distance, NULL);
}

static void gen_pixel_add(TCGv result, TCGv a, TCGv b)
{
    gen_helper_pixel_add(result, tcg_env, a, b);
}

static bool trans_pixel_add(DisasContext *ctx, arg_pixel_add *a)
{
    return ctx->cfg_ptr->ext_xpixel && gen_arith(ctx, a, EXT_NONE, gen_pixel_add, NULL);
}
