// Accesses in macros' arguments and bodies, and what must survive their being written out.
// flags: -diag-suppress 1675
// stats: mapped_objects=0
#undef NDEBUG
#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "device.h"

#define CELL(row, column) cells[(row) * 100 + (column)]
#define FIRST cells[0]
#define TWICE(x) ((x) + (x))
#define DOUBLED TWICE
#define NAMED(x) (name = #x, (x))
#define OF(prefix) prefix##_cells[1]
#define SET(place, value) place = value
#define SUM(first, ...) ((first) + add_two(__VA_ARGS__))
#define EACH_INDEX(i) for (int i = 0; i < N; i++)
#define HALF N / 2
#define ARROW ->
#define NOTHING
#define INDEPENDENT _Pragma("GCC ivdep")
#define DEFINE_GETTER(name, index)                                                                           \
  static int name(const int *from) { return from[index]; }

struct box {
  int count;
};

DEFINE_GETTER(third, 2)
static int add_two(int a, int b) { return a + b; }
static int peek(const int *p) { return p[0]; }

static void bodies_and_arguments(void) {
  int *cells = counted(N, 1), *left_cells = counted(N, 2), i = 0;
  EXPECT(CELL(1, 2), 103);
  EXPECT(OF(left), 3);
  cells = counted(N, 3);
  FIRST += 10;
  SET(CELL(200, 0), 77);
  EXPECT(device_value(cells) + device_value(cells + 20000), 90);
  cells = counted(N, 4);
  EXPECT(DOUBLED(cells[i]), 8);
  EXPECT(SUM(*counted(N, 1), *counted(N, 2), counted(N, 3)[0]), 6);
  EXPECT(third(counted(N, 5)), 7);
  struct box *box = (struct box *)counted(N, 6);
  EXPECT(box ARROW count NOTHING, 6);
  EXPECT(isdigit(*counted(N, '7')) != 0, 1);
  EXPECT(isnan(*(float *)counted(N, 0x7fc00000)) != 0, 1);
}

static void text_and_lines(void) {
  const char *name = "";
  int *p = counted(N, 7);
  EXPECT(NAMED(p[1] + *p), 15);
  EXPECT(strcmp(name, "p[1] + *p"), 0);
  const int before = __LINE__;
  // clang-format off
  SET(p[0],
      p[1]);
  p[2] =
      __LINE__;
  // clang-format on
  EXPECT(__LINE__ - before, 7);
  EXPECT(device_value(p + 2) - before, 5);
  assert(counted(N, 8)[0] == 8);
}

#define STEPS(i, n) for (int i = 0; i < (n); i++)
#define MIXED(p, x) ((p)[3] * 3 + (x))
enum { FOUR = 4 };

// Only once MIXED is written out is there anything to hoist out of STEPS.
static void add_mixed(int *p, int *a, int *s) {
  STEPS(i, 8) { p[i] += MIXED((s + 8), (a + (2 * FOUR - 2))[i + 5]); }
}

static void loops(void) {
  int *mixed = counted(N, 0);
  add_mixed(mixed, counted(N, 100), counted(N, 0));
  EXPECT(device_value(mixed + 1), 1 + 33 + 112);
  int *p = counted(N, 0);
  long long sum = 0;
  EACH_INDEX(k) p[k] *= 2;
  EXPECT(device_value(p + N - 1), 2 * N - 2);
  p = counted(N, 0);
  for (int i = 0; i < 1 + HALF; i++) sum += p[2 * HALF - 1 - i];
  EXPECT(sum, (long long)(N / 2 + 1) * (N - 1 + N / 2 - 1) / 2);
  p = counted(N, 0), sum = 0;
  INDEPENDENT for (int i = 0; i < 4; i++) sum += p[i];
  EXPECT(sum, 6);
}

#define NUMBERED(p) ((p)[0] + __COUNTER__)
static void counters(void) {
  const int before = __COUNTER__;
  EXPECT(NUMBERED(counted(N, 50)), 50 + before + 1);
  EXPECT(__COUNTER__, before + 2);
}

#define OFFSET 0
static void redefined_inside_a_loop(void) {
  int *p = counted(N, 0), sum = 0;
  for (int i = 0; i < 2; i++) {
#undef OFFSET
#define OFFSET 40000
    sum += p[i + OFFSET];
  }
  EXPECT(sum, 80001);
}

// Each of these must expand exactly once.
#define count box->count
#define peek(p) (peek(p) + (p)[1])
static void macros_that_name_themselves(void) {
  struct box *box = (struct box *)counted(N, 9);
  count += count;
  const int line = __LINE__;
  EXPECT(device_value(&count), 18);
  EXPECT(peek(counted(N, 10)), 21);
  EXPECT(__LINE__ - line, 3);
}

// libclang must take the real compiler's branch.
static int by_compiler(const int *p) {
#ifdef __clang__
  return p[0];
#elif __has_builtin(__builtin_assume) || __GNUC__ < 5
  return p[0];
#elif __has_builtin(__builtin_has_attribute)
#if __GNUC_PREREQ(5, 0)
  return p[1] - 1;
#endif
#endif
}

int main(void) {
  bodies_and_arguments();
  text_and_lines();
  loops();
  counters();
  redefined_inside_a_loop();
  macros_that_name_themselves();
  EXPECT(by_compiler(counted(N, 11)), 11);
  puts("ok");
  return 0;
}
