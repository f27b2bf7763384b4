/* A small CPU, as its helpers and its front end both see it.  */
#include <stdint.h>

typedef struct CPUArchState
{
  uint32_t regs[32];
  uint32_t pc;
  uint8_t mode;
  struct
  {
    uint32_t address;
    uint64_t data;
  } log[2];
  uint32_t unlisted; /* a global that the table leaves out */
  uint32_t csr[64];
  uint16_t count;
  uint8_t vectors[4][128] __attribute__ ((aligned (16)));
} CPUArchState;

/* Another view of the same bytes.  */
typedef struct
{
  uint32_t first[32];
  uint32_t where;
} Overlay;

#define ANNOTATE(TEXT) __attribute__ ((annotate (TEXT)))
#define ROOT ANNOTATE ("helper-to-tcg")
