#include "multiply.h"

static __global__ void multiply_tiles(float *c, const float *a, const float *b, int side) {
  __shared__ float from_a[TILE][TILE], from_b[TILE][TILE];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
  float sum = 0;
  for (int start = 0; start < side; start += TILE) {
    from_a[y][x] = a[row * side + start + x];
    from_b[y][x] = b[(start + y) * side + column];
    __syncthreads();
    for (int k = 0; k < TILE; k++) sum += from_a[y][k] * from_b[k][x];
    __syncthreads();
  }
  c[row * side + column] = sum;
}

void multiply(float *c, const float *a, const float *b, int side) {
  multiply_tiles<<<dim3(side / TILE, side / TILE), dim3(TILE, TILE)>>>(c, a, b, side);
  cudaDeviceSynchronize();
}
