#include "device.h"

static __global__ void count(int *array, int n, int first) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) array[i] = i + first;
}

static __global__ void add(int *array, int n, int amount) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) array[i] += amount;
}

static __global__ void look(int *seen, const int *element) { *seen = *element; }

static __global__ void follow(int **link) {
  if (link) **link = 0;
}

void stir(void) {
  follow<<<1, 1>>>(nullptr);
  EXPECT(adsmSync(), cudaSuccess);
}

int *counted(int n, int first) {
  int *array;
  EXPECT(adsmMalloc(&array, n * sizeof *array), cudaSuccess);
  count<<<1, 256>>>(array, n, first);
  EXPECT(adsmSync(), cudaSuccess);
  return array;
}

void add_on_device(int *array, int n, int amount) {
  add<<<1, 256>>>(array, n, amount);
  EXPECT(adsmSync(), cudaSuccess);
}

int device_value(const int *element) {
  int *seen, value;
  EXPECT(cudaMalloc(&seen, sizeof *seen), cudaSuccess);
  look<<<1, 1>>>(seen, element);
  EXPECT(cudaMemcpy(&value, seen, sizeof value, cudaMemcpyDeviceToHost), cudaSuccess);
  EXPECT(cudaFree(seen), cudaSuccess);
  return value;
}

__global__ void in_another_file(int *to, const int *from) { *to = *from + 1; }

// launch_forms.cu has a kernel of this name and type, which writes where this one reads.
static __global__ void namesake(int *from, int *to) { *to = *from; }
void *namesake_address = (void *)namesake;
