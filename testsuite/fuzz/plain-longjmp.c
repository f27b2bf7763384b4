/* TSan aborts when QEMU's coroutines jump between stacks, so --wrap sends that past it, to libc. */

#include <dlfcn.h>
#include <setjmp.h>

static void (*plain) (sigjmp_buf, int);

static void __attribute__ ((constructor))
find_plain (void)
{
  plain = (void (*) (sigjmp_buf, int))dlsym (dlopen ("libc.so.6", RTLD_NOW), "siglongjmp");
}

void __wrap_siglongjmp (sigjmp_buf to, int value);
void
__wrap_siglongjmp (sigjmp_buf to, int value)
{
  plain (to, value);
}
