// Atomic updates from both sides lose nothing, even while another thread launches, and in mapped memory.
// flags: -Xcompiler -fopenmp
#include "device.h"

#include <atomic>
#include <cuda/atomic>
#include <thread>

enum { LAUNCHES = 30, THREADS = 64, STEPS = 200 };

static __global__ void count_up(int *counter) {
  for (int i = 0; i < STEPS; i++) atomicAdd_system(counter, 1);
}

template <class Add> static void race(Add add) {
  int *counter = counted(N, 0), on_host = 0;
  std::atomic<bool> is_done(false);
  std::thread launcher([&] {
    for (int i = 0; i < LAUNCHES; i++) {
      count_up<<<1, THREADS>>>(counter);
      EXPECT(cudaStreamSynchronize(0), cudaSuccess);
    }
    is_done = true;
  });
  for (; !is_done; on_host++) add(counter);
  launcher.join();
  EXPECT(*counter, on_host + LAUNCHES * THREADS * STEPS);
}

int main() {
  race([](int *counter) { __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED); });
  race([](int *counter) { __sync_fetch_and_add(counter, 1); });
  race([](int *counter) { ++*(std::atomic<int> *)counter; });
  race([](int *counter) { ((cuda::atomic<int> *)counter)->fetch_add(1); });
  race([](int *counter) { cuda::atomic_ref<int>(*counter) += 1; });
  race([](int *counter) {
#pragma omp atomic
    counter[0]++;
  });
  puts("ok");
}
