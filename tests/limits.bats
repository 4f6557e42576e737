#!/usr/bin/env bats
# A full card, a second GPU, and fork.
load common

build() { adsmcc g++ -deviceemu -I"$ROOT/tests/programs" "$@" "$BUILD/emu/device.o" -o program; }

@test "what does not fit is mapped, with one notice, and freeing makes room again" {
  cat >main.cpp <<'END'
#include "device.h"
enum { COUNT = 1 << 20 };
int main() {
  int *arrays[6];
  for (int i = 0; i < 6; i++) arrays[i] = counted(COUNT, i);
  for (int i = 0; i < 6; i++) {
    arrays[i][COUNT - 1]++;
    add_on_device(arrays[i], COUNT, 1);
    EXPECT(arrays[i][COUNT - 1], COUNT + i + 1);
  }
  for (int *array : arrays) EXPECT(adsmFree(array), cudaSuccess);
  EXPECT(counted(2 * COUNT, 3)[0], 3);
}
END
  build main.cpp
  ADSM_DEVICE_LIMIT=8M runs_with 4
  [[ $(wc -l <errors) == 1 && $(counter bytes_to_device) == $((2 << 16)) ]]
  contains "$(<errors)" 'device memory is short'
  ADSM_DEVICE_LIMIT=0 runs_with 7
}

@test "shared memory makes way for the program's own allocation, but not for a hopeless one" {
  cat >main.cpp <<'END'
#include "device.h"
int main() {
  void *own;
  int *first = counted(1 << 20, 5), *second = counted(1 << 20, 7), *third = counted(1 << 20, 9);
  EXPECT(cudaMalloc(&own, 1UL << 40), cudaErrorMemoryAllocation);
  EXPECT(cudaGetLastError(), cudaErrorMemoryAllocation);
  EXPECT(cudaMalloc(&own, 1 << 20), cudaSuccess);
  EXPECT(cudaGetLastError(), cudaSuccess);
  add_on_device(first, 1, 1);
  EXPECT(first[0] + second[0] + third[0], 22);
}
END
  # The emulator does not count shared memory against its capacity, so this card is full for two more calls.
  gcc -x c -c - -o full.o <<'END'
int __real_cudaMalloc(void **, unsigned long), calls;
int __wrap_cudaMalloc(void **at, unsigned long size) {
  return __real_cudaMalloc(at, ++calls <= 3 ? 1UL << 40 : size);
}
END
  build main.cpp full.o -Wl,--wrap=cudaMalloc
  runs_with 2
  contains "$(<errors)" "the program's own allocation"
}

@test "a second GPU sees shared memory, and each reset frees only its own" {
  cat >main.cpp <<'END'
#include "device.h"
int main(int argc, char **) {
  cudaSetDevice(1);
  int *away = counted(N, 5), *spare = counted(1 << 20, 0), *other;
  away[1] = 9;
  if (argc == 1) return device_value(away + 1) != 9;
  cudaSetDevice(0);
  add_on_device(away, N, 1);
  EXPECT(away[0] + away[1], 16);
  other = counted(N, 7);

  cudaMemsetAsync(spare, 0, 4 << 20);
  cudaSetDevice(1);
  EXPECT(cudaFree(spare), cudaSuccess);
  cudaSetDevice(0);
  EXPECT(adsmSync(), cudaSuccess);

  cudaSetDevice(1);
  add_on_device(other, N, 1);
  cudaDeviceReset();
  cudaSetDevice(0);
  EXPECT(device_value(other), 8);
  EXPECT(cudaFree(other), cudaSuccess);
  EXPECT(cudaFree(away), cudaErrorInvalidValue);
  EXPECT(counted(N, 3)[0], 3);
}
END
  build main.cpp
  export ADSMEMU_DEVICES=2
  runs_with 0
  ADSM_STATS=stats.json run -0 ./program both
  [[ ${#lines[@]} == 1 && $(counter mapped_objects) == 4 ]]
  contains "$output" 'the program uses more than one GPU'
}

@test "the child of a fork may exec or exit, whatever other threads are doing" {
  cat >main.cpp <<'END'
#include <sys/wait.h>
#include <unistd.h>
#include <atomic>
#include <thread>
#include <vector>
#include "device.h"
static int *stale;
static std::vector<int, adsm::allocator<int>> numbers(N);
static std::atomic<bool> is_over;

static void child(int kind, char **words) {
  alarm(20);
  if (kind == 0) exit(3);
  if (kind == 1) execvp(words[0], words + 0);
  void *more = nullptr;
  if (kind == 2) _exit(adsmMalloc(&more, 4) == cudaErrorInitializationError ? 3 : 9);
  _exit(stale[0] - 2);
}

static int status_of(int kind) {
  const char *words[] = {"sh", "-c", "exit 3", nullptr};
  int status = 0;
  if (!fork()) child(kind, (char **)words);
  wait(&status);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

int main() {
  stale = counted(N, 5);
  atexit([] { EXPECT(cudaFree(stale), cudaSuccess); });
  add_on_device(numbers.data(), N, 1);
  std::thread busy([] {
    for (int *own = counted(1 << 20, 0); !is_over; add_on_device(own, 1, 1))
      for (int i = 0; i < 1 << 20; i += BLOCK_INTS) own[i]++;
  });
  for (int round = 0; round < 30; round++) EXPECT(status_of(round % 3), 3);
  EXPECT(access("stats.json", F_OK), -1);
  EXPECT(status_of(3), 1);
  is_over = true;
  busy.join();
  EXPECT(stale[1] + numbers[1], 7);
}
END
  build main.cpp
  runs_with 0
  [[ $(<errors) == 'adsm: error: the child of a fork uses shared memory that is on the GPU; read it '* ]]
}
