// Files that mean something else each time they are included.
#include "device.h"

#define TYPE int
#define NAMED(name) name##_of_ints
#define AT(array, i) (array)[i]
#include "included_twice.h"

#define TYPE unsigned char
#define NAMED(name) name##_of_low_bytes
#define AT(array, i) *((array) + (ptrdiff_t)(i) * 4)
#include "included_twice.h"

enum {
#define TERM(i) TERM_##i,
#include "included_twice.def"
#undef TERM
  TERM_COUNT
};

int main(void) {
  EXPECT(sum_of_ints(counted(N, 1), 3) + sum_of_low_bytes((unsigned char *)counted(N, 10), 2), 27);

  int *p = counted(N, 5), *q = counted(N, 0), sum = 0;
#define TERM(i) sum += p[i];
#include "included_twice.def"
#undef TERM
  EXPECT(sum, 10 + BLOCK_INTS);
#define TERM(i) q[(i) + 2] = -TERM_COUNT;
#define LAST_TERM (q + 2)
#include "included_twice.def"
  EXPECT(device_value(q + 2) + device_value(q + BLOCK_INTS + 2), -4);
  EXPECT(device_value(q + 3), 3 + 5);
  puts("ok");
}
