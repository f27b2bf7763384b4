/* Guest kernels for timing.  `kernels NAME` runs one and prints a checksum; `kernels` lists them.  */

#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { SIZE = 4096, TAPS = 16, SIDE = 32 };

static uint8_t bytes[3 * SIZE] __attribute__ ((aligned (128)));
static int16_t samples[SIZE + TAPS] __attribute__ ((aligned (128)));
static int32_t words[SIZE];

static uint32_t
fir_filter (uint32_t seed)
{
  for (int i = 0; i < SIZE; i++)
    {
      int32_t sum = (int32_t) (seed & 255);
      for (int tap = 0; tap < TAPS; tap++)
        sum += samples[i + tap] * (int8_t) bytes[tap];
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
      const int y = 298 * (bytes[3 * i] - 16) + (int) (seed & 127), u = bytes[3 * i + 1] - 128, v = bytes[3 * i + 2] - 128;
      words[i] = clamp_byte ((y + 409 * v) >> 8) << 16 | clamp_byte ((y - 100 * u - 208 * v) >> 8) << 8 | clamp_byte ((y + 516 * u) >> 8);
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
        words[row * SIDE + column] = (int32_t) sum;
      }
  return words[seed % (SIDE * SIDE)] + 1;
}

static uint32_t
hash_mix (uint32_t seed)
{
  uint64_t hash = seed;

  for (int i = 0; i < SIZE; i++)
    {
      hash = (hash ^ (uint16_t) samples[i]) * 0x9e3779b97f4a7c15;
      hash = (hash << 27 | hash >> 37) + (hash >> 33);
    }
  return (uint32_t) (hash ^ hash >> 32);
}

#ifdef __HVX__
typedef long vector __attribute__ ((vector_size (128)));

#define HVX(NAME) __builtin_HEXAGON_V6_##NAME##_128B

/* These load and accumulate: a vector store is written a byte at a time, by a helper that stays a call.  */
#define DEFINE_VECTOR_KERNEL(NAME, STEP) \
  static uint32_t NAME (uint32_t seed) \
  { \
    const vector *from = (const vector *) samples; \
    vector sum = HVX (lvsplatw) (seed); \
    for (int turn = 0; turn < 64; turn++) \
      for (int i = 0; i < SIZE / 64 - 1; i++) \
        { \
          const vector a = from[i], b = from[i + 1]; \
          sum = STEP; \
        } \
    return seed + sum[seed % 32]; \
  }

DEFINE_VECTOR_KERNEL (hvx_vdmpyhvsat, HVX (vaddw) (sum, HVX (vdmpyhvsat) (HVX (vxor) (a, sum), b)))
#endif

static const struct
{
  const char *name;
  uint32_t (*run) (uint32_t);
  int turns;
} kernels[] = {
  { "fir_filter", fir_filter, 600 }, { "crc", crc, 1200 }, { "yuv_to_rgb", yuv_to_rgb, 1500 },
  { "matrix_product", matrix_product, 1200 }, { "hash_mix", hash_mix, 3000 },
#ifdef __HVX__
  { "hvx_vdmpyhvsat", hvx_vdmpyhvsat, 3000 },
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
      samples[i % (SIZE + TAPS)] = (int16_t) (state >> 13);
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
