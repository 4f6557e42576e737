// With this option, the host reads and writes what cudaMalloc and cudaMallocPitch give.
// flags: --adsm-share-device
#include <stdint.h>

#include "device.h"

__global__ void number(int *rows, size_t pitch) {
  ((int *)((char *)rows + blockIdx.x * pitch))[threadIdx.x] += 100 * blockIdx.x + threadIdx.x;
}

int main() {
  int *d, *rows, copy[4] = {1, 2, 3, 4};
  EXPECT(cudaMalloc(&d, N * sizeof(int)), cudaSuccess);
  for (int i = 0; i < N; i++) d[i] = i;
  add_on_device(d, N, 1);
  EXPECT(d[N - 1], N);
  cudaMemcpy(d + 1, copy, sizeof copy, cudaMemcpyHostToDevice);
  d[2] = 20;
  cudaMemcpy(copy, d, sizeof copy, cudaMemcpyDeviceToHost);
  EXPECT(copy[2] + d[4], 24);
  EXPECT(cudaFree(d), cudaSuccess);

  size_t pitch;
  EXPECT(cudaMallocPitch(&rows, &pitch, 3 * sizeof(int), 4), cudaSuccess);
  cudaMemset2D(rows, pitch, 0, 3 * sizeof(int), 4);
  cudaDeviceSynchronize();
  rows[1] = 10;
  number<<<4, 3>>>(rows, pitch);
  cudaDeviceSynchronize();
  EXPECT(rows[1] + rows[3 * pitch / sizeof(int) + 2], 11 + 302);

  for (size_t size = 1; size < 5000; size += 333) {
    cudaMalloc(&d, size);
    EXPECT((uintptr_t)d % 512, 0);
  }
  EXPECT(cudaMalloc(&d, 0), cudaSuccess);
  EXPECT(cudaMallocPitch(&d, &pitch, SIZE_MAX / 4, 8), cudaErrorMemoryAllocation);
  puts("ok");
}
