// What C has and C++ lacks.
// flags: -Xcompiler -fopenmp
// stats: mapped_objects=0
#include <complex.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <string.h>

#include "device.h"

struct point {
  int x, y;
};

struct flexible {
  int count, items[];
};

static jmp_buf escape;

inline int inlined(int *p) { return ++*p; }
extern int inlined(int *p);

static long diagonal(int n, int matrix[n][n]) {
  long sum = 0;
  for (int i = 0; i < n; i++) sum += matrix[i][i];
  return sum;
}

static int old_style(array, i)
int array[], i;
{
  return array[i];
}

static void leave_at(int i) {
  if (i == 10) longjmp(escape, 1);
}

static void clear_until_left(int *p) {
  for (int i = 0; i < N; i++) {
    leave_at(i);
    p[i] = 0;
  }
}

static void count_in_parallel(int *bins, const int *keys) {
#pragma omp parallel for num_threads(2)
  for (int i = 0; i < 100; i++) {
#pragma omp atomic
    bins[keys[i] % 2] += 1;
#pragma omp atomic
    bins[keys[i] % 2] = bins[keys[i] % 2] + keys[1];
  }
}

int main(void) {
  int *bins = counted(N, 0);
  count_in_parallel(bins, counted(N, 0));
  EXPECT(device_value(bins + 1), 101);

  int sized[*counted(N, 3)];
  EXPECT(sizeof sized, 3 * sizeof(int));
  EXPECT(sizeof(char[*counted(N, 4)]), 4);
  EXPECT(diagonal(200, (int (*)[200])counted(N, 0)), 201 * 199 * 100);
  EXPECT(old_style(counted(N, 5), 1) + inlined(counted(N, 1)), 8);

  struct point named = {.y = counted(N, 6)[0]}, *points = (struct point *)counted(N, 0);
  points[1] = (struct point){named.y, counted(N, 7)[0]};
  EXPECT(device_value(&points[1].x) + device_value(&points[1].y), 13);
  int *p = counted(N, 8);
  memcpy(p, (int[]){80, 81}, 2 * sizeof(int));
  EXPECT(device_value(p + 1) + device_value(p + 2), 91);

  p = counted(N, 9);
  EXPECT(_Generic(p[0], int: p[1], default: 0), 10);
  p = counted(N, 0);
  _Generic(p, int *: p[1], default: p[2]) = 44;
  __builtin_choose_expr(1, p[BLOCK_INTS], p[2]) = 55;
  EXPECT(device_value(p + 1) + device_value(p + BLOCK_INTS), 99);
  EXPECT(((struct flexible *)counted(N, 0))->items[BLOCK_INTS], BLOCK_INTS + 1);

  float complex *numbers = (float complex *)counted(N, 0);
  __imag__ numbers[0] = 1;
  EXPECT(device_value((int *)numbers + 1), 0x3f800000);

  _Atomic(int) *counter = (atomic_int *)counted(N, 10);
  EXPECT(atomic_fetch_add(counter, 5), 10);
  add_on_device((int *)counter, N, 1);
  *counter += 1;
  EXPECT(device_value((int *)counter), 17);
  add_on_device((int *)counter, N, 1);
  EXPECT(atomic_load(counter), 18);

  int *volatile left = counted(N, 0);
  if (!setjmp(escape)) clear_until_left(left);
  add_on_device(left, N, 1);
  EXPECT(left[9] + left[N - 1], 1 + N);

  static const void *const targets[] = {&&wrong, &&right};
  goto *targets[*counted(N, 1)];
wrong:
  return 1;
right:
  puts("ok");
  return 0;
}
