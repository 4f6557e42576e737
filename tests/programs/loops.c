// Loops of every shape: what is hoisted must cover all that they touch, and spoil nothing else.
// stats: mapped_objects=0
#include <stddef.h>

#include "device.h"

struct list {
  int count;
  int *items;
};

int bound;

static long long sum_on_device(int *p) {
  long long sum = 0;
  add_on_device(p, N, 0);
  for (int i = 0; i < N; i++) sum += p[i];
  return sum;
}
static const long long ALL = (long long)N * (N - 1) / 2;
static long long up_to(long long n) { return n * (n - 1) / 2; }

static void directions_and_bounds(void) {
  long long sum = 0;
  int *p = counted(N, 0);
  for (int i = 0; i <= BLOCK_INTS; i++) sum += p[i];
  EXPECT(sum, up_to(BLOCK_INTS + 1));
  p = counted(N, 0), sum = 0;
  for (int i = 2 * BLOCK_INTS; i >= BLOCK_INTS - 1; i--) sum += p[i];
  EXPECT(sum, up_to(2 * BLOCK_INTS + 1) - up_to(BLOCK_INTS - 1));
  p = counted(N, 0), sum = 0;
  for (size_t i = N; i > 0; --i) sum += p[i - 1];
  EXPECT(sum, ALL);
  p = counted(N, 0), sum = 0;
  for (size_t i = N - 1; i < N; i--) sum += p[i];
  EXPECT(sum, ALL);
  p = counted(N, 0), sum = 0;
  for (unsigned i = 0; N != i; i++) sum += p[N - 1 - i];
  EXPECT(sum, ALL);
  p = counted(N, 0), sum = 0;
  for (unsigned i = 0; i < N; i++)
    if (i > 0) sum += p[i - 1];
  EXPECT(sum, up_to(N - 1));
  p = counted(N, 0), sum = 0;
  const unsigned minus_one = -1U;
  for (unsigned i = 1; i < N; i++) sum += p[i + minus_one];
  EXPECT(sum, up_to(N - 1));
  p = counted(N, 0), sum = 0;
  int unlimited = -1;
  for (size_t i = 0; i < (size_t)unlimited; i++) {
    if (p[i] == N - 1) break;
    sum += p[i];
  }
  EXPECT(sum, up_to(N - 1));
  int *from_one = counted(N, 0) - 1;
  sum = 0;
  for (int i = 1; i <= N; i++) sum += from_one[i];
  EXPECT(sum, ALL);
}

static void things_that_change(void) {
  long long sum = 0;
  int *p = counted(N, 0), *other = counted(N, 1), n = 10;
  for (int i = 0; i < n; i++) {
    sum += p[i];
    n = N;
  }
  EXPECT(sum, ALL);
  p = counted(N, 0), sum = 0;
  for (int i = 0; i < 2; i++) {
    sum += p[0];
    p = other;
  }
  EXPECT(sum, 1);
  p = counted(N, 0), sum = 0;
  for (int i = 0; i < 3; i++) {
    if (i == 2) i = N - 1;
    sum += p[i];
  }
  EXPECT(sum, N);
  int *volatile hidden = &bound;
  int *to_bound = hidden;
  p = counted(N, 0), sum = 0, bound = 1;
  for (int i = 0; i < bound; i++) {
    sum += p[i];
    *to_bound = N;
  }
  EXPECT(sum, ALL);
  p = counted(N, 0), sum = 0;
  for (int i = 0; i < N; i++) {
    int at = 0;
    at += i;
    sum += p[at];
  }
  EXPECT(sum, ALL);
  p = counted(N, 0), sum = 0;
  for (int i = BLOCK_INTS; i < BLOCK_INTS + 3; i++) sum += p[(unsigned char)i];
  EXPECT(sum, 3);
  // `at` keeps the value that the inner counter had before its loop began.
  int inner = N - 1;
  p = counted(N, 0), sum = 0;
  for (int i = 0; i < 2; i++) {
    const int at = inner;
    for (inner = 0; inner < 3; inner++) sum += p[at];
  }
  EXPECT(sum, 3 * (N - 1) + 3 * 3);
}

static void overwrites(int argc) {
  int *p = counted(N, 0);
  for (int i = 5; i < N - 5; i++) p[i] = 0;
  EXPECT(sum_on_device(p), 10 + 5 * N - 15);
  p = counted(N, 0);
  for (int i = 0; i < N; i += 2) p[i] = 0;
  EXPECT(sum_on_device(p), (long long)N * N / 4);
  p = counted(N, 0);
  for (int i = 0; i < N; i++)
    if (i < 3) p[i] = 0;
  EXPECT(sum_on_device(p), ALL - 3);
  p = counted(N, 0);
  for (int i = 0; i < N; i++) {
    if (i >= 3) continue;
    p[i] = 0;
  }
  EXPECT(sum_on_device(p), ALL - 3);
  p = counted(N, 0);
  for (int i = 0; i < N; i++)
    for (int never = 1; never < argc; never++) p[i] = 0;
  EXPECT(sum_on_device(p), ALL);
  int *same = p = counted(N, 0);
  for (int i = 0; i < N; i++) p[i] = same[i] + 1;
  EXPECT(sum_on_device(p), ALL + N);
  p = counted(N, 0);
  for (int i = 0; i < N; i++) p[i] = p[(i + 1) % N] > 0;
  EXPECT(sum_on_device(p), N);
  p = counted(N, 0);
  for (int i = 0; i < 200; i++) p[i * 200 + i] = 0;
  EXPECT(sum_on_device(p), ALL - 201 * up_to(200));
  p = counted(N, 0);
  for (int row = 0; row < 200; row++)
    for (int column = 0; column < 249; column++) p[row * 250 + column] = 0;
  EXPECT(sum_on_device(p), 250 * up_to(200) + 200 * 249);
}

static int total(const struct list *list, int count, int divisor) {
  int sum = 0;
  for (int i = 0; i < count; i++) sum += list->items[i + 4 / divisor];
  for (int i = 0; i < 3; i++)
    if (list) sum += list->items[i];
  return sum;
}

static void nothing_extra_is_evaluated(void) {
  EXPECT(total(NULL, 0, 0), 0);
  struct list *list = (struct list *)counted(8, 0);
  list->items = counted(N, 0);
  add_on_device(&list->count, 1, 2);
  EXPECT(total(list, list->count, 2), 2 + 3 + 3);
}

static void jumps(int argc) {
  int *p = counted(N, 0), i = N - 2, sum = 0;
  if (argc) goto inside;
  for (i = 0; i < N; i++) {
  inside:
    sum += p[i];
  }
  EXPECT(sum, 2 * N - 3);
  p = counted(N, 0), sum = 0, i = N - 1;
  switch (argc) {
  case 0:
    for (i = 0; i < N; i++) {
    case 1: sum += p[i];
    }
  }
  EXPECT(sum, N - 1);
  p = counted(N, 0), sum = 0;
  if (argc)
    for (i = 0; i < 3; i++)
      if (i)
        sum += p[i];
      else
        continue;
  else
    sum = -1;
  EXPECT(sum, 3);
  p = counted(N, 0), i = 0;
  do p[0]++;
  while (++i < 3);
  while (p[0] < 10) p[0]++;
  for (; p[i] < N - 1; i++) continue;
  EXPECT(device_value(p) + i, 10 + N - 1);
}

int main(int argc, char **argv) {
  (void)argv;
  directions_and_bounds();
  things_that_change();
  overwrites(argc);
  nothing_extra_is_evaluated();
  jumps(argc);
  puts("ok");
  return 0;
}
