// Relaxes a damped Poisson equation on a square, until the host finds that no row changes much.
#include "common.h"

// A block for each inner row.
static __global__ void relax(float *next, float *changes, const float *now, const float *source,
                             size_t side) {
  __shared__ int largest; // floats that are not negative compare as their bits do
  if (threadIdx.x == 0) largest = 0;
  __syncthreads();
  const size_t row = (blockIdx.x + 1) * side;
  float change = 0;
  for (size_t i = row + 1 + threadIdx.x; i < row + side - 1; i += THREADS) {
    next[i] = (now[i - 1] + now[i + 1] + now[i - side] + now[i + side] + source[i]) / 4.2F;
    change = fmaxf(change, fabsf(next[i] - now[i]));
  }
  atomicMax(&largest, __float_as_int(change));
  __syncthreads();
  if (threadIdx.x == 0) changes[blockIdx.x] = __int_as_float(largest);
}

static void make_source(float *source, Range range) {
  for (size_t i = range.first; i < range.end; i++) source[i] = (int)(scatter(i) & 7);
}

static bool has_settled(const float *changes, size_t rows) {
  int moving = 0;
  for (size_t i = 0; i < rows; i++) moving += changes[i] > 1e-4F;
  return moving == 0;
}

struct Jacobi {
  const size_t side;
  const Array<float> source = allocate<float>(side * side), field = allocate<float>(side * side),
                     spare = allocate<float>(side * side, KERNELS_ONLY),
                     changes = allocate<float>(side - 2, BOTH_AT_EVERY_LAUNCH);

  explicit Jacobi(size_t size) : side((size_t)sqrt(size / 16.0)) {}

  Result run() const {
    float *now = field.device, *next = spare.device;
    for (float *each : {now, next}) must(cudaMemsetAsync(each, 0, side * side * sizeof(float)));
    for (const Range strip : strips(source)) {
      make_source(source.host, strip);
      send(source, strip);
    }
    do {
      relax<<<side - 2, THREADS>>>(next, changes.device, now, source.device, side);
      receive(changes, changes.all);
      std::swap(now, next);
    } while (!has_settled(changes.host, side - 2) || now != field.device);
    return receive_and_sum(field);
  }
};
