/* A malformed annotation is skipped, with a warning at its line.  */
#define A(TEXT) __attribute__ ((annotate (TEXT)))

A ("immediate 0") int one (int); /* { dg-warning "colon must follow" } */
A ("immediate : 0") int two (int); /* { dg-warning "colon must follow" } */
A ("immediate: 1") int three (int); /* { dg-warning "no parameter 1" } */
A ("ptr-to-offset: 0,") int four (int *); /* { dg-warning "commas between" } */
A ("immediate: -1") int five (int); /* { dg-warning "expected a parameter" } */
A ("helper-to-tcg: 0") int six (int); /* { dg-warning "nothing may follow" } */
A ("immediate: 99999999999999999999") int seven (int); /* { dg-warning "no parameter 9+;" } */
A ("for another tool") int eight (int);

/* Each of these is for the other kind of parameter, and has no effect.  */
A ("helper-to-tcg") A ("immediate: 0") A ("ptr-to-offset: 1") int chosen (int *p, int a) { return *p + a; }
/* { dg-final { scan-tcg chosen {TCGv_ptr p, TCGv_i32 a} } } */
