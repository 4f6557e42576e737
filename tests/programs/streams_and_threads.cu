// The host waits for the work that writes what it reads, and threads lose no store to each other's launches.
// stats: mapped_objects=0
// flags: -Xcompiler -fopenmp
#include <pthread.h>
#include <unistd.h>

#include <thread>

#include "device.h"

static __global__ void increment(int *p, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) p[i]++;
}

static void several_streams() {
  enum { STREAMS = 3 };
  cudaStream_t streams[STREAMS];
  int *p = counted(N, 0);
  for (int i = 0; i < N; i++) p[i] = 10;
  for (int s = 0; s < STREAMS; s++) {
    EXPECT(cudaStreamCreateWithFlags(&streams[s], cudaStreamNonBlocking), cudaSuccess);
    increment<<<1, 32, 0, streams[s]>>>(p + 100 * s, 100);
  }
  // Only one stream is waited for, but the block must come back with every stream's stores.
  EXPECT(cudaStreamSynchronize(streams[0]), cudaSuccess);
  p[0] += 1;
  EXPECT(adsmSync(), cudaSuccess);
  add_on_device(p, N, 0);
  EXPECT(p[0] + p[100] + p[200] + p[300], 12 + 11 + 11 + 10);
}

enum { ROUNDS = 300 };
static int *both;

static void *store_beside_launches(void *) {
  for (int round = 0; round < ROUNDS; round++) {
    for (int i = 0; i < 100; i++) both[i]++;
    both[100 + round % 2]++;
  }
  return NULL;
}

static void one_block_from_both_sides() {
  pthread_t thread;
  both = counted(N, 0);
  EXPECT(pthread_create(&thread, NULL, store_beside_launches, NULL), 0);
  for (int round = 0; round < ROUNDS; round++) add_on_device(both + 200, 100, 1);
  EXPECT(pthread_join(thread, NULL), 0);
  EXPECT(device_value(both + 99) + both[100] + both[299], 99 + ROUNDS + 100 + ROUNDS / 2 + 299 + ROUNDS);
}

static int channel[2];

static void *read_from_channel(void *) {
  EXPECT(read(channel[0], both, sizeof(int)), sizeof(int));
  return NULL;
}

// The reader holds its block until this thread writes, which it does only after the launch.
static void launch_beside_a_blocked_call() {
  pthread_t thread;
  const int sent = 77;
  both = counted(N, 0);
  EXPECT(pipe(channel), 0);
  EXPECT(pthread_create(&thread, NULL, read_from_channel, NULL), 0);
  usleep(50000);
  add_on_device(both + 1, 1, 5);
  EXPECT(write(channel[1], &sent, sizeof sent), sizeof sent);
  EXPECT(pthread_join(thread, NULL), 0);
  EXPECT(device_value(both) + device_value(both + 1) + both[1], 77 + 6 + 6);
}

static void parallel_loops() {
  int *p = counted(N, 0);
  long long sum = 0;
#pragma omp parallel for num_threads(3)
  for (int i = 0; i < N; i++) p[i] *= 2;
  add_on_device(p, N, 1);
#pragma omp parallel for num_threads(3) collapse(2) reduction(+ : sum)
  for (int row = 0; row < 200; row++)
    for (int column = 0; column < 250; column++) sum += p[(row * 250 + column) * 7 % N];
  EXPECT(sum, (long long)N * N);
}

static void thread_with_a_reference() {
  int result = 0;
  std::thread([](const int *p, int &out) { out = p[1]; }, counted(N, 5), std::ref(result)).join();
  EXPECT(result, 6);
}

int main() {
  thread_with_a_reference();
  several_streams();
  one_block_from_both_sides();
  launch_beside_a_blocked_call();
  parallel_loops();
  puts("ok");
}
