// Variables, calls, local memory and printf in device code.
#include "check.h"

struct Odd {
  char tag;
  double weight;
  short parts[3];
};

struct Shape {
  __device__ virtual int area() const = 0;
};

struct Square final : Shape {
  int side;
  __device__ Square(int side) : side(side) {}
  __device__ int area() const override { return side * side; }
};

__device__ int twice(int x) { return 2 * x; }
__device__ int negated(int x) { return -x; }

__device__ int table[4] = {1, 2, 3};
__device__ int *second = &table[1];
__device__ int (*operations[])(int) = {twice, negated};
__constant__ float scale[2] = {1.5f, -2};

__device__ __noinline__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ __noinline__ int area_of(const Shape *shape) { return shape->area(); }

__device__ __noinline__ Odd heavier(Odd odd, int part) {
  odd.weight += odd.parts[part];
  return odd;
}

__global__ void exercise(char one, Odd odd, const int4 *vectors, int *out) {
  int squares[50];
  for (int i = 0; i < 50; i++) squares[i * 7 * one % 50] = i * i;
  const int4 vector = vectors[one];
  Square *shape = new Square(3 * one);
  out[0] = *second + table[3];
  out[1] = operations[one](operations[one - 1](4));
  out[2] = scale[0] * scale[one];
  out[3] = fibonacci(15 * one);
  out[4] = heavier(odd, one).weight + odd.tag;
  out[5] = squares[21 * one];
  out[6] = vector.x + vector.w;
  out[7] = area_of(shape);
  delete shape;
  table[0] += 10;
}

__global__ void report(const char *word) {
  printf("kernel: %5.2f|%-3d|%lld|%c|%s|%#x|%*d|100%%\n", 1.5f, -7, 1LL << 40, 'z', word, 255, 3, 1);
}

int main() {
  int *out = device_zeros<int>(8), forty = 40, first = 0;
  OK(cudaMemcpyToSymbol(table, &forty, sizeof forty, 3 * sizeof(int)));
  exercise<<<1, 1>>>(1, {5, 0.5, {10, 20, 30}}, device_copy<int4>({{1, 2, 3, 4}, {5, 6, 7, 8}}), out);
  CHECK(fetch(out, 8) == std::vector<int>({42, -8, -3, 610, 25, 9, 13, 9}));
  OK(cudaMemcpyFromSymbol(&first, table, sizeof first));
  CHECK(first == 11);

  OK(cudaDeviceReset());
  OK(cudaMemcpyFromSymbol(&first, table, sizeof first));
  CHECK(first == 1);

  report<<<1, 1>>>(device_copy<char>({'h', 'i', 0}));
  puts("launched");
  OK(cudaDeviceSynchronize());
  puts("ok");
}
