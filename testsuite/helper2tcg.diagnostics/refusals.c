/* Each reason names its cause and its line, and the other helpers are still translated.  */
/* { dg-options "-O1" } */
#include <stdint.h>
#include <string.h>
#include "state.h"

#define GETPC() ((uintptr_t) __builtin_return_address (0))
int elsewhere (int);
static int counter;
void stop (void) __attribute__ ((noreturn));
uint32_t cpu_ldub_data (CPUArchState *, uint32_t), cpu_ldub_data_ra (CPUArchState *, uint32_t, uintptr_t);

int helper_calls (int a) { return elsewhere (a); }
/* { dg-final { scan-log {^calls: calls 'elsewhere', .*refusals.c:13\) \[unknown-call\]$} } } */
int helper_mostly_calls (int a) { return a == 0 ? 0 : elsewhere (a); }
/* { dg-final { scan-log {^mostly_calls: .*\[unknown-call\]$} } } */
int helper_indirect (CPUArchState *env) { return ((int (*) (void)) env->wide) (); }
/* { dg-final { scan-log {^indirect: .*\[indirect-call\]$} } } */
void helper_stops (void) { stop (); }
/* { dg-final { scan-log {^stops: .*\[never-returns\]$} } } */
int helper_floats (int a) { return a * 1.5; }
/* { dg-final { scan-log {^floats: .*\[floating-point\]$} } } */
int helper_polls (volatile int *p) { return *p; }
/* { dg-final { scan-log {^polls: .*\[volatile\]$} } } */
int helper_atomic (int *p) { return __atomic_load_n (p, __ATOMIC_ACQUIRE); }
/* { dg-final { scan-log {^atomic: .*\[volatile\]$} } } */
void helper_assembly (void) { __asm__ ("nop"); }
/* { dg-final { scan-log {^assembly: uses inline assembly .*\[unsupported\]$} } } */
int helper_takes_double (double a) { return 0; }
/* { dg-final { scan-log {^takes_double: .*\[signature\]$} } } */
__attribute__ ((weak)) int helper_weak (int a) { return a; }
/* { dg-final { scan-log {^weak: .*\[replaceable\]$} } } */
int helper_counts (void) { return counter; }
/* { dg-final { scan-log {^counts: .*'counter'.*\[mutable-global\]$} } } */
int helper_follows (CPUArchState *env) { return *(int *) env->wide; }
/* { dg-final { scan-log {^follows: .*\[unknown-pointer\]$} } } */
void helper_leaks (CPUArchState *env) { env->wide = (uintptr_t) env; }
/* { dg-final { scan-log {^leaks: .*\[escaping-pointer\]$} } } */
int helper_scatters (CPUArchState *env) { env->v[0].b[env->pc & 127] = 1; return env->v[0].b[3]; }
/* { dg-final { scan-log {^scatters: .*\[run-time-index\]$} } } */
void helper_fills (CPUArchState *env) { memset (env->bytes, 1, env->pc); }
/* { dg-final { scan-log {^  only as observed; otherwise: copies or fills .*\[run-time-length\]$} } } */
unsigned helper_gcd (unsigned a, unsigned b) { while (b) { unsigned t = a % b; a = b; b = t; } return a; }
/* { dg-final { scan-log {^gcd: .*\[unbounded-loop\]$} } } */
int helper_no_unwind (CPUArchState *env, int a) { return cpu_ldub_data (env, a); }
/* { dg-final { scan-log {^no_unwind: .*\[guest-access\]$} } } */
static int inner (CPUArchState *env, int a) { return cpu_ldub_data_ra (env, a, GETPC ()); }
int helper_inner_getpc (CPUArchState *env, int a) { return inner (env, a) + 1; }
/* { dg-final { scan-log {^inner_getpc: .*\[guest-access\]$} } } */
void helper_late (CPUArchState *env, int a) { if (cpu_ldub_data_ra (env, a, GETPC ())) stop (); }
/* { dg-final { scan-log {^late: .*\[late-cold-path\]$} } } */
unsigned helper_recurses (CPUArchState *env, unsigned a) { return env->pc & a ? helper_recurses (env, a + 1) * 3 : 1; }
/* { dg-final { scan-log {^recurses: .*\[too-deep\]$} } } */
unsigned helper_long_loop (unsigned a) { for (unsigned i = 1; i; i++) a ^= i; return a; }
/* { dg-final { scan-log {^long_loop: .*\[too-large\]$} } } */

int helper_strays (int a) { int t[2] = { a, a }; int i = 2; return t[i]; }
/* { dg-final { scan-log {^strays: .*\[out-of-bounds\]$} } } */

int helper_fine (int a) { return a + 1; }
/* { dg-final { scan-log {^fine: OK$} } } */

/* A cast may drop a parameter only if the callee ignores it.  */
static int ignores_second (int a, int b) { return a + 1; }
static int uses_second (int a, int b) { return a ? b : 1; }
static int with_one (void *callee, int a) { return ((int (*) (int)) callee) (a); }
int helper_drops_unused (int a) { return with_one (ignores_second, a); }
/* { dg-final { scan-log {^drops_unused: OK$} } } */
int helper_drops_used (int a) { return with_one (uses_second, a); }
/* { dg-final { scan-log {^drops_used: uses a call that does not match its callee } } } */

#line 1 "qemu/include/library.h"
static inline int from_library (int a) { return elsewhere (a); }
#line 500 "own.c"
static int own_callee (int a) { return from_library (a); }
int helper_through_header (int a) { return own_callee (a); }
/* { dg-final { scan-log {^through_header: calls 'elsewhere', .*\(own.c:500\)} } } */
int helper_large_local (int a, int b) { int squares[100]; for (int i = 0; i < 100; i++) squares[i] = i * i; for (int i = 0; i < 10; i++) a = a * b + a; return squares[(unsigned) a % 100]; }
/* { dg-final { scan-log {^large_local: needs more than 64 targets .*\[run-time-index\]$} } } */
