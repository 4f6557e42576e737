// Work that is queued behind a kernel or callback that waits for the host sees what the host stores before it
// lets them go on. Work on other streams, and work behind one that has finished, stays on the device.
// stats: mapped_objects=6
// says: with more work queued behind it
#include "device.h"

#include <mutex>

enum { LARGE = 1 << 20, MAX_POLLS = 2000000000 };

static __global__ void await_flag(const volatile int *flag, int *seen) {
  for (int polls = 0; polls < MAX_POLLS && !*flag; polls++) continue;
  *seen = 1;
}

static __global__ void sum(int *to, const int *left, const int *right) { *to = *left + *right; }

static std::mutex door;
static void CUDART_CB pass_door(void *) { std::lock_guard<std::mutex> lock(door); }

static cudaStream_t first, second;
static volatile int *flag;

// The input and the output become mapped. What the gate itself writes cannot, and need not.
template <class Close, class Open> static void behind(cudaStream_t stream, Close close, Open open) {
  int *seen = counted(LARGE, 1), *input = counted(LARGE, 0), *output = counted(LARGE, 0);
  close(seen);
  sum<<<1, 1, 0, stream>>>(output, input, seen);
  *input = 41;
  output[1] = 5;
  open();
  EXPECT(adsmSync(), cudaSuccess);
  EXPECT(output[0] + output[1], 42 + 5);
}

static void start_polling(int *seen) {
  *flag = 0;
  void *arguments[] = {&flag, &seen};
  EXPECT(cudaLaunchKernel((void *)await_flag, 1, 1, arguments, 0, first), cudaSuccess);
}

static void raise_flag() {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  *flag = 1;
}

static void beside_and_after() {
  int *seen = counted(LARGE, 0), *input = counted(LARGE, 2), *output = counted(LARGE, 0);
  start_polling(seen);
  sum<<<1, 1, 0, second>>>(output, input, input);
  raise_flag();
  EXPECT(cudaStreamSynchronize(second), cudaSuccess);
  sum<<<1, 1, 0, first>>>(output + 1, input, seen);
  EXPECT(adsmSync(), cudaSuccess);
  EXPECT(output[0] + output[1], 4 + 3);
}

int main() {
  cudaEvent_t event;
  EXPECT(cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking), cudaSuccess);
  EXPECT(cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking), cudaSuccess);
  EXPECT(cudaEventCreate(&event), cudaSuccess);
  EXPECT(cudaMallocHost((void **)&flag, sizeof *flag), cudaSuccess);
  // Loading a kernel waits for those that run.
  int *scratch = counted(1, 0);
  sum<<<1, 1>>>(scratch, scratch, scratch);
  EXPECT(adsmSync(), cudaSuccess);

  behind(first, start_polling, raise_flag);
  const auto poll_and_join = [&](int *seen) {
    start_polling(seen);
    EXPECT(cudaEventRecord(event, first), cudaSuccess);
    EXPECT(cudaStreamWaitEvent(second, event), cudaSuccess);
  };
  behind(second, poll_and_join, raise_flag);
  beside_and_after();

  int *input = counted(LARGE, 0), *output = counted(LARGE, 0);
  door.lock();
  EXPECT(cudaLaunchHostFunc(first, pass_door, NULL), cudaSuccess);
  sum<<<1, 1, 0, first>>>(output, input, input);
  *input = 21;
  door.unlock();
  EXPECT(adsmSync(), cudaSuccess);
  EXPECT(*output, 42);
  puts("ok");
}
