#!/usr/bin/env bats
# Launches, graphs and callbacks at the edge of what can be followed: what is open, mapped or refused.
load common

@test "a callback that goes further than its argument maps everything, and says why" {
  cat >main.cu <<'END'
#include "device.h"
struct job { int *values, sum; };
static void add(void *at) { job *work = (job *)at; work->sum = work->values[0] + work->values[N - 1]; }
int main() {
  job work = {counted(N, 1), 0};
  counted(1 << 20, 0);
  cudaLaunchHostFunc(0, add, &work);
  return adsmSync() || work.sum != N + 1;
}
END
  run -0 build_with_device --adsm-explain main.cu
  contains "$output" 'remark: this callback maps every object: main.cu:3 reads through a pointer that it loads'
  runs_with 2
  contains "$(<errors)" 'main.cu:7: a stream calls back'
}

@test "a callback from C, and one that comes through a variable" {
  for case in 'bump:1' 'hidden:2'; do
    cat >main.c <<END
#include "device.h"
static void bump(void *at) { ++*(int *)at; }
cudaHostFn_t hidden = bump;
int main(void) {
  int *value = counted(1 << 20, 1);
  counted(1 << 20, 0);
  cudaLaunchHostFunc(0, ${case%:*}, value);
  return adsmSync() || *value != 2;
}
END
    build_with_device main.c
    runs_with "${case#*:}"
  done
}

@test "a program with no shared memory is told nothing" {
  cat >main.cu <<'END'
static void finish(void *at) { **(int **)at = 0; }
__global__ void await(volatile int *flag) { while (*flag) continue; }
int main() {
  int *flag;
  cudaMallocHost(&flag, sizeof *flag);
  *flag = 1;
  cudaLaunchHostFunc(0, finish, &flag);
  await<<<1, 1>>>(flag);
  return cudaDeviceSynchronize();
}
END
  adsmcc -deviceemu main.cu -o program
  run -0 ./program
  [[ -z $output ]]
}

@test "a kernel that polls is known in another file, in a graph, and by a name that compilers spell differently" {
  cat >kernels.cu <<'END'
__global__ void await(const volatile int *flag, int *seen) {
  for (int polls = 0; polls < 2000000000 && *flag != -1; polls++) continue;
  *seen = *flag;
}
END
  cat >main.cu <<'END'
#include "device.h"
__global__ void await(const volatile int *flag, int *seen);
template <class T, class = decltype(T() + 1)> __global__ void await_any(const volatile T *flag, decltype(+T()) *seen) {
  for (int polls = 0; polls < 2000000000 && *flag != -1; polls++) continue;
  *seen = *flag;
}
template <class Launch> void check(Launch launch) {
  int *flag = counted(1 << 20, 0), *seen = counted(1 << 20, 0);
  launch(flag, seen);
  __atomic_store_n(flag, -1, __ATOMIC_RELEASE);
  EXPECT(adsmSync(), cudaSuccess);
  EXPECT(*seen, -1);
}
int main() {
  check([](int *flag, int *seen) { await<<<1, 1>>>(flag, seen); });
  check([](int *flag, int *seen) {
    void *arguments[] = {&flag, &seen};
    cudaKernelNodeParams kernel = {(void *)await, 1, 1, 0, arguments};
    cudaGraph_t graph;
    cudaGraphNode_t node;
    cudaGraphExec_t executable;
    cudaGraphCreate(&graph, 0);
    cudaGraphAddKernelNode(&node, graph, NULL, 0, &kernel);
    cudaGraphInstantiate(&executable, graph);
    cudaGraphLaunch(executable, 0);
  });
  if (getenv("TEMPLATE"))
    check([](int *flag, int *seen) {
      void *arguments[] = {&flag, &seen};
      cudaLaunchKernel((void *)await_any<int>, 1, 1, arguments);
    });
}
END
  build_with_device main.cu kernels.cu
  runs_with 3
  TEMPLATE=1 timeout 60 ./program
}

