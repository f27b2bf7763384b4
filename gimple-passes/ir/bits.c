/* Bit tracking.

   A bit's name is its value's id and its position.  Bits loaded through a
   pointer argument are named by address instead, so that a lane is the same
   value whether C loads it alone or cuts it from a wider load.  */

#include "gimple-passes/ir/bits.h"

#include <string.h>

#define MEMORY_BIT (UINT32_C (1) << 31)

enum
{
  OFFSET_BITS = 23,
  OFFSET_BIAS = 1 << (OFFSET_BITS - 4),
  MAX_BASES = 255
};

static value_list bases;

void
start_bits (void)
{
  bases = (value_list){ 0 };
}

static bool
name_loaded_bits (const struct value *v, struct bits *result)
{
  struct value *base = v->in[ACCESS_BASE];

  if (v->in[ACCESS_INDEX] || v->index || v->serial
      || !(v->needs & (NEEDS_PARAMETERS | NEEDS_WINDOW)) || v->access.offset < -OFFSET_BIAS
      || v->access.offset >= OFFSET_BIAS - 8)
    return false;
  if (!base->memory_number && bases.count < MAX_BASES)
    {
      PUSH (bases, base);
      base->memory_number = bases.count;
    }
  if (!base->memory_number)
    return false;

  const bit first
      = MEMORY_BIT | base->memory_number << OFFSET_BITS | (bit)(v->access.offset + OFFSET_BIAS) * 8;
  for (unsigned i = 0; i < 64; i++)
    result->at[i] = i < v->len ? first + i : v->is_signed ? first + v->len - 1 : BIT_ZERO;
  return true;
}

/* Gives the unknown bits their own names, or what the range says of them.  */
static void
complete (const struct value *v, struct bits *bits)
{
  const unsigned sign = signed_bits (v->range) - 1;
  const uint64_t known = v->range.zeros | v->range.ones;

  for (unsigned i = 0; i <= sign; i++)
    bits->at[i] = known >> i & 1               ? v->range.ones >> i & 1
                  : bits->at[i] == BIT_UNKNOWN ? v->id * 64 + i
                                               : bits->at[i];

  /* The rest repeat the sign.  */
  const bit top = bits->at[sign];
  for (unsigned i = sign + 1; i < 64; i++)
    bits->at[i] = top <= BIT_ONE || bits->at[i] == BIT_UNKNOWN ? top : bits->at[i];
}

struct bits
bits_of (const struct value *v)
{
  struct bits bits;

  if (v->bits)
    {
      memcpy (bits.at, v->bits, sizeof bits.at);
      return bits;
    }

  const unsigned sign = signed_bits (v->range) - 1;
  for (unsigned i = 0; i < 64; i++)
    bits.at[i] = v->id * 64 + i;
  for (uint64_t known = (v->range.zeros | v->range.ones) & low_mask (sign + 1); known;
       known &= known - 1)
    bits.at[trailing_zeros (known)] = v->range.ones >> trailing_zeros (known) & 1;

  const bit top = bits.at[sign];
  for (unsigned i = sign + 1; i < 64; i++)
    bits.at[i] = top;
  return bits;
}

static bit
logic (enum op op, bit a, bit b)
{
  if (op == OP_XOR)
    return a == b ? BIT_ZERO : a == BIT_ZERO ? b : b == BIT_ZERO ? a : BIT_UNKNOWN;

  const bit neutral = op == OP_AND ? BIT_ONE : BIT_ZERO, absorbing = BIT_ONE - neutral;
  return a == b || b == neutral || a == absorbing ? a
         : a == neutral || b == absorbing         ? b
                                                  : BIT_UNKNOWN;
}

/* Where in the first input bit I of the result comes from; negative for a zero.  */
static int
moved_from (const struct value *model, int i)
{
  const int pos = model->pos, len = model->len,
            count = model->in[1] ? (int)(model->in[1]->number & 63) : 0;

  switch (model->op)
    {
    case OP_SHL:
      return i - count;
    case OP_EXTRACT:
      return i < len ? pos + i : -1;
    case OP_SEXTRACT:
      return pos + (i < len ? i : len - 1);
    case OP_BSWAP:
      return i < len ? (len - 8 - (i & ~7)) + (i & 7) : -1;
    default:
      return i < len ? (i - count) & (len - 1) : -1;
    }
}

bool
transfer_bits (const struct value *model, struct bits *result)
{
  struct bits a, b;

  if (!graph_tracks_bits ())
    return false;
  switch (model->op)
    {
    case OP_SHL:
    case OP_ROTL:
      if (!is_constant (model->in[1]))
        return false;
      /* fall through */
    case OP_EXTRACT:
    case OP_SEXTRACT:
    case OP_BSWAP:
      a = bits_of (model->in[0]);
      for (int i = 0; i < 64; i++)
        {
          const int from = moved_from (model, i);
          result->at[i] = from < 0 ? BIT_ZERO : a.at[from];
        }
      return true;

    case OP_ADD:
      /* A sum that can carry keeps all its bits as its own, so that its fields stay
         recognisable.  */
      if (~model->in[0]->range.zeros & ~model->in[1]->range.zeros)
        return false;
      /* fall through */
    case OP_AND:
    case OP_OR:
    case OP_XOR:
      a = bits_of (model->in[0]), b = bits_of (model->in[1]);
      for (unsigned i = 0; i < 64; i++)
        result->at[i] = logic (model->op, a.at[i], b.at[i]);
      return true;

    case OP_DEPOSIT:
      *result = bits_of (model->in[0]), b = bits_of (model->in[1]);
      memcpy (&result->at[model->pos], b.at, model->len * sizeof (bit));
      return true;

    case OP_SELECT:
      {
        const bit condition = bits_of (model->in[0]).at[0];
        a = bits_of (model->in[1]), b = bits_of (model->in[2]);
        for (unsigned i = 0; i < 64; i++)
          result->at[i] = a.at[i] == b.at[i]                          ? a.at[i]
                          : a.at[i] == BIT_ONE && b.at[i] == BIT_ZERO ? condition
                                                                      : BIT_UNKNOWN;
        /* Partly known, it would hide from the rules that look for this select.  */
        for (unsigned i = 0; i < 64; i++)
          if (result->at[i] == BIT_UNKNOWN)
            return false;
        return true;
      }

    default:
      return false;
    }
}

