/* Rebuild values that only move bits from what bit tracking says they are:
   a byte swap, a rotation, a deposit, or a few fields side by side.

   Needs:  bit tracking, and the extensions that make fields disjoint.
   Gives:  BSWAP, ROTL, DEPOSIT and INSERT, however the source spelled them.
   Spoils: nothing.  */

#include "gimple-passes/ir/rewrite.h"
#include "gimple-passes/ir/runs.h"
#include "gimple-passes/scalar/scalar.h"

static struct value *
if_equal (struct value *candidate, const struct value *v, unsigned width)
{
  return equal_low_bits (candidate, v, width) ? candidate : NULL;
}

/* The value whose bit 0 is bit AT of V.  */
static struct value *
source_from (const struct value *v, unsigned at, unsigned width)
{
  unsigned pos;
  struct value *source = v->bits[at] > BIT_ONE ? source_of_run (v->bits[at], width, &pos) : NULL;

  return source ? extract (source, pos, width, false) : NULL;
}

static struct value *
match_permutation (const struct value *v, const struct runs *runs, unsigned width)
{
  struct value *source, *found = NULL;

  if (runs->count * 8 == width && (source = source_from (v, width - 8, width)))
    found = if_equal (of_width (OP_BSWAP, width, source, NULL), v, width);
  if (!found && runs->count == 2 && width >= 32
      && (source = source_from (v, runs->at[1].first, width)))
    found = if_equal (of_width (OP_ROTL, width, source, constant (runs->at[1].first)), v, width);
  return found;
}

static struct value *
deposit (struct value *into, const struct bit_run *run)
{
  return build ((struct value){
      .op = OP_DEPOSIT, .pos = run->first, .len = run->len, .in = { into, run->value } });
}

/* Runs that stay where they are in one value make a base for the others.  */
static struct value *
match_deposits (const struct value *v, const struct runs *runs, unsigned width)
{
  struct value *base = NULL;
  unsigned kept = 0;

  for (unsigned i = 0; i < runs->count; i++)
    {
      unsigned pos;
      struct value *source = source_of_run (v->bits[runs->at[i].first], 1, &pos);
      if (source && pos == runs->at[i].first && pos != 0)
        base = source;
    }
  if (!base)
    return NULL;

  const struct bits in_base = bits_of (base);
  for (unsigned i = 0; i < runs->count; i++)
    if (in_base.at[runs->at[i].first] == v->bits[runs->at[i].first])
      kept++;
    else
      base = deposit (base, &runs->at[i]);
  return kept < runs->count ? if_equal (base, v, width) : NULL;
}

/* The top of one word below the bottom of another is an extract2.  */
static struct value *
match_funnel (const struct runs *runs, unsigned width)
{
  const struct bit_run *low = &runs->at[0], *high = &runs->at[1];

  if (runs->count != 2 || width < 32 || low->first != 0 || high->first != low->len
      || low->len + high->len != width)
    return NULL;
  return low->value->op == OP_EXTRACT && low->value->pos == high->len && high->len != 32
             ? deposit (low->value, high)
             : NULL;
}

/* Four equal lanes that move apart or together do so by halves, and then by quarters.  */
static struct value *
match_spacing (const struct value *v, const struct runs *runs, unsigned width)
{
  const unsigned len = runs->at[0].len;
  const bool spreads = runs->at[1].first == 2 * len;
  unsigned pos;

  if (runs->count != 4 || len != 8 || v->bits[0] <= BIT_ONE)
    return NULL;

  struct value *x = source_of_run (v->bits[0], spreads ? 4 * len : 7 * len, &pos);
  if (!x)
    return NULL;

  const int64_t bytes = 0x00ff00ff00ff00ff, pairs = 0x0000ffff0000ffff;
  x = extract (x, pos, spreads ? 32 : 56, false);
  x = spreads ? x : with_constant (OP_AND, x, bytes);
  x = with_constant (
      OP_AND, binary (OP_OR, x, with_constant (spreads ? OP_SHL : OP_SHR, x, spreads ? 16 : 8)),
      pairs);
  x = binary (OP_OR, x, with_constant (spreads ? OP_SHL : OP_SHR, x, spreads ? 8 : 16));
  return if_equal (with_constant (OP_AND, x, spreads ? bytes : UINT32_MAX), v, width);
}

enum
{
  OPS_PER_RUN = 3
};

/* Adds to SEEN the ops below V that only move bits, until it holds as many as the most runs could
   need.  */
static void
find_network (struct value *v, value_list *seen)
{
  if (!v || !is_copy (v) || seen->count > OPS_PER_RUN * MAX_RUNS)
    return;
  EACH (known, *seen)
    if (*known == v)
      return;
  PUSH (*seen, v);
  find_network (v->in[0], seen);
  find_network (v->in[1], seen);
}

static unsigned
network_size (struct value *v)
{
  value_list seen = { 0 };

  find_network (v, &seen);
  return seen.count;
}

