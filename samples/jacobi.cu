// Relaxes a heated plate until the host sees it settle. The grids stay on the GPU throughout: each
// convergence test brings back one small array, and the plate itself comes back once.
#include <adsm.h>
#include <math.h>
#include <stdio.h>

enum { SIDE = 48, TILE = 16, SWEEPS_PER_TEST = 50, MAX_SWEEPS = 20000 };

// A plane is its own average, so with it on the edges it is also the answer inside.
static float plane(int row, int column) { return (row + 2.0f * column) / SIDE; }

__global__ void sweep(float *next, const float *now) {
  const int row = blockIdx.y * TILE + threadIdx.y, column = blockIdx.x * TILE + threadIdx.x;
  const int at = row * SIDE + column;
  if (row > 0 && row < SIDE - 1 && column > 0 && column < SIDE - 1)
    next[at] = (now[at - SIDE] + now[at - 1] + now[at + 1] + now[at + SIDE]) / 4;
}

__global__ void change_by_row(float *change, const float *before, const float *after) {
  const int row = threadIdx.x;
  change[row] = 0;
  for (int at = row * SIDE; at < (row + 1) * SIDE; at++)
    change[row] = fmaxf(change[row], fabsf(after[at] - before[at]));
}

static float largest(const float *values, int count) {
  float most = 0;
  for (int i = 0; i < count; i++) most = fmaxf(most, values[i]);
  return most;
}

int main(void) {
  const size_t size = SIDE * SIDE * sizeof(float);
  float *even, *odd, *change;
  if (adsmMalloc(&even, size) || adsmMalloc(&odd, size) || adsmMalloc(&change, SIDE * sizeof *change)) {
    fprintf(stderr, "cannot allocate: %s\n", cudaGetErrorString(cudaGetLastError()));
    return 1;
  }

  for (int row = 0; row < SIDE; row++)
    for (int column = 0; column < SIDE; column++) {
      const bool is_edge = row == 0 || row == SIDE - 1 || column == 0 || column == SIDE - 1;
      even[row * SIDE + column] = odd[row * SIDE + column] = is_edge ? plane(row, column) : 0;
    }

  const dim3 blocks(SIDE / TILE, SIDE / TILE), threads(TILE, TILE);
  int sweeps = 0;
  do {
    for (const int end = sweeps + SWEEPS_PER_TEST; sweeps < end; sweeps += 2) {
      sweep<<<blocks, threads>>>(odd, even);
      sweep<<<blocks, threads>>>(even, odd);
    }
    change_by_row<<<1, SIDE>>>(change, odd, even);
    adsmSync();
  } while (largest(change, SIDE) > 1e-5f && sweeps < MAX_SWEEPS);

  int wrong = 0;
  for (int row = 0; row < SIDE; row++)
    for (int column = 0; column < SIDE; column++)
      wrong += !(fabsf(even[row * SIDE + column] - plane(row, column)) < 0.01f);
  printf("settled after %d sweeps\n", sweeps);
  puts(wrong ? "wrong" : "ok");

  adsmFree(even);
  adsmFree(odd);
  adsmFree(change);
  return wrong != 0;
}
