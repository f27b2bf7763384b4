/* Checks ranges, bit tracking and folding against the plain evaluator.  Prints a line for each
   part.  */

#include "gimple-passes/ir/bits.h"
#include "gimple-passes/ir/facts.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <libiberty.h>

enum
{
  SMALL = 8,
  LEAVES = 3,
  RANDOM_GRAPHS = 6000,
  GRAPH_SIZE = 14,
  INPUT_SETS = 24,
  RULE_ROUNDS = 50
};

static unsigned failures;

static uint64_t
random_bits (void)
{
  return (uint64_t)mrand48 () << 32 ^ (uint32_t)mrand48 ();
}

static unsigned
below (unsigned limit)
{
  return lrand48 () % limit;
}

static int64_t
random_number (void)
{
  const uint64_t power = UINT64_C (1)
                         << (below (2) ? below (64) : (8U << below (4)) - 1 - below (2));
  const uint64_t choices[] = {
    below (5), below (70), power, power - 1, power + 1, random_bits (), random_bits () >> below (64)
  };

  return (int64_t)(below (3) ? choices[below (7)] : -choices[below (7)]);
}

static bool
holds (struct range r, int64_t number)
{
  return r.low <= number && number <= r.high && !(number & r.zeros) && !(~number & r.ones);
}

static void
print_value (const struct value *v, unsigned depth)
{
  if (has (v->op, OP_LEAF) || depth == 0)
    printf (is_constant (v) ? " %" PRId64 : " x%" PRId64,
            is_constant (v) ? v->number : (int64_t)v->id);
  else
    {
      printf (" (%s:%u:%u", op_info[v->op].name, v->pos, v->len);
      for (unsigned i = 0; i < MAX_INPUTS && v->in[i]; i++)
        print_value (v->in[i], depth - 1);
      putchar (')');
    }
}

static void
fail (const char *what, const struct value *model, const int64_t *in)
{
  if (failures++ >= 10)
    return;
  printf ("%s is wrong on %" PRId64 ", %" PRId64 ", %" PRId64 " for", what, in[0], in[1], in[2]);
  print_value (model, 4);
  putchar ('\n');
}

static unsigned
arity (enum op op)
{
  const bool is_unary = op == OP_ABS || op == OP_EXTRACT || op == OP_SEXTRACT || op == OP_CLRSB
                        || op == OP_CTPOP || op == OP_BSWAP;

  return op == OP_SELECT ? 3 : is_unary ? 1 : 2;
}

static struct value
random_model (enum op op)
{
  struct value model = { .op = op, .len = 32U << below (2) };

  if (has (op, OP_FIELD))
    {
      model.pos = below (2) ? 0 : below (2) ? below (63) : 8 * below (7);
      model.len = below (2) && model.pos <= 32 ? 8U << below (3) : 1 + below (63 - model.pos);
    }
  else if (op == OP_PACKED_ADD || op == OP_PACKED_SUB)
    model.lane = 8U << below (2);
  else if (op < OP_CLZ)
    model.len = 0;
  return model;
}

/* Every set of 3-bit numbers that an interval or a choice of known bits describes, at some place in
   the word.  */
static struct range
small_range (unsigned number, int64_t base, unsigned shift, int64_t *members, unsigned *count)
{
  const bool is_interval = number < SMALL * SMALL;
  const unsigned x = number % SMALL, y = number / SMALL % SMALL;
  struct range r = { INT64_MAX, INT64_MIN, UINT64_MAX, UINT64_MAX };

  *count = 0;
  for (unsigned i = 0; i < SMALL; i++)
    if (is_interval ? x <= i && i <= y : !(i & x) && (i & y) == y)
      {
        const int64_t member = members[(*count)++]
            = (int64_t)((uint64_t)base + ((uint64_t)i << shift));
        r = (struct range){ member < r.low ? member : r.low, member > r.high ? member : r.high,
                            r.zeros & ~member, r.ones & member };
      }
  return r;
}

static void
check_ranges (enum op op)
{
  static const struct
  {
    int64_t base;
    unsigned shift;
  } places[] = { { 0, 0 }, { -4, 0 }, { 60, 0 }, { INT64_MAX - 3, 0 }, { 0, 61 }, { 0, 30 } };
  enum
  {
    PLACES = sizeof places / sizeof *places
  };

  for (unsigned p = 0; p < PLACES * PLACES; p++)
    for (unsigned sets = 0; sets < 4 * SMALL * SMALL * SMALL * SMALL; sets++)
      {
        int64_t as[SMALL], bs[SMALL];
        unsigned a_count, b_count;
        const struct range a = small_range (sets % (2 * SMALL * SMALL), places[p % PLACES].base,
                                            places[p % PLACES].shift, as, &a_count);
        const struct range b = small_range (sets / (2 * SMALL * SMALL), places[p / PLACES].base,
                                            places[p / PLACES].shift, bs, &b_count);
        if (!a_count || !b_count)
          continue;

        const struct value model = random_model (op);
        const struct range result
            = op == OP_SELECT
                  ? transfer_range (&model,
                                    (struct range[MAX_INPUTS]){ range_between (0, 1), a, b })
                  : transfer_range (&model, (struct range[MAX_INPUTS]){ a, b });
        for (unsigned i = 0; i < a_count * b_count; i++)
          {
            const int64_t plain[MAX_INPUTS] = { as[i % a_count], bs[i / a_count] },
                          chosen[MAX_INPUTS] = { below (2), plain[0], plain[1] };
            if (!holds (result, evaluate (&model, op == OP_SELECT ? chosen : plain)))
              fail ("the range", &model, plain);
          }
      }
}

