/* Guest kernels for timing.  `kernels NAME` runs one and prints a checksum; `kernels` lists them.
 */

#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum
{
  SIZE = 4096,
  TAPS = 16,
  SIDE = 32
};

static uint8_t bytes[3 * SIZE] __attribute__ ((aligned (128)));
static int16_t samples[SIZE + TAPS] __attribute__ ((aligned (128)));
static int32_t words[SIZE];

static uint32_t
fir_filter (uint32_t seed)
{
  for (int i = 0; i < SIZE; i++)
    {
      int32_t sum = (int32_t)(seed & 255);
      for (int tap = 0; tap < TAPS; tap++)
        sum += samples[i + tap] * (int8_t)bytes[tap];
      words[i] = sum >> 7;
    }
  return seed + words[seed % SIZE];
}

static uint32_t
crc (uint32_t sum)
{
  for (int i = 0; i < SIZE; i++)
    {
      sum ^= bytes[i];
      for (int bit = 0; bit < 8; bit++)
        sum = sum >> 1 ^ (0xedb88320 & -(sum & 1));
    }
  return sum;
}

static uint8_t
clamp_byte (int x)
{
  return x < 0 ? 0 : x > 255 ? 255 : x;
}

static uint32_t
yuv_to_rgb (uint32_t seed)
{
  for (int i = 0; i < SIZE; i++)
    {
      const int y = 298 * (bytes[3 * i] - 16) + (int)(seed & 127), u = bytes[3 * i + 1] - 128,
                v = bytes[3 * i + 2] - 128;
      words[i] = clamp_byte ((y + 409 * v) >> 8) << 16
                 | clamp_byte ((y - 100 * u - 208 * v) >> 8) << 8 | clamp_byte ((y + 516 * u) >> 8);
    }
  return seed * 3 + words[seed % SIZE];
}

static uint32_t
matrix_product (uint32_t seed)
{
  for (int row = 0; row < SIDE; row++)
    for (int column = 0; column < SIDE; column++)
      {
        uint32_t sum = seed;
        for (int k = 0; k < SIDE; k++)
          sum += samples[row * SIDE + k] * samples[(SIDE + k) * SIDE + column];
        words[row * SIDE + column] = (int32_t)sum;
      }
  return words[seed % (SIDE * SIDE)] + 1;
}

static uint32_t
hash_mix (uint32_t seed)
{
  uint64_t hash = seed;

  for (int i = 0; i < SIZE; i++)
    {
      hash = (hash ^ (uint16_t)samples[i]) * 0x9e3779b97f4a7c15;
      hash = (hash << 27 | hash >> 37) + (hash >> 33);
    }
  return (uint32_t)(hash ^ hash >> 32);
}

static uint32_t
adler_sum (uint32_t seed)
{
  uint32_t low = seed & 0xffff, high = seed >> 16;

  for (int i = 0; i < 3 * SIZE; i++)
    {
      low += bytes[i];
      low -= low >= 65521 ? 65521 : 0;
      high += low;
      high -= high >= 65521 ? 65521 : 0;
    }
  return high << 16 | low;
}

static uint32_t
edge_detect (uint32_t seed)
{
  enum
  {
    WIDTH = 128
  };

  for (int i = WIDTH + 1; i < 3 * SIZE - WIDTH - 1; i++)
    {
      const uint8_t *p = &bytes[i];
      const int x
          = p[1 - WIDTH] + 2 * p[1] + p[1 + WIDTH] - p[-1 - WIDTH] - 2 * p[-1] - p[WIDTH - 1];
      const int y = p[WIDTH - 1] + 2 * p[WIDTH] + p[WIDTH + 1] - p[-WIDTH - 1] - 2 * p[-WIDTH]
                    - p[1 - WIDTH];
      seed += clamp_byte ((x < 0 ? -x : x) + (y < 0 ? -y : y));
    }
  return seed;
}

static uint32_t
delta_coder (uint32_t seed)
{
  int predicted = (int16_t)seed, step = 16;

  for (int i = 0; i < SIZE; i++)
    {
      const int difference = samples[i] - predicted,
                size = difference < 0 ? -difference : difference;
      const int code = (size >= step) + (size >= 2 * step) + (size >= 4 * step);
      predicted += (difference < 0 ? -step : step) * (2 * code + 1) / 2;
      step = code > 1 ? step + (step >> 1) : step - (step >> 3);
      step = step < 16 ? 16 : step > 8192 ? 8192 : step;
      seed = seed * 5 + code;
    }
  return seed;
}

