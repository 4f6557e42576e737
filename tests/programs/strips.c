// Long loops that go strip by strip, beside their transfers. Each array crosses as often as it would whole.
// stats: mapped_objects=0 bytes_to_host>=69M bytes_to_host<=70M bytes_to_device>=84M bytes_to_device<=86M
#include "device.h"

enum { SIZE = 5 << 20, WIDTH = 1280 };

// The optimiser must not know it, or there would be no strips.
static volatile int length = SIZE / sizeof(int);

static long long sum_up_to(long long count) { return count * (count - 1) / 2; }

static void add(int *p, int n, int amount) {
  for (int i = 0; i < n; i++) p[i] += amount;
}

static long long sum(const int *p, size_t from, size_t to) {
  long long total = 0;
  for (size_t i = from; i < to; i++) total += p[i];
  return total;
}

// 5 times down, and 4 times up.
static void goes_round(int n) {
  int *p = counted(n, 0);
  for (int round = 0; round < 4; round++) {
    add(p, n, 10);
    add_on_device(p, n, 1);
  }
  EXPECT(sum(p, 0, n), sum_up_to(n) + 44LL * n);
}

// Once down, and 3 times up: what a second loop writes again is never sent early.
static void is_written_twice(int n) {
  int *p = counted(n, 0);
  for (int round = 1; round <= 3; round++) {
    add(p, n, 1);
    for (int i = 0; i < n; i++) p[i] += 2;
    EXPECT(device_value(p + n / 2), n / 2 + 3 * round);
  }
}

// Once down, and 3 times up. A store behind the loop lands in a strip that has been sent already.
static void reaches_back(int n) {
  int *p = counted(n, 0), *volatile first = p;
  for (int round = 1; round <= 3; round++) {
    int *start = first;
    for (int i = 0; i < n; i++) {
      p[i]++;
      if (i == n - 2) start[i % 2] += 100;
    }
    EXPECT(device_value(p) + device_value(p + n / 2), 102 * round + n / 2);
  }
}

// Once down, and 3 times up. What one store has finished with, the other has yet to reach.
static void follows_itself(int n) {
  const int lead = n / 5;
  int *p = counted(n, 0);
  for (int round = 1; round <= 3; round++) {
    for (int i = 0; i < n - lead; i++) p[i] += 1, p[i + lead] += 10;
    EXPECT(device_value(p + n / 2), n / 2 + 11 * round);
  }
}

// Once down, though three accesses ask for each block, and once up.
static void smooths(int n) {
  int *in = counted(n, 0), *out = counted(n, 0);
  for (int i = 1; i < n - 1; i++) out[i] = in[i - 1] + in[i] + in[i + 1];
  EXPECT(device_value(out + n - 2) + device_value(out + n - 1), 3 * (n - 2) + n - 1);
  EXPECT(sum(out, 0, n - 1), 3 * sum_up_to(n - 1));
}

// Once down, and once up. What is read ahead of an overwrite must not be passed over.
static void shifts(int n) {
  int *p = counted(n, 0);
  for (int i = 0; i < n - 3 * BLOCK_INTS; i++) p[i] = p[i + 3 * BLOCK_INTS];
  EXPECT(device_value(p + n / 2), n / 2 + 3 * BLOCK_INTS);
  EXPECT(sum(p, 0, n - 3 * BLOCK_INTS), sum_up_to(n) - sum_up_to(3 * BLOCK_INTS));
}

// 4 times down, and 2 times up.
static void takes_other_shapes(int n) {
  long long total = 0;
  int *p = counted(n, 0), i = 0;
  for (i = 2; i < n; i += 3) {
    if (i % 2) continue;
    total += p[i] - i + 1;
  }
  EXPECT(total + i, (n + 3) / 6 + n);

  p = counted(n, 0);
  for (int row = 0; row < n / WIDTH; row++)
    for (int column = 0; column < WIDTH; column++) p[column + row * WIDTH] -= column;
  EXPECT(device_value(p + n - 1), n - WIDTH);

  p = counted(n, 0);
  const int rows = n / WIDTH, width = n / rows;
  for (int column = 0; column < width; column++)
    for (int row = 0; row < rows; row++) p[column + row * width] -= column;
  EXPECT(device_value(p + n - 1), n - WIDTH);

  // A pointer that is shifted far below its array.
  const size_t shift = (size_t)n * 100;
  EXPECT(sum(counted(n, 0) - shift, shift, shift + n), sum_up_to(n));
}

int main(void) {
  const int n = length;
  takes_other_shapes(n);
  goes_round(n);
  is_written_twice(n);
  reaches_back(n);
  follows_itself(n);
  smooths(n);
  shifts(n);
  puts("ok");
  return 0;
}