static int64_t
value_of (const struct value *v, const int64_t *leaves)
{
  int64_t in[MAX_INPUTS] = { 0 };

  if (has (v->op, OP_LEAF))
    return is_constant (v) ? v->number : leaves[v->parameter.number];
  for (unsigned i = 0; i < MAX_INPUTS && v->in[i]; i++)
    in[i] = value_of (v->in[i], leaves);
  return evaluate (v, in);
}

static bool
bits_hold (const struct value *v, int64_t number, const int64_t *leaves)
{
  const struct bits bits = bits_of (v);
  int64_t source = 0;

  for (unsigned i = 0, id = 0; i < 64; i++)
    {
      if (bits.at[i] > BIT_ONE && bits.at[i] / 64 != id)
        source = value_of (value_with_id (id = bits.at[i] / 64), leaves);
      if (bits.at[i] <= BIT_ONE && !((v->range.zeros | v->range.ones) >> i & 1))
        return false;
      if ((number >> i & 1) != (bits.at[i] <= BIT_ONE ? bits.at[i] : source >> bits.at[i] % 64 & 1))
        return false;
    }
  return true;
}

static struct value *
pick (struct value **pool, unsigned count)
{
  return below (4) ? pool[below (2) ? count - 1 - below (LEAVES) : below (count)]
                   : constant (random_number ());
}

/* Selects get the comparisons and arms that the idioms are made of.  */
static struct value
random_operation (struct value **pool, unsigned count)
{
  struct value model
      = random_model (below (3)   ? (enum op) (OP_ADD + below (OP_PACKED_SUB + 1 - OP_ADD))
                      : below (2) ? OP_SELECT
                                  : OP_EXTRACT + below (2));

  for (unsigned i = 0; i < arity (model.op); i++)
    model.in[i] = pick (pool, count);
  if (model.op == OP_SELECT)
    {
      struct value *x = model.in[0], *cut = wrap (x, 8U << below (3), below (2)),
                   *limit = constant (below (2) ? cut->range.high : cut->range.low);
      struct value *saturated = choose (with_constant (OP_LT, x, 0), constant (cut->range.low),
                                        constant (cut->range.high));
      struct value *parts[]
          = { x, cut, limit, saturated, negate (x), model.in[1], model.in[2], constant (0) };
      model.in[0] = binary (OP_EQ + below (6), x, parts[below (8)]);
      model.in[1] = parts[below (8)];
      model.in[2] = parts[below (8)];
    }
  return model;
}

static void
check_operation (const struct value *model, const struct value *built, struct value *const *pool)
{
  for (unsigned set = 0; set < INPUT_SETS; set++)
    {
      int64_t leaves[LEAVES], in[MAX_INPUTS] = { 0 };
      for (unsigned i = 0; i < LEAVES; i++)
        leaves[i] = pool[i]->is_signed ? sign_extend (random_number (), pool[i]->len)
                                       : (int64_t)(random_number () & low_mask (pool[i]->len));
      for (unsigned i = 0; i < MAX_INPUTS && model->in[i]; i++)
        in[i] = value_of (model->in[i], leaves);

      const int64_t wanted = evaluate (model, in);
      if (value_of (built, leaves) != wanted)
        fail ("folding", model, in);
      else if (!holds (built->range, wanted) || !bits_hold (built, wanted, leaves))
        fail ("what is known", model, in);
      else if (model->op == OP_SELECT
               && !holds (range_given (assume_condition (NULL, model->in[0], in[0]), built),
                          wanted))
        fail ("the range under a condition", model, in);
    }
}

static void
check_folding (void *data)
{
  (void)data;
  for (unsigned graph = 0; graph < RANDOM_GRAPHS; graph++)
    {
      void *scope = arena_open_scope ();
      struct value *pool[GRAPH_SIZE];
      start_graph (true);
      for (unsigned i = 0; i < LEAVES; i++)
        pool[i] = intern (&(struct value){ .op = OP_PARAMETER,
                                           .parameter.number = i,
                                           .len = 4U << below (5),
                                           .is_signed = below (2) });
      for (unsigned count = LEAVES; count < GRAPH_SIZE; count++)
        {
          const struct value model = random_operation (pool, count);
          pool[count] = build (model);
          check_operation (&model, pool[count], pool);
        }
      arena_close_scope (scope);
    }
}

static void
report (const char *part, const char *name)
{
  printf ("%s: %s %s\n", failures ? "broken" : "holds", part, name);
  failures = 0;
}

