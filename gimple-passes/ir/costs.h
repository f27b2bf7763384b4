/* What TCG's ops cost, for the plugin and the runtime alike.  The first row whose name starts that
   of an op applies; names change less between QEMU's versions than numbers do.

   Costs are in simple host instructions, and delays in cycles.  */

#ifndef H2T_COSTS_H
#define H2T_COSTS_H

/* clang-format off */
/*     name          cost delay */
#define H2T_FOR_EACH_COST(ROW) \
  ROW ("movcond",    2,   2) \
  ROW ("mov",        0,   0) \
  ROW ("discard",    0,   0) \
  ROW ("extu_i32",   0,   0) \
  ROW ("extrl",      0,   0) \
  ROW ("call",       24,  8) \
  ROW ("div",        12,  8) \
  ROW ("rem",        12,  8) \
  ROW ("set_label",  4,   0) \
  ROW ("brcond",     2,   0) \
  ROW ("setcond",    2,   2) \
  ROW ("negsetcond", 2,   2) \
  ROW ("extract2",   3,   3) \
  ROW ("mulu2",      2,   4) \
  ROW ("muls2",      2,   4) \
  ROW ("mul_vec",    2,   4) \
  ROW ("mul",        1,   3) \
  ROW ("clz",        3,   4) \
  ROW ("ctz",        2,   2) \
  ROW ("cmpsel",     2,   2) \
  ROW ("dupm",       1,   8) \
  ROW ("dup",        2,   4) \
  ROW ("",           1,   1)
/* clang-format on */

#endif
