/* For the compiler: a hash table, a heap and a parser, over several types.  */
#define CONTAINERS(T, N) \
  struct table_##N { T *keys; int *values; unsigned size, used; }; \
  static unsigned hash_##N (T key) { unsigned long long h = key * 0x9e3779b97f4a7c15ULL; return h >> 32 ^ h; } \
  int *find_##N (struct table_##N *t, T key) { \
    for (unsigned i = hash_##N (key) % t->size;; i = (i + 1) % t->size) { \
      if (t->keys[i] == key) return &t->values[i]; \
      if (!t->keys[i]) { t->keys[i] = key; t->used++; return &t->values[i]; } } } \
  static void sift_##N (T *heap, int at, int size) { \
    for (int child; (child = 2 * at + 1) < size; at = child) { \
      child += child + 1 < size && heap[child + 1] > heap[child]; \
      if (heap[at] >= heap[child]) break; \
      T kept = heap[at]; heap[at] = heap[child]; heap[child] = kept; } } \
  void sort_##N (T *items, int count) { \
    for (int i = count / 2; i-- > 0;) sift_##N (items, i, count); \
    while (count-- > 1) { T top = items[0]; items[0] = items[count]; items[count] = top; sift_##N (items, 0, count); } } \
  T parse_##N (const char **text) { \
    T sum = 0, term = 1, number = 0; \
    for (;; ++*text) switch (**text) { \
      case '0' ... '9': number = number * 10 + **text - '0'; break; \
      case '(': ++*text; number = parse_##N (text); break; \
      case '*': term *= number; number = 0; break; \
      case '+': sum += term * number; term = 1; number = 0; break; \
      case '-': sum += term * number; term = -1; number = 0; break; \
      default: return sum + term * number; } }
CONTAINERS (signed char, a)
CONTAINERS (unsigned char, b)
CONTAINERS (short, c)
CONTAINERS (unsigned short, d)
CONTAINERS (int, e)
CONTAINERS (unsigned, f)
CONTAINERS (long long, g)
CONTAINERS (unsigned long long, h)
