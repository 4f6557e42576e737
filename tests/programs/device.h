// What the test programs share: arrays whose current values are on the device, and checks of both sides.
// A program prints "ok" last, and its head says what ADSM_STATS must show; see tests/run-program.
#ifndef DEVICE_H
#define DEVICE_H

#include <adsm.h>
#include <stdio.h>
#include <stdlib.h>

// Several blocks, the last of them partial.
enum { N = 50000, BLOCK_INTS = 16384 };

#ifdef __cplusplus
extern "C" {
#endif

// A new array in which a kernel has set element i to i + first, so that the host's copy is stale.
int *counted(int n, int first);
// Adds to each element in a kernel, and waits.
void add_on_device(int *array, int n, int amount);
// Runs a kernel that may write any object, so that every block that is not held turns stale.
void stir(void);
// What a kernel sees there.
int device_value(const int *element);

#ifdef __cplusplus
}
#endif

static inline void expect_at(const char *file, int line, long long got, long long wanted) {
  if (got == wanted) return;
  printf("%s:%d: got %lld, wanted %lld\n", file, line, got, wanted);
  exit(1);
}
#define EXPECT(got, wanted) expect_at(__FILE__, __LINE__, (long long)(got), (long long)(wanted))

#endif
