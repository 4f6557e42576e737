// Kernels reach their data in many ways, and each summary must say all that they write.
// stats: mapped_objects=0
// flags: --extended-lambda -std=c++17
#include <stdint.h>

#include "device.h"

struct buffers {
  int count;
  const int *in;
  int *out;
};

struct __attribute__((packed)) odd {
  char tag;
  int *out;
};

struct view {
  int *data;
  __device__ int &operator[](int i) const { return data[i]; }
};

struct writer {
  int *target;
  __device__ explicit writer(int *p) : target(p) {}
  __device__ ~writer() { *target = 9; }
};

__device__ int *stored;

__device__ int *pick(int *a, int *b, bool first) { return first ? a : b; }
__device__ void point(int **pointer, int *at) { *pointer = at; }
__device__ void set(int &place) { place = 9; }
__device__ void descend(int *a, int *b, int depth) { depth ? descend(b, a, depth - 1) : (void)(*a = 9); }
__device__ __noinline__ void through(int *p) { *p = 9; }

__global__ void by_const(const int *p) { *(int *)p = 9; }
__global__ void by_choice(int *a, int *b) { *pick(a, b, threadIdx.x) = 9; }
__global__ void by_reference(int *p) { set(p[0]); }
__global__ void by_atomic(int *p) { atomicExch(p, 9); }
__global__ void by_struct(buffers all) { all.out[0] = all.in[all.count]; }
__global__ void by_packed(odd packed) { *packed.out = 9; }
__global__ void by_method(view v) { v[0] = 9; }
__global__ void by_recursion(int *a, int *b) { descend(a, b, 1); }
__global__ void by_number(uintptr_t address) { *(int *)address = 9; }
__global__ void by_global() { *stored = 9; }
__global__ void by_table(int **table) { *table[0] = 9; }
__global__ void by_destructor(int *p) { writer guard(p); }
__global__ void by_asm(int *p) { asm volatile("st.u32 [%0], 9;" ::"l"(p) : "memory"); }
__global__ void from_one(int *p) { p[1] = 9; }
__global__ void by_memcpy(int *p, const int *q) { memcpy(p, q, sizeof *p); }
template <class F> __global__ void by_functor(F act) { act(); }

__global__ void by_braced_reference(int *p) {
  auto &place{p[0]};
  place = __builtin_bit_cast(int, 9U);
}

struct forwarder {
  int *target;
  __device__ void operator=(const forwarder &other) { *target = *other.target; }
};
struct wrapper {
  forwarder inner;
};
__global__ void by_member_assignment(wrapper to, wrapper from) { to = from; }

__device__ int stored_value(int value = *stored) { return value; }
__global__ void by_default_argument(int *p) { *p = stored_value(); }
__global__ void idle() {}

__global__ void by_local_address(int *a, int *b) {
  int *p = a;
  point(&p, b);
  *p = 9;
}

__global__ void by_later_assignment(int *a, int *b) {
  int local, *p = &local, *q = &local;
  for (int i = 0; i < 3; i++) {
    *p = 9;
    p = q;
    q = a + (b - b);
  }
}

__global__ void by_shared_pointer(int *p) {
  __shared__ int *slot;
  slot = p;
  __syncthreads();
  *slot = 9;
}

__global__ void by_lambda(int *p) {
  auto act = [&] { *p = 9; };
  act();
}

__global__ void by_function_pointer(int *p) {
  void (*volatile act)(int *) = through;
  act(p);
}

__global__ void by_architecture(int *p) {
#ifdef __CUDA_ARCH__
  *p = 9;
#endif
}

// An array that is current on the host, and so goes stale only if the launch says that it does.
static int *p, *q;
static void renew() {
  p = counted(N, 0);
  q = counted(N, 9);
  EXPECT(p[0] + q[0], 9);
}
#define WRITES_P(...) (renew(), (__VA_ARGS__), EXPECT(adsmSync(), cudaSuccess), EXPECT(p[0], 9))

static int grid_after_a_launch() {
  add_on_device(q, N, 0);
  return 1;
}

int main() {
  WRITES_P(by_const<<<1, 1>>>(p));
  WRITES_P(by_choice<<<1, 1>>>(q, p));
  WRITES_P(by_reference<<<1, 1>>>(p));
  WRITES_P(by_atomic<<<1, 1>>>(p));
  WRITES_P(by_struct<<<1, 1>>>(buffers{0, q, p}));
  WRITES_P(by_packed<<<1, 1>>>(odd{0, p}));
  WRITES_P(by_method<<<1, 1>>>(view{p}));
  WRITES_P(by_recursion<<<1, 1>>>(q, p));
  WRITES_P(by_number<<<1, 1>>>((uintptr_t)p));
  WRITES_P(cudaMemcpyToSymbol(stored, &p, sizeof p), by_global<<<1, 1>>>());
  WRITES_P(*(int **)q = p, by_table<<<1, 1>>>((int **)q));
  WRITES_P(by_destructor<<<1, 1>>>(p));
  WRITES_P(by_asm<<<1, 1>>>(p));
  WRITES_P(from_one<<<1, 1>>>(p - 1));
  WRITES_P(by_memcpy<<<1, 1>>>(p, q));
  WRITES_P(by_local_address<<<1, 1>>>(q, p));
  WRITES_P(by_later_assignment<<<1, 1>>>(p, q));
  WRITES_P(by_shared_pointer<<<1, 1>>>(p));
  WRITES_P(by_lambda<<<1, 1>>>(p));
  WRITES_P(by_function_pointer<<<1, 1>>>(p));
  WRITES_P(by_architecture<<<1, 1>>>(p));
  WRITES_P(by_braced_reference<<<1, 1>>>(p), idle<<<1, 1>>>());
  WRITES_P(by_member_assignment<<<1, 1>>>(wrapper{{p}}, wrapper{{q}}));
  WRITES_P(q[1] = 9, q++, cudaMemcpyToSymbol(stored, &q, sizeof q), by_default_argument<<<1, 1>>>(p));

  // Reading p for the configuration must not leave it looking current, nor a nested launch confuse things.
  WRITES_P(by_const<<<p[1], 1>>>(p));
  WRITES_P(by_const<<<grid_after_a_launch(), 1>>>(p));
  WRITES_P(by_choice<<<1, 1>>>(counted(N, 0), p));
  void (*by_address)(const int *) = by_const;
  WRITES_P(by_address<<<1, 1>>>(p));
  void *arguments[] = {&p};
  WRITES_P(cudaLaunchKernel((void *)by_const, 1, 1, arguments, 0, 0));

  renew();
  int *captured = p;
  by_functor<<<1, 1>>>([=] __device__() { *captured = 9; });
  EXPECT(adsmSync(), cudaSuccess);
  EXPECT(p[0], 9);

  // A launch that is refused loses nothing.
  renew();
  p[0] = 5;
  by_const<<<1, 1 << 20>>>(p);
  EXPECT(cudaGetLastError() != cudaSuccess, 1);
  EXPECT(p[0] + device_value(p), 10);
  puts("ok");
}
