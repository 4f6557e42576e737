#include "project.h"

__global__ void twice(int *array) { array[blockIdx.x * blockDim.x + threadIdx.x] *= 2; }

int *make_array() {
  int *array = nullptr;
  cudaMallocManaged(&array, COUNT * sizeof *array);
  return array;
}

void double_on_device(int *array) {
  twice<<<COUNT / 256, 256>>>(array);
  cudaDeviceSynchronize();
}
