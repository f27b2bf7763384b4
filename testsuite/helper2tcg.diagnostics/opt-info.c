/* A refusal is a missed optimisation, at the line to blame.  */
/* { dg-options "-O0 -fopt-info-missed" } */
int elsewhere (int);

int
helper_calls (int a)
{
  a++;
  return elsewhere (a); /* { dg-warning "missed: 'helper_calls' not translated: calls 'elsewhere'.*unknown-call" } */
}
