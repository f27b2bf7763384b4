/* Plain loops for a compiler's vectoriser.  `loops NAME` runs one and prints a checksum; `loops`
   lists them.  */

#include "../guest/linux.h"

#include <stdint.h>

enum
{
  SIZE = 4096,
  MARGIN = 128
};

#define ARRAY(TYPE, NAME) static TYPE NAME[SIZE + MARGIN] __attribute__ ((aligned (128)))
ARRAY (uint8_t, pixels);
ARRAY (uint8_t, other_pixels);
ARRAY (uint8_t, new_pixels);
ARRAY (int16_t, samples);
ARRAY (int16_t, other_samples);
ARRAY (int16_t, new_samples);
ARRAY (int32_t, words);
ARRAY (int32_t, new_words);

static uint32_t
dot_product (uint32_t seed)
{
  int32_t sum = 0;

  for (int i = 0; i < SIZE; i++)
    sum += samples[i] * other_samples[i];
  return seed + sum;
}

static uint32_t
absolute_differences (uint32_t seed)
{
  int32_t sum = 0;

  for (int i = 0; i < SIZE; i++)
    sum += __builtin_abs (pixels[i] - other_pixels[i]);
  return seed + sum;
}

static uint32_t
largest (uint32_t seed)
{
  int32_t most = INT32_MIN;

  for (int i = 0; i < SIZE; i++)
    most = (words[i] ^ (int32_t)seed) > most ? words[i] ^ (int32_t)seed : most;
  return seed * 3 + most;
}

static uint32_t
count_above (uint32_t seed)
{
  uint32_t count = 0;

  for (int i = 0; i < SIZE; i++)
    count += words[i] > (int32_t)seed;
  return seed * 5 + count;
}

static uint32_t
scale_and_add (uint32_t seed)
{
  for (int i = 0; i < SIZE; i++)
    new_words[i] += words[i] * (int32_t)seed;
  return seed + new_words[seed % SIZE];
}

static uint32_t
filter (uint32_t seed)
{
  for (int i = 0; i < SIZE; i++)
    new_samples[i]
        = (int16_t)((3 * samples[i] + 10 * samples[i + 1] + 3 * samples[i + 2] + 8) >> 4);
  return seed + new_samples[seed % SIZE];
}

static uint32_t
blend (uint32_t seed)
{
  const uint8_t alpha = seed;

  for (int i = 0; i < SIZE; i++)
    new_pixels[i] = (pixels[i] * alpha + other_pixels[i] * (255 - alpha) + 128) >> 8;
  return seed * 7 + new_pixels[seed % SIZE];
}

static uint32_t
add_and_clamp (uint32_t seed)
{
  for (int i = 0; i < SIZE; i++)
    {
      const int sum = pixels[i] + (samples[i] >> 7);
      new_pixels[i] = sum < 0 ? 0 : sum > 255 ? 255 : sum;
    }
  return seed + new_pixels[seed % SIZE];
}

/* These four serve no tuning.  */

static uint32_t
untuned_grey (uint32_t seed)
{
  for (int i = 0; i < SIZE / 4; i++)
    new_pixels[i] = (77 * pixels[3 * i] + 150 * pixels[3 * i + 1] + 29 * pixels[3 * i + 2]) >> 8;
  return seed + new_pixels[seed % (SIZE / 4)];
}

static uint32_t
untuned_long_sum (uint32_t seed)
{
  int64_t sum = 0;

  for (int i = 0; i < SIZE; i++)
    sum += words[i] >> (seed & 7);
  return seed + (uint32_t)(sum >> 20);
}

static uint32_t
untuned_threshold (uint32_t seed)
{
  for (int i = 0; i < SIZE; i++)
    new_samples[i] = (int16_t)(samples[i] > (int16_t)seed ? other_samples[i] & 0xff0
                                                          : other_samples[i] - samples[i]);
  return seed * 3 + new_samples[seed % SIZE];
}

static uint32_t
untuned_reverse (uint32_t seed)
{
  for (int i = 0; i < SIZE; i++)
    new_words[i] = words[SIZE - 1 - i] + (int32_t)seed;
  return seed + new_words[seed % SIZE];
}

static const struct
{
  const char *name;
  uint32_t (*run) (uint32_t);
} kernels[] = {
  { "dot_product", dot_product },
  { "absolute_differences", absolute_differences },
  { "largest", largest },
  { "count_above", count_above },
  { "scale_and_add", scale_and_add },
  { "filter", filter },
  { "blend", blend },
  { "add_and_clamp", add_and_clamp },
  { "untuned_grey", untuned_grey },
  { "untuned_long_sum", untuned_long_sum },
  { "untuned_threshold", untuned_threshold },
  { "untuned_reverse", untuned_reverse },
};

static int
is_same (const char *a, const char *b)
{
  while (*a && *a == *b)
    a++, b++;
  return *a == *b;
}

void
run (const struct arguments *arguments)
{
  enum
  {
    TURNS = 20000
  };
  uint32_t state = 1;

  for (int i = 0; i < SIZE + MARGIN; i++)
    {
      state = state * 1664525 + 1013904223;
      pixels[i] = state >> 24, other_pixels[i] = state >> 16;
      samples[i] = (int16_t)(state >> 13), other_samples[i] = (int16_t)(state >> 9);
      words[i] = (int32_t)state;
    }
  for (word n = 0; n < sizeof kernels / sizeof *kernels; n++)
    if (arguments->count == 1)
      print (kernels[n].name, n);
    else if (is_same (arguments->words[1], kernels[n].name))
      {
        for (int turn = 0; turn < TURNS; turn++)
          {
            state = kernels[n].run (state);
            __asm__ volatile ("" : : : "memory");
          }
        print (kernels[n].name, state);
        system_call (SYS_EXIT_GROUP, 0, 0, 0, 0);
      }
  system_call (SYS_EXIT_GROUP, arguments->count != 1, 0, 0, 0);
}