void
record_bits (struct value *v)
{
  struct bits bits;

  if (v->op == OP_LOAD ? graph_tracks_bits () && name_loaded_bits (v, &bits)
                       : transfer_bits (v, &bits))
    {
      /* The range must know every constant bit too: its users go by either.  */
      struct range known = v->range;
      for (unsigned i = 0; i < 64; i++)
        {
          known.zeros |= (uint64_t)(bits.at[i] == BIT_ZERO) << i;
          known.ones |= (uint64_t)(bits.at[i] == BIT_ONE) << i;
        }
      v->range = intersect (v->range, known);
      complete (v, &bits);
      v->bits = arena_copy (bits.at, sizeof bits.at);
    }
}

bool
is_next_bit (bit first, bit second)
{
  return second == first + 1 && ((first & MEMORY_BIT) || second % 64 != 0);
}

bool
equal_low_bits (const struct value *a, const struct value *b, unsigned count)
{
  if (a == b)
    return true;

  const struct bits x = bits_of (a), y = bits_of (b);
  return memcmp (x.at, y.at, count * sizeof (bit)) == 0;
}

struct value *
source_of_run (bit first, unsigned count, unsigned *pos)
{
  if (!(first & MEMORY_BIT))
    {
      *pos = first % 64;
      return *pos + count <= 64 ? value_with_id (first / 64) : NULL;
    }

  struct value *base = bases.items[((first & ~MEMORY_BIT) >> OFFSET_BITS) - 1];
  const int64_t start = (int64_t)(first & low_mask (OFFSET_BITS)) - 8 * (int64_t)OFFSET_BIAS;
  if (start % 8 == 0 && count >= 8 && is_power_of_two (count))
    {
      *pos = 0;
      return load (base, start / 8, count);
    }
  for (unsigned bits = 8; bits <= 64; bits *= 2)
    {
      *pos = start & (bits - 1);
      if (*pos + count <= bits)
        return load (base, (start - *pos) / 8, bits);
    }
  return NULL;
}

/* Bits FIRST to END of a result copy SOURCE's from POS; above them are zeros or the sign.  */
struct run
{
  struct value *source;
  unsigned first, end, pos;
  bool is_signed;
};

static bool
match_run (const struct bits *bits, unsigned anchor, struct run *run)
{
  const bit name = bits->at[anchor];
  const unsigned below = anchor - run->first;

  if (name & MEMORY_BIT)
    run->source
        = anchor == run->first ? source_of_run (name, run->end - run->first, &run->pos) : NULL;
  else
    run->source = name % 64 >= below
                      ? source_of_run (name - below, run->end - run->first, &run->pos)
                      : NULL;
  if (!run->source)
    return false;

  const struct bits from = bits_of (run->source);
  if (memcmp (&bits->at[run->first], &from.at[run->pos], (run->end - run->first) * sizeof (bit))
      != 0)
    return false;
  /* Zeros that the source has too need no shift to make them.  */
  if (run->first <= run->pos
      && (~run->source->range.zeros >> (run->pos - run->first) & low_mask (run->first)) == 0)
    {
      run->pos -= run->first;
      run->first = 0;
    }
  return true;
}

static struct value *
build_run (const struct run *run)
{
  struct value *v = run->source;
  const unsigned len = run->end - run->first;
  const bool is_top = run->end == 64 || fits (v, run->pos + len, run->is_signed);

  if (run->first && run->first == run->pos && (is_top || !run->is_signed))
    {
      const uint64_t mask = low_mask (run->is_signed ? 64 : run->end) & ~low_mask (run->first);
      return intern (&(struct value){ .op = OP_AND, .in = { v, constant ((int64_t)mask) } });
    }
  if (run->pos || !is_top)
    v = intern (&(struct value){ .op = run->is_signed ? OP_SEXTRACT : OP_EXTRACT,
                                 .pos = run->pos,
                                 .len = len,
                                 .in = { v } });
  if (is_constant (v))
    return with_constant (OP_SHL, v, run->first);
  return run->first ? intern (&(struct value){ .op = OP_SHL, .in = { v, constant (run->first) } })
                    : v;
}

struct value *
value_with_bits (const struct bits *bits)
{
  uint64_t ones = 0, copies = 0;

  for (unsigned i = 0; i < 64; i++)
    {
      if (bits->at[i] == BIT_UNKNOWN)
        return NULL;
      ones |= (uint64_t)(bits->at[i] == BIT_ONE) << i;
      copies |= (uint64_t)(bits->at[i] > BIT_ONE) << i;
    }
  if (!copies)
    return constant ((int64_t)ones);

  struct run run = { .first = trailing_zeros (ones | copies), .end = bit_length (ones | copies) };
  if (run.end == 64)
    while (run.end > run.first + 1 && bits->at[run.end - 2] == bits->at[63])
      run.end--, run.is_signed = true;

  const unsigned lowest = trailing_zeros (copies),
                 highest = bit_length (copies & low_mask (run.end)) - 1;
  return match_run (bits, lowest, &run) || match_run (bits, highest, &run) ? build_run (&run)
                                                                           : NULL;
}
