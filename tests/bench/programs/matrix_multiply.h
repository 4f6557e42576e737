// The product of two square matrices, in tiles.
#include "common.h"

enum { TILE = 16 };

static __global__ void multiply(float *c, const float *a, const float *b, size_t side, size_t first_row) {
  __shared__ float left[TILE][TILE], right[TILE][TILE];
  const unsigned x = threadIdx.x, y = threadIdx.y;
  const size_t row = first_row + blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
  float total = 0;
  for (size_t k = 0; k < side; k += TILE) {
    left[y][x] = a[row * side + k + x];
    right[y][x] = b[(k + y) * side + column];
    __syncthreads();
    for (int i = 0; i < TILE; i++) total += left[y][i] * right[i][x];
    __syncthreads();
  }
  c[row * side + column] = total;
}

static void fill_matrix(float *a, Range range, unsigned seed) {
  for (size_t i = range.first; i < range.end; i++) a[i] = (int)(((unsigned)i >> seed) & 3);
}

struct MatrixMultiply {
  const size_t side;
  const Array<float> a, b, c;

  explicit MatrixMultiply(size_t size)
      : side((size_t)sqrt(size / 16.0) / TILE * TILE), a(allocate<float>(side * side)),
        b(allocate<float>(side * side)), c(allocate<float>(side * side)) {}

  Result run() const {
    for (const Range strip : strips(b)) {
      fill_matrix(b.host, strip, 3);
      send(b, strip);
    }
    for (const Range band : strips(a, side * TILE)) {
      fill_matrix(a.host, band, 5);
      send(a, band);
      const dim3 tiles(side / TILE, band.size() / side / TILE);
      multiply<<<tiles, dim3(TILE, TILE)>>>(c.device, a.device, b.device, side, band.first / side);
      request(c, band);
    }
    Result total = 0;
    for (const Range band : strips(c, side * TILE)) {
      await();
      total += sum(c.host, band);
    }
    return total;
  }
};