static uint32_t
quarter_rounds (uint32_t a)
{
  uint32_t b = 1, c = 2, d = 3;

  for (int i = 0; i < SIZE; i++)
    {
      a += b, d ^= a, d = d << 16 | d >> 16;
      c += d, b ^= c, b = b << 12 | b >> 20;
      a += b, d ^= a, d = d << 8 | d >> 24;
      c += d + bytes[i], b ^= c, b = b << 7 | b >> 25;
    }
  return a ^ b ^ c ^ d;
}

static uint32_t
histogram (uint32_t seed)
{
  for (int i = 0; i < 3 * SIZE; i++)
    words[(bytes[i] + seed) & 255] += i & 7;
  return seed + words[seed & 255];
}

#ifdef __HVX__
typedef long vector __attribute__ ((vector_size (128)));

#define HVX(NAME) __builtin_HEXAGON_V6_##NAME##_128B

#define DEFINE_VECTOR_KERNEL(NAME, STEP)                                                           \
  static uint32_t NAME (uint32_t seed)                                                             \
  {                                                                                                \
    const vector *from = (const vector *)samples;                                                  \
    const vector b = from[seed % 64];                                                              \
    vector sum = HVX (lvsplatw) (seed);                                                            \
    for (int turn = 0; turn < 64; turn++)                                                          \
      for (int i = 0; i < SIZE / 64; i++)                                                          \
        {                                                                                          \
          const vector a = from[i];                                                                \
          sum = STEP;                                                                              \
        }                                                                                          \
    return seed + sum[seed % 32];                                                                  \
  }

DEFINE_VECTOR_KERNEL (hvx_vdmpyhvsat, HVX (vaddw) (sum, HVX (vdmpyhvsat) (HVX (vxor) (a, sum), b)))
DEFINE_VECTOR_KERNEL (hvx_absolute_differences,
                      HVX (vadduhsat) (HVX (vlsrh) (sum, 1), HVX (vabsdiffh) (a, b)))
DEFINE_VECTOR_KERNEL (hvx_byte_dot, HVX (vrmpybusv_acc) (sum, a, b))
DEFINE_VECTOR_KERNEL (hvx_average, HVX (vavgubrnd) (sum, HVX (vavgub) (a, b)))

/* Each result feeds the next helper.  */
#define DEFINE_CHAIN(NAME)                                                                         \
  DEFINE_VECTOR_KERNEL (chain_##NAME, HVX (NAME) (HVX (NAME) (HVX (vxor) (a, sum), b), a))
DEFINE_CHAIN (vdmpyhvsat)
DEFINE_CHAIN (vmpyiewuh)
DEFINE_CHAIN (vshufeh)
DEFINE_CHAIN (vavguhrnd)
DEFINE_CHAIN (vabsdiffh)
#endif

static const struct
{
  const char *name;
  uint32_t (*run) (uint32_t);
  int turns;
} kernels[] = {
  { "fir_filter", fir_filter, 600 },
  { "crc", crc, 1200 },
  { "yuv_to_rgb", yuv_to_rgb, 1500 },
  { "matrix_product", matrix_product, 1200 },
  { "hash_mix", hash_mix, 3000 },
  { "adler_sum", adler_sum, 1000 },
  { "edge_detect", edge_detect, 400 },
  { "delta_coder", delta_coder, 1000 },
  { "quarter_rounds", quarter_rounds, 2000 },
  { "histogram", histogram, 1500 },
#ifdef __HVX__
  { "hvx_absolute_differences", hvx_absolute_differences, 1500 },
  { "hvx_byte_dot", hvx_byte_dot, 1500 },
  { "hvx_average", hvx_average, 1500 },
  { "hvx_vdmpyhvsat", hvx_vdmpyhvsat, 3000 },
  { "chain_vdmpyhvsat", chain_vdmpyhvsat, 3000 },
  { "chain_vmpyiewuh", chain_vmpyiewuh, 3000 },
  { "chain_vshufeh", chain_vshufeh, 3000 },
  { "chain_vavguhrnd", chain_vavguhrnd, 3000 },
  { "chain_vabsdiffh", chain_vabsdiffh, 3000 },
#endif
};

int
main (int argc, char **argv)
{
  uint32_t state = 1;

  for (size_t i = 0; i < sizeof bytes; i++)
    {
      state = state * 1664525 + 1013904223;
      bytes[i] = state >> 24;
      samples[i % (SIZE + TAPS)] = (int16_t)(state >> 13);
    }
  for (size_t i = 0; i < sizeof kernels / sizeof *kernels; i++)
    if (argc == 1)
      puts (kernels[i].name);
    else if (strcmp (argv[1], kernels[i].name) == 0)
      {
        for (int turn = 0; turn < kernels[i].turns; turn++)
          state = kernels[i].run (state);
        printf ("%x\n", state);
        return 0;
      }
  return argc != 1;
}
