// With linked_other.cu: device code that crosses files, and private kernels of one name that must not.
#include "../check.h"

extern __device__ int offset;
__device__ int shifted(int x);
void launch_other(int *cell);

__device__ int *offset_address = &offset;
__managed__ int total = 1;

static __global__ void fill(int *cell) {
  *cell = shifted(1) + *offset_address;
  total += 2;
}

int main() {
  int *cells = device_zeros<int>(2);
  total *= 10;
  fill<<<1, 1>>>(cells);
  launch_other(cells + 1);
  CHECK(fetch(cells, 2) == std::vector<int>({41, -1}) && total == 12);
  puts("ok");
}
