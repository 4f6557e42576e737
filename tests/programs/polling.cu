// A kernel that waits for the host trades data with it through mapped memory.
// stats: mapped_objects=2
// says: this kernel polls memory
#include "device.h"

enum { LARGE = 1 << 20, MAX_POLLS = 2000000000 };

static __global__ void await_flag(const volatile int *flag, const int *request, int *reply) {
  for (int polls = 0; polls < MAX_POLLS && *flag != -1; polls++) continue;
  __threadfence();
  *reply = *flag == -1 ? __ldcv(request) + 1 : 0;
}

int main() {
  int *flag = counted(LARGE, 0), *request = counted(LARGE, 0), *reply = counted(LARGE, 0);
  await_flag<<<1, 1>>>(flag, request, reply);
  *request = 41;
  __atomic_store_n(flag, -1, __ATOMIC_RELEASE);
  EXPECT(adsmSync(), cudaSuccess);
  EXPECT(*reply, 42);
  puts("ok");
}
