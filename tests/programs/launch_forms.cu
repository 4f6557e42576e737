// However a kernel is launched, its summary is found: an open launch would send the bystander to the device.
// stats: mapped_objects=0 bytes_to_device<=1M bytes_to_host<=3M
#include "device.h"

#include <cooperative_groups.h>

enum { BYSTANDER = 1 << 20 };

namespace {
struct ends {
  int *to;
  const int *from;
};
__global__ void unnamed(ends both) { *both.to = *both.from + 1; }
} // namespace

namespace v2 {
template <class T, int step> static __global__ void stepped(T *to, const T *from) { *to = *from + step; }
} // namespace v2

static __global__ void L2_local(int *to, const int *from) { *to = *from + 1; }
extern "C" __global__ void plain_name(int *to, const int *from) { *to = *from + 1; }

__global__ void in_two_steps(int *to, const int *from) {
  if (blockIdx.x == 1) to[1] = *from;
  cooperative_groups::this_grid().sync();
  if (blockIdx.x == 0) to[0] = to[1] + 1;
}

// device.cu has a kernel of this name and type, which reads where this one writes.
static __global__ void namesake(int *to, int *from) { *to = *from + 1; }
__global__ void in_another_file(int *to, const int *from);

static int *to, *from, *bystander;

template <class Launch> static void check(Launch launch) {
  static int round;
  *from = ++round;
  for (int i = 0; i < BYSTANDER; i++) bystander[i] = round;
  launch();
  EXPECT(adsmSync(), cudaSuccess);
  EXPECT(cudaGetLastError(), cudaSuccess);
  EXPECT(*to, round + 1);
}

static void by_address(const void *kernel) {
  void *arguments[] = {&to, &from};
  check([&] { EXPECT(cudaLaunchKernel(kernel, 1, 1, arguments, 0, 0), cudaSuccess); });
}

int main() {
  to = counted(N, 0), from = counted(N, 0);
  EXPECT(adsmMalloc(&bystander, BYSTANDER * sizeof(int)), cudaSuccess);
  by_address((void *)L2_local);
  by_address((void *)plain_name);
  by_address((void *)v2::stepped<int, 1>);
  by_address((void *)in_another_file);
  by_address((void *)namesake);
  cudaKernel_t handle;
  EXPECT(cudaGetKernel(&handle, L2_local), cudaSuccess);
  by_address(handle);

  check([] { in_another_file<<<1, 1>>>(to, from); });
  void (*volatile pointer)(int *, const int *) = L2_local;
  check([&] { pointer<<<1, 1>>>(to, from); });
  check([] {
    cudaLaunchConfig_t config = {};
    config.gridDim = config.blockDim = 1;
    EXPECT(cudaLaunchKernelEx(&config, unnamed, ends{to, from}), cudaSuccess);
  });
  check([] {
    void *arguments[] = {&to, &from};
    EXPECT(cudaLaunchCooperativeKernel((void *)in_two_steps, 2, 1, arguments), cudaSuccess);
  });
  EXPECT(device_value(to), *from + 1);
  puts("ok");
}
