/* Helpers for blocks.c, on a state that is larger than any target's.  */
#include <stdint.h>

typedef struct CPUArchState
{
  uint64_t words[4096];
} CPUArchState;

/* The pattern changes only after 8,192 bytes.  */
void
helper_fill (uint64_t *d)
{
  for (int i = 0; i < 1280; i++)
    d[i] = 1 + (i >= 1024);
}

uint32_t
helper_identity (uint32_t a)
{
  return a;
}
