/* What each pure operation means.  Constant folding and the tests both go by this.  */

#include "gimple-passes/ir/value.h"

#include <stdlib.h>

static uint64_t
packed (const struct value *model, uint64_t a, uint64_t b)
{
  uint64_t result = 0;

  for (unsigned pos = 0; pos < model->len; pos += model->lane)
    {
      const uint64_t lane
          = model->op == OP_PACKED_ADD ? (a >> pos) + (b >> pos) : (a >> pos) - (b >> pos);
      result |= (lane & low_mask (model->lane)) << pos;
    }
  return result;
}

static uint64_t
evaluate_unsigned (const struct value *model, uint64_t a, uint64_t b, uint64_t c)
{
  const int64_t x = (int64_t)a, y = (int64_t)b;
  const unsigned pos = model->pos, len = model->len;
  const uint64_t mask = low_mask (len), low = a & mask;

  switch (model->op)
    {
    case OP_ADD:
      return a + b;
    case OP_SUB:
      return a - b;
    case OP_MUL:
      return a * b;
    case OP_AND:
      return a & b;
    case OP_OR:
      return a | b;
    case OP_XOR:
      return a ^ b;
    case OP_SHL:
      return a << (b & 63);
    case OP_SHR:
      return a >> (b & 63);
    case OP_SAR:
      return x >> (b & 63);
    case OP_DIV:
      return y == 0 ? a : y == -1 ? -a : (uint64_t)(x / y);
    case OP_DIVU:
      return b ? a / b : a;
    case OP_REM:
      return y == 0 || y == -1 ? 0 : x % y;
    case OP_REMU:
      return b ? a % b : 0;
    case OP_MULH:
      return (uint64_t)((__int128)x * y >> 64);
    case OP_MULHU:
      return (unsigned __int128)a * b >> 64;
    case OP_SMIN:
      return x < y ? a : b;
    case OP_SMAX:
      return x < y ? b : a;
    case OP_UMIN:
      return a < b ? a : b;
    case OP_UMAX:
      return a < b ? b : a;
    case OP_ABS:
      return x < 0 ? -a : a;
    case OP_EQ:
      return a == b;
    case OP_NE:
      return a != b;
    case OP_LT:
      return x < y;
    case OP_GE:
      return x >= y;
    case OP_LTU:
      return a < b;
    case OP_GEU:
      return a >= b;
    case OP_SELECT:
      return a ? b : c;
    case OP_EXTRACT:
      return a >> pos & mask;
    case OP_SEXTRACT:
      return sign_extend (a >> pos, len);
    case OP_DEPOSIT:
      return (a & ~(mask << pos)) | (b & mask) << pos;
    case OP_CLZ:
      return low ? len - bit_length (low) : b;
    case OP_CTZ:
      return low ? trailing_zeros (low) : b;
    case OP_CLRSB:
      return len - 1 - bit_length (sign_extend (a, len) < 0 ? ~a & mask : low);
    case OP_CTPOP:
      return __builtin_popcountll (low);
    case OP_BSWAP:
      return __builtin_bswap64 (a) >> (64 - len);
    case OP_ROTL:
      return (low << (b & (len - 1)) | low >> (-b & (len - 1))) & mask;
    case OP_PACKED_ADD:
    case OP_PACKED_SUB:
      return packed (model, a, b);
    default:
      abort ();
    }
}

int64_t
evaluate (const struct value *model, const int64_t inputs[MAX_INPUTS])
{
  return (int64_t)evaluate_unsigned (model, inputs[0], inputs[1], inputs[2]);
}
