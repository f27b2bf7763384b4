/* A pointer is followed only after the tests that protect it, and a variable is read at run time.  */
#include <stdint.h>
#include "state.h"

#define likely(X) __builtin_expect (!!(X), 1)
#define unlikely(X) __builtin_expect (!!(X), 0)
uint32_t crc32c (uint32_t, const uint8_t *, unsigned);

struct node { struct node *next; uint32_t key; int16_t value; };
static struct node last = { 0, 2, -7 }, first = { &last, 1, 9 };
struct node *test_nodes[4] = { &first, 0, &last, &first };
int test_log_mask = 2;

/* As a hash table's hit path: each test that fails has an exit of its own.  */
uint32_t
helper_looks_up (CPUArchState *env, uint32_t a)
{
  const struct node *node = __atomic_load_n (&test_nodes[a & 3], __ATOMIC_RELAXED);

  if (likely (node && node->next && node->next->key == 2))
    return node->value;
  return crc32c (a, env->bytes, 4);
}
/* { dg-final { scan-tcg looks_up {ld_variable[^\n]*\n *tcg_gen_brcond[^\n]*\n *h2t_gen_ld_host[^\n]*\n *tcg_gen_brcond[^\n]*\n *h2t_gen_ld_host} } } */
/* { dg-final { scan-tcg-not looks_up {h2t_new_label} } } */

/* Both ways are usual here, so the load is in a branch.  */
uint32_t
helper_value_or_key (uint32_t a)
{
  const struct node *node = test_nodes[a & 3];

  return node ? node->value : a;
}
/* { dg-final { scan-tcg value_or_key {brcond[^\n]*skip_0.*h2t_gen_ld_host.*gen_set_label\(skip_0} } } */

/* The inner test is what qemu_log_mask () and a trace point come to.  */
uint32_t
helper_default_logs (CPUArchState *env, uint32_t a, uint32_t kind)
{
  switch (kind & 3)
    {
    case 0: return a - 1;
    case 1: return a + 1;
    default:
      if (unlikely (test_log_mask & a))
        env->flags = crc32c (a, env->bytes, 4);
      return 0;
    }
}
/* { dg-final { scan-tcg default_logs {h2t_gen_ld_variable.*h2t_cold_label} } } */

/* The store is not yet made when the load runs.  */
uint32_t
helper_stores_first (CPUArchState *env, uint32_t a)
{
  env->csr[a & 1] = 1;
  return test_nodes[0]->key;
}
/* { dg-final { scan-log {^stores_first: follows a pointer after it has written} } } */

/* { dg-final { run-on-jit } } */
