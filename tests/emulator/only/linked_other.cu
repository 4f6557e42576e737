// See linked_main.cu.
__device__ int offset = 20;
__device__ int shifted(int x) { return x + offset; }

static __global__ void fill(int *cell) { *cell = -1; }
void launch_other(int *cell) { fill<<<1, 1>>>(cell); }
