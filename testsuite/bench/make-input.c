/* make-input picture|video|sound: seeded, layered noise on standard output, as PPM, Y4M or WAV.  */

#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum
{
  PICTURE_WIDTH = 4096,
  PICTURE_HEIGHT = 3072,
  VIDEO_WIDTH = 640,
  VIDEO_HEIGHT = 360,
  FRAMES = 120,
  SOUND_SAMPLES = 44100 * 60
};

static unsigned
lattice (unsigned x, unsigned y, unsigned layer)
{
  uint32_t hash = x * 0x9e3779b1 ^ y * 0x85ebca6b ^ layer * 0xc2b2ae35;

  hash = (hash ^ hash >> 15) * 0x2c1b3c6d;
  return (hash ^ hash >> 13) >> 8 & 255;
}

/* Each layer is twice as coarse as the last, and weighs more.  */
static int
noise (unsigned x, unsigned y, unsigned channel)
{
  unsigned sum = 0, weights = 0;

  for (unsigned shift = 1; shift < 8; shift++)
    {
      const unsigned size = 1U << shift, u = x % size, v = y % size, i = x >> shift, j = y >> shift,
                     layer = 8 * channel + shift;
      const unsigned top = lattice (i, j, layer) * (size - u) + lattice (i + 1, j, layer) * u;
      const unsigned bottom
          = lattice (i, j + 1, layer) * (size - u) + lattice (i + 1, j + 1, layer) * u;
      sum += ((top * (size - v) + bottom * v) >> 2 * shift) * (shift + 1);
      weights += shift + 1;
    }
  return (int)(sum / weights);
}

static void
write_picture (void)
{
  printf ("P6\n%d %d\n255\n", PICTURE_WIDTH, PICTURE_HEIGHT);
  for (unsigned i = 0; i < 3U * PICTURE_WIDTH * PICTURE_HEIGHT; i++)
    putchar (noise (i / 3 % PICTURE_WIDTH, i / 3 / PICTURE_WIDTH, i % 3));
}

/* The view pans by a fraction of a pixel, so that a decoder must interpolate.  */
static void
write_video (void)
{
  printf ("YUV4MPEG2 W%d H%d F30:1 Ip A1:1 C420jpeg\n", VIDEO_WIDTH, VIDEO_HEIGHT);
  for (unsigned frame = 0; frame < FRAMES; frame++)
    {
      puts ("FRAME");
      for (unsigned plane = 0; plane < 3; plane++)
        for (unsigned y = 0, step = plane ? 2 : 1; y < VIDEO_HEIGHT; y += step)
          for (unsigned x = 0; x < VIDEO_WIDTH; x += step)
            putchar (noise (2 * x + 5 * frame, 2 * y + 3 * frame, plane));
    }
}

static void
write_sound (void)
{
  const uint32_t format[] = { 16, 1 | 2 << 16, 44100, 4 * 44100, 4 | 16 << 16 },
                 data_bytes = 4 * SOUND_SAMPLES, file_bytes = data_bytes + 36;

  fputs ("RIFF", stdout);
  fwrite (&file_bytes, sizeof file_bytes, 1, stdout);
  fputs ("WAVEfmt ", stdout);
  fwrite (format, sizeof format, 1, stdout);
  fputs ("data", stdout);
  fwrite (&data_bytes, sizeof data_bytes, 1, stdout);
  for (unsigned i = 0; i < 2 * SOUND_SAMPLES; i++)
    {
      const int16_t sample
          = (int16_t)((noise (i / 2, 0, i % 2) - 128) * 200 + (int)lattice (i, 0, 0) / 8);
      fwrite (&sample, sizeof sample, 1, stdout);
    }
}

int
main (int argc, char **argv)
{
  if (argc == 2 && strcmp (argv[1], "picture") == 0)
    write_picture ();
  else if (argc == 2 && strcmp (argv[1], "video") == 0)
    write_video ();
  else if (argc == 2 && strcmp (argv[1], "sound") == 0)
    write_sound ();
  else
    return 2;
  return fflush (stdout) != 0;
}