/* Inner values are rebuilt only as a whole op, since their users may merge them with more.  */
static struct value *
rebuild_copies (struct value *v, bool is_outermost)
{
  const bool is_signed = v->range.low < 0;
  const unsigned needed = is_signed ? signed_bits (v->range) : bit_length (v->range.high);
  const unsigned width = needed <= 16 ? 16 : needed <= 32 ? 32 : 64;
  struct runs runs;

  if (!split_runs (v, width, &runs) || runs.count < 2)
    return NULL;

  struct value *better = match_permutation (v, &runs, width);
  if (!better && is_outermost)
    better = match_spacing (v, &runs, width);
  if (!better && is_outermost)
    better = match_deposits (v, &runs, width);
  if (!better && is_outermost && v->op != OP_AND)
    better = match_funnel (&runs, width);
  if (!better && is_outermost && network_size (join_runs (&runs)) <= network_size (v))
    better = join_runs (&runs);
  return better ? wrap (better, width, is_signed) : NULL;
}

/* COUNT without the masks that a rotation of WIDTH bits applies anyway.  */
static struct value *
modulo (struct value *count, unsigned width)
{
  while (count->op == OP_EXTRACT || count->op == OP_SEXTRACT
             ? count->pos == 0 && low_mask (count->len) >= width - 1
             : false)
    count = count->in[0];
  return count;
}

static bool
are_complementary (struct value *left, struct value *right, unsigned width)
{
  struct value *a = modulo (left, width), *b = modulo (right, width);

  for (unsigned i = 0; i < 2; i++)
    {
      const struct value *difference = i ? a : b;
      if (difference->op == OP_SUB && is_constant (difference->in[0])
          && difference->in[0]->number % width == 0
          && modulo (difference->in[1], width) == (i ? b : a))
        return true;
    }
  return false;
}

/* x << n | x >> -n, with both counts taken modulo the width.  */
static struct value *
match_rotation (struct value *left, struct value *right)
{
  const struct value *up = unwrapped (left);

  if (up->op != OP_SHL || (right->op != OP_SHR && right->op != OP_SAR) || up->in[0] != right->in[0]
      || is_constant (up->in[1]))
    return NULL;

  const unsigned width = right->op == OP_SHR ? 64 : 32;
  const bool is_exact = width == 64
                            ? left == up
                            : left->op == OP_EXTRACT && left->len == 32 && left->in[0] == up
                                  && fits (up->in[0], 32, false) && fits (up->in[1], 5, false)
                                  && fits (right->in[1], 5, false);
  return is_exact && are_complementary (up->in[1], right->in[1], width)
             ? of_width (OP_ROTL, width, up->in[0], up->in[1])
             : NULL;
}

/* The other input of the AND V, if one is MASK's complement in WIDTH bits.  */
static struct value *
under_complement (struct value *v, const struct value *mask, unsigned width)
{
  for (unsigned i = 0; i < 2 && v->op == OP_AND; i++)
    if (v->in[i]->op == OP_XOR && v->in[i]->in[0] == mask
        && equals (v->in[i]->in[1], (int64_t)low_mask (width)))
      return v->in[!i];
  return NULL;
}

/* (x & ~mask) | (y << shift & mask), where the mask and the shift are known at translation time.
   That is usually a deposit.  */
static struct value *
match_insertion (struct value *kept, struct value *inserted)
{
  for (unsigned i = 0; i < 2 && inserted->op == OP_AND; i++)
    {
      struct value *mask = inserted->in[i], *moved = inserted->in[!i];
      const unsigned width = fits (mask, 32, false) ? 32 : 64;
      if (moved->op == OP_EXTRACT && moved->pos == 0 && moved->len == width)
        moved = moved->in[0];

      struct value *into = under_complement (kept, mask, width);
      if (into && is_early (mask) && moved->op == OP_SHL && is_early (moved->in[1])
          && !is_early (moved) && fits (moved->in[1], bit_length (width - 1), false))
        return intern (&(struct value){
            .op = OP_INSERT, .len = width, .in = { into, moved->in[0], moved->in[1], mask } });
    }
  return NULL;
}

static struct value *
rebuild (const struct value *old, const struct value *model, void *data)
{
  const bool *is_outermost = data;

  if (old->kind != KIND_NUMBER || is_early (old)
      || !(has (old->op, OP_MODULAR) || has (old->op, OP_FIELD)))
    return NULL;

  struct value *v = build (*model), *better = rebuild_copies (v, is_outermost[old->slot]);
  for (unsigned i = 0; i < 2 && !better && v->op == OP_OR; i++)
    {
      better = match_rotation (v->in[i], v->in[!i]);
      better = better ? better : match_insertion (v->in[i], v->in[!i]);
    }
  return better ? better : v;
}

void
rebuild_fields (struct body *body)
{
  const value_list all = values_in (body->regions);

  rewrite (body->regions, all, rebuild, find_outermost_copies (all));
}