@test "a kernel is open where another of its name may be about" {
  cat >main.cu <<'END'
#include "device.h"
#include <cuda.h>
static __global__ void set(int *value) { *value = 1; }
int main(int count, char **words) {
  int *value = counted(N, 0), *bystander = counted(N, 0);
#ifdef MODULE
  CUmodule module;
  if (count > 1) cuModuleLoad(&module, words[1]);
#endif
  *bystander = 5;
  void *arguments[] = {&value};
  cudaLaunchKernel((void *)set, 1, 1, arguments);
  return adsmSync() || *value != 1;
}
END
  echo 'int cuModuleLoad(void) { return 1; }' >module.c
  build_with_device main.cu
  runs_with 0
  (($(counter bytes_to_device) == 0))
  build_with_device -DMODULE main.cu module.c
  runs_with 0
  (($(counter bytes_to_device) > 0))

  # A file that an earlier release translated does not list its kernels.
  printf '#include <adsm/unit.h>\nADSM_UNIT("")\n' >earlier.c
  cc -I"$BUILD/include" -c earlier.c
  build_with_device main.cu earlier.o
  runs_with 0
  (($(counter bytes_to_device) > 0))
}

@test "atomic updates from both sides of a kernel that polls are refused" {
  cat >main.cu <<'END'
#include "device.h"
__global__ void take(int *tickets) { while (atomicAdd_system(tickets, 0) == 0) continue; }
int main() {
  int *tickets = counted(N, 0);
  take<<<1, 1>>>(tickets);
  __atomic_fetch_add(tickets, 1, __ATOMIC_RELAXED);
  return adsmSync();
}
END
  build_with_device main.cu
  run -1 timeout 60 ./program
  contains "$output" 'main.cu:6: the host updates an object atomically, and so does the running kernel at main.cu:5'
}

@test "work on other blocks of an object, and on other objects, is not waited for" {
  cat >main.cu <<'END'
#include "device.h"
#include <thread>
#include <unistd.h>
// It takes the place of a long kernel, and is none that polls: nothing here may be mapped.
static int pipe_ends[2];
static void block(void *) { char byte; EXPECT(read(pipe_ends[0], &byte, 1), 1); }
__global__ void set(int *value) { *value = 1; }
int main() {
  int *busy = counted(4 * BLOCK_INTS, 0), *idle = counted(N, 7), *pinned;
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaMallocHost(&pinned, sizeof *pinned);
  EXPECT(pipe(pipe_ends), 0);
  unseen_callback(stream, block);
  cudaMemsetAsync(busy, 1, sizeof(int), stream);
  // This call waits for the stream, and must not keep the others out meanwhile.
  std::thread blocked([&] { cudaMemcpyAsync(pinned, busy, sizeof(int), cudaMemcpyDefault, stream), cudaStreamSynchronize(stream); });
  std::thread reader([&] { EXPECT(busy[0], 0x01010101); });
  usleep(50000);
  EXPECT(idle[1], 8);
  EXPECT(busy[3 * BLOCK_INTS], 3 * BLOCK_INTS);
  EXPECT(write(pipe_ends[1], "", 1), 1);
  blocked.join();
  reader.join();
}
END
  mkdir system
  cat >system/unseen.h <<'END'
#include <cuda_runtime_api.h>
extern "C" cudaError_t unhooked(cudaStream_t, cudaHostFn_t, void *) __asm__("cudaLaunchHostFunc");
static inline void unseen_callback(cudaStream_t stream, cudaHostFn_t function) { unhooked(stream, function, 0); }
END
  sed -i '1i #include <unseen.h>' main.cu
  echo 'unseen_callback (...none)' >unseen.models
  build_with_device -isystem system --adsm-models=unseen.models main.cu
  ADSM_STATS=stats.json timeout 60 ./program
  (($(counter mapped_objects) == 0))
}

# On one core, nothing but the program's own threads can move what is read ahead.
@test "a callback's thread is not left to finish a transfer" {
  cat >main.cu <<'END'
#include <unistd.h>
#include <atomic>
#include "device.h"
static std::atomic<int> stage;
static void count(void *cell) {
  for (stage = 1; stage != 2;) usleep(100);
  ++*(int *)cell;
  stage = 3;
}
int main() {
  int *cell = counted(1, 5), *large = counted(1 << 22, 0);
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaLaunchHostFunc(stream, count, cell);
  while (stage != 1) usleep(100);
  for (volatile int at = 0; at < 1 << 16; at = at + (1 << 14)) EXPECT(large[at], at);
  for (stage = 2; stage != 3;) usleep(100);
  EXPECT(*cell, 6);
}
END
  build_with_device main.cu
  run -0 timeout 20 taskset -c "$(sed -n 's/^Cpus_allowed_list:\s*\([0-9]*\).*/\1/p' /proc/self/status)" ./program
}
