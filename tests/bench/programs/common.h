// What several programs use. A program is a class: its constructor allocates for a size in bytes, and `run`
// does all the work, from the first store to the result, and can be called again.
#ifndef COMMON_H
#define COMMON_H

#include <math.h>
#include <time.h>

#include "forms.h"

typedef unsigned long long Result;

static double untimed_ms;

static double now_ms() {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1e3 + time.tv_nsec / 1e6 - untimed_ms;
}

// Stops the clock for as long as it lives.
struct Untimed {
  const double start = now_ms();
  ~Untimed() { untimed_ms += now_ms() - start; }
};

static FILE *scratch_file() {
  const Untimed opening;
  FILE *file = tmpfile();
  if (file) return file;
  perror("making a scratch file");
  exit(1);
}

static unsigned scatter(unsigned value) {
  value *= 2654435761U;
  return value ^ value >> 15;
}

static void fill(unsigned *a, Range range, unsigned seed) {
  for (size_t i = range.first; i < range.end; i++) a[i] = (unsigned)i ^ seed;
}

static Result sum(const unsigned *a, Range range) {
  Result total = 0;
  for (size_t i = range.first; i < range.end; i++) total += a[i];
  return total;
}

// In whole hundredths, so that the order of the additions makes no difference.
static Result sum(const float *a, Range range) {
  Result total = 0;
  for (size_t i = range.first; i < range.end; i++) total += (int)(a[i] * 100);
  return total;
}

template <class T> static Result receive_and_sum(const Array<T> &array) {
  Result total = 0;
  for (const Range strip : strips(array)) request(array, strip);
  for (const Range strip : strips(array)) {
    await();
    total += sum(array.host, strip);
  }
  return total;
}

static __global__ void scramble(unsigned *a, Range range) {
  const size_t i = own_index(range);
  if (i < range.end) a[i] = 3 * a[i] + 1;
}

#endif
