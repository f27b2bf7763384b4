/* Only public helper_* functions and annotated ones are tried.  */
/* { dg-options "-O0" } */
__attribute__ ((annotate ("helper-to-tcg"))) int chosen (int a) { return a + 1; }
static int helper_private (int a) { return a + 2; }
int other (int a) { return helper_private (a); }
/* { dg-final { scan-ops chosen addi_i32 } } */
/* { dg-final { scan-log {\Achosen: OK\n\Z} } } */