/* WORD is an op's name, perhaps with :POS:LEN.  */
static struct value
named_model (char *word)
{
  const char *name = strsep (&word, ":");
  struct value model = { .op = 0 };

  while (strcasecmp (name, op_info[model.op].name) != 0)
    if (++model.op == OP_COUNT)
      abort ();
  if (word)
    {
      model.pos = strtoul (strsep (&word, ":"), NULL, 0);
      model.len = strtoul (word, NULL, 0);
    }
  return model;
}

/* Builds and checks each op of a postfix expression over x, y and z.  */
static struct value *
build_postfix (const char *text, struct value *const *leaves)
{
  struct value *stack[GRAPH_SIZE] = { NULL }, **top = stack;

  for (char **word = buildargv (text); *word; word++)
    if (strchr ("xyz", **word) && !(*word)[1])
      *top++ = leaves[**word - 'x'];
    else if (strchr ("-0123456789", **word))
      *top++ = constant (strtoll (*word, NULL, 0));
    else
      {
        struct value model = named_model (*word);
        top -= arity (model.op);
        memcpy (model.in, top, arity (model.op) * sizeof (struct value *));
        *top = build (model);
        for (unsigned round = 0; round < RULE_ROUNDS; round++)
          check_operation (&model, *top, leaves);
        top++;
      }
  return stack[0];
}

/* The rules that random graphs do not reach.  unit.exp checks that none is left.  */
static void
check_rules (void *data)
{
  static const struct
  {
    const char *written, *folded;
  } rules[] = {
    { "x -1 xor 1 add", "0 x sub" },
    { "x y add x sub", "y" },
    { "x z and y z and or", "x y or z and" },
    { "x 1 add extract:0:8 2 add extract:0:8", "x 3 add extract:0:8" },
    { "x y LT y x sub x y sub select", "x y smax x y smin sub" },
    { "x sextract:8:24 0 EQ x x 0 LT 0 255 select select", "x 0 smax 255 smin" },
    { "x -256 and 0 EQ x x 0 LT 0 255 select select", "x 0 smax 255 smin" },
    { "x 128 add 256 LTU x x 0 LT -128 127 select select", "x -128 smax 127 smin" },
    { "x sextract:0:8 x EQ x x 0 LT -128 127 select select", "x -128 smax 127 smin" },
    { "x x sextract:0:8 EQ x x 0 LT -128 127 select select", "x -128 smax 127 smin" },
    { "x sextract:0:8 x EQ x 4 shl x 0 LT -2048 2032 select select", "x -128 smax 127 smin 4 shl" },
    { "100 x sub y LT 100 y x add select", "y x add 100 smin" },
    { "y -100 x sub LT -100 y x add select", "y x add -100 smax" },
    { "x 0 LT x -128 smax x 127 smin select", "x -128 smax 127 smin" },
    { "x 0 LT y 0 LT y 0 LT z 0 LT or select", "y 0 LT x 0 GE z 0 LT and or" },
    { "y 0 LT z 0 LT x 16 or x select 16 or z 0 LT x 16 or x select select",
      "z 0 LT y 0 LT or x 16 or x select" },
    { "x 0 LT y 0 LT 3 x select z 0 LT 3 x select select",
      "x 0 LT y 0 LT z 0 LT select 3 x select" },
    { "x 0 EQ 40 x 32 clz:0:32 select", "x 40 clz:0:32" },
  };
  struct value *leaves[LEAVES];

  (void)data;
  for (unsigned i = 0; i < ARRAY_SIZE (rules); i++)
    {
      start_graph (true);
      for (unsigned n = 0; n < LEAVES; n++)
        leaves[n] = intern (&(struct value){
            .op = OP_PARAMETER, .parameter.number = n, .len = 32, .is_signed = true });

      const struct value *built = build_postfix (rules[i].written, leaves);
      if (built != build_postfix (rules[i].folded, leaves))
        fail ("the result", built, (const int64_t[MAX_INPUTS]){ 0 });
      report ("the rule for", rules[i].written);
    }

  for (enum op op = OP_EQ; op < OP_COUNT; op++)
    if (has (op, OP_COMPARISON) || op == OP_TSTEQ || op == OP_TSTNE)
      failures
          += inverse_comparison (op) == op || inverse_comparison (inverse_comparison (op)) != op;
  report ("the inverse of", "each comparison");

  struct value *loaded = load (leaves[0], 0, 8);
  failures += build ((struct value){ .op = OP_LOAD, .len = 8, .in = { leaves[0] } }) != loaded;
  report ("no folding of", "a load");
}

int
main (int argc, char **argv)
{
  struct refusal refusal;

  srand48 (argc > 1 ? strtol (argv[1], NULL, 0) : 1);
  for (enum op op = 0; op < OP_COUNT; op++)
    if (has (op, OP_PURE))
      {
        check_ranges (op);
        report ("the range of", op_info[op].name);
      }
  failures += !attempt (check_folding, NULL, &refusal);
  report ("folding and bit tracking on", "random graphs");
  return !attempt (check_rules, NULL, &refusal);
}
