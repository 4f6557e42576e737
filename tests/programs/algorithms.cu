// Thrust and CUB run on the device with no copy to the host, and leave other objects alone.
// flags: --extended-lambda
// stats: mapped_objects=0 bytes_to_device<=3M bytes_to_host<=3M
#include "device.h"

#include <algorithm>
#include <cub/device/device_reduce.cuh>
#include <thrust/device_ptr.h>
#include <thrust/execution_policy.h>
#include <thrust/fill.h>
#include <thrust/for_each.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/reduce.h>
#include <thrust/reverse.h>
#include <thrust/transform.h>
#include <thrust/universal_vector.h>

constexpr int LARGE = 1 << 20;

struct scaled {
  const int *factor;
  __device__ int operator()(int value) const { return value * *factor; }
};

struct negated {
  __host__ __device__ int operator()(int value) const { return -value; }
};

__device__ int *hidden;
struct far_reaching {
  __device__ void operator()(int value) const { *hidden = value; }
};

template <class Policy> static int sum(Policy policy, int *values, int count) {
  return thrust::reduce(policy, values, values + count);
}

static void closed(int *large, int *small, int *factor) {
  thrust::fill(thrust::device, large, large + LARGE, 2);
  *factor = 3;
  thrust::transform(thrust::device, large, large + LARGE, large, scaled{factor});
  EXPECT(large[5], 6);

  const thrust::device_ptr<int> wrapped = thrust::device_pointer_cast(large);
  large[0] = 7;
  EXPECT(thrust::reduce(wrapped, wrapped + LARGE), 6 * LARGE + 1);
  wrapped[1] = 9;
  EXPECT(large[1], 9);
  thrust::for_each(thrust::cuda::par_nosync, large + 1, large + 2, [=] __device__(int v) { *small = v; });
  EXPECT(adsmSync(), cudaSuccess);
  EXPECT(*small, 9);

  size_t size = 0;
  char *scratch = NULL;
  EXPECT(cub::DeviceReduce::Sum(scratch, size, large, small, LARGE), cudaSuccess);
  EXPECT(adsmMalloc(&scratch, size), cudaSuccess);
  large[2] = 0;
  EXPECT(cub::DeviceReduce::Sum(scratch, size, large, small, LARGE), cudaSuccess);
  EXPECT(adsmSync(), cudaSuccess);
  EXPECT(*small, 6 * LARGE + 1 + 3 - 6);
}

static void on_the_host() {
  int *values = counted(N, 0);
  const thrust::device_ptr<int> wrapped(values);
  thrust::reverse(thrust::host, wrapped, wrapped + N);
  EXPECT(device_value(values), N - 1);
  add_on_device(values, N, 1);
  EXPECT(thrust::make_transform_iterator(values, negated())[N - 1], -1);
  EXPECT(sum(thrust::host, values, 2), 2 * N - 1);
  EXPECT(sum(thrust::device, values, 2), 2 * N - 1);
}

static void universal() {
  thrust::universal_vector<int> values(N, 1);
  values[1] = 5;
  values.push_back(7);
  EXPECT(values[1] + values.back(), 12);
  thrust::transform(values.begin(), values.end(), values.begin(), negated());
  EXPECT(*thrust::make_transform_iterator(values.begin() + 1, negated()), 5);
  thrust::transform(values.begin(), values.end(), values.begin(), negated());
  int total = 0;
  for (int &value : values) total += value++;
  EXPECT(total, N + 4 + 7);
  EXPECT(thrust::reduce(values.begin(), values.end()), total + N + 1);
  thrust::fill(values.begin(), values.end(), 3);
  EXPECT(std::count(values.begin(), values.end(), 3), N + 1);
}

static void open(int *small) {
  int *values = counted(N, 4);
  EXPECT(cudaMemcpyToSymbol(hidden, &small, sizeof small), cudaSuccess);
  thrust::for_each(thrust::device, values, values + 1, far_reaching());
  EXPECT(*small, 4);
}

int main() {
  int *large = counted(LARGE, 0), *small = counted(N, 0), *bystander;
  EXPECT(adsmMalloc(&bystander, LARGE * sizeof(int)), cudaSuccess);
  for (int i = 0; i < LARGE; i++) bystander[i] = i;
  closed(large, small, counted(N, 0));
  EXPECT(adsmFree(bystander), cudaSuccess);
  on_the_host();
  universal();
  open(small);
  puts("ok");
}
