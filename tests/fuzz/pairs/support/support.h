// What every batch of two-buffer programs includes. None of it holds a buffer.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <utility>
#include <vector>

#define CHECK(call)                                                                                          \
  do {                                                                                                       \
    const cudaError_t result = (call);                                                                       \
    if (result != cudaSuccess) {                                                                             \
      printf("failed: %s\n", cudaGetErrorString(result));                                                    \
      exit(2);                                                                                               \
    }                                                                                                        \
  } while (0)

static inline void check_status(cudaError_t status, const char *what) {
  if (status == cudaSuccess) return;
  printf("%s failed: %s\n", what, cudaGetErrorString(status));
  exit(2);
}

// `only` is the seed of the one program to run, or negative.
static inline bool begins(int seed, int only) {
  if (only >= 0 && only != seed) return false;
  printf("seed %d: begins\n", seed);
  return true;
}

static inline void report(int seed, int place, unsigned sum) {
  printf("seed %d: at %d, %u\n", seed, place, sum);
}

static inline void *same_address(void *address) { return address; }
