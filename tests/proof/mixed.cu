// A little of everything that the runtime does, with every value checked.
// `mixed` goes through the stages, resets the device, and goes on. `mixed N` has N threads go through them
// at once.
#include <adsm.h>
#include <stdlib.h>

#include <list>
#include <thread>
#include <vector>

#include "callbacks.h"
#include "graphs.h"

extern "C" void step_untranslated(unsigned *words, int count);

// Large enough for the runtime's worker threads, and for reading ahead.
enum { LARGE = 160, LARGE_STRIDE = 4096 };

static void use_two_streams(cudaStream_t stream) {
  Buffer small = allocate(SMALL), large = allocate(LARGE, LARGE_STRIDE);
  cudaEvent_t stepped;
  TRY(cudaEventCreate(&stepped));
  step_on_device(large, cudaStreamPerThread);
  step_on_device(small, cudaStreamPerThread);
  TRY(cudaEventRecord(stepped, cudaStreamPerThread));
  TRY(cudaStreamWaitEvent(stream, stepped));
  step_on_device(small, stream);
  TRY(cudaEventSynchronize(stepped));
  finish(large, stream);
  finish(small, stream);
  TRY(cudaEventDestroy(stepped));
}

static void launch_in_other_ways(cudaStream_t stream) {
  Buffer buffer = allocate(SMALL);
  Words *shared;
  TRY(cudaMallocManaged(&shared, sizeof *shared));
  *shared = buffer.words;
  LAUNCH(step_open<<<1, 1, 0, stream>>>(shared));
  buffer.count_step();
  TRY(cudaStreamSynchronize(stream));
  step_on_host(buffer);
  void *arguments[] = {&buffer.words};
  TRY(cudaLaunchKernel((const void *)step_closed, 1, 1, arguments, 0, stream));
  buffer.count_step();
  const cudaLaunchConfig_t config = {1, 1, 0, stream};
  arguments[0] = &shared;
  TRY(cudaLaunchKernelExC(&config, (const void *)step_open, arguments));
  buffer.count_step();
  finish(buffer, stream);
  TRY(cudaFree(shared));
}

static void copy_and_fill(cudaStream_t stream) {
  Buffer from = allocate(SMALL), to = allocate(SMALL);
  unsigned own[SMALL];
  step_on_device(from, stream);
  TRY(cudaMemcpyAsync(to.words.at, from.words.at, from.bytes(), cudaMemcpyDefault, stream));
  to = {to.words, from.slope, from.offset};
  TRY(cudaStreamSynchronize(stream));
  step_on_host(to);
  TRY(cudaMemcpy(own, to.words.at, sizeof own, cudaMemcpyDefault));
  CHECK((Buffer{{own, SMALL, 1}, to.slope, to.offset}));
  TRY(cudaMemsetAsync(to.words.at, 1, to.bytes(), stream));
  to = {to.words, 0, 0x01010101};
  finish(to, stream);
  finish(from, stream);
}

// The host's neighbour of a kernel's words is in use from before the launch until after it.
static void launch_beside_a_reader(cudaStream_t stream) {
  Buffer whole = allocate(2 * SMALL), half = filled({whole.words.at, SMALL, 1});
  unsigned *const last = whole.words.at + 2 * SMALL - 1;
  const unsigned sent = 77;
  int ends[2];
  EXPECT(pipe(ends) == 0);
  std::thread reader([=] { EXPECT(read(ends[0], last, sizeof *last) == sizeof *last); });
  usleep(1000);
  step_on_device(half, stream);
  EXPECT(write(ends[1], &sent, sizeof sent) == sizeof sent);
  reader.join();
  close(ends[0]), close(ends[1]);
  TRY(cudaStreamSynchronize(stream));
  EXPECT(*last == sent);
  finish(half, stream);
}

static void use_containers(cudaStream_t stream) {
  std::vector<unsigned, adsm::allocator<unsigned>> vector(SMALL);
  std::list<unsigned, adsm::allocator<unsigned>> list(1);
  Buffer array = filled({vector.data(), SMALL, 1}), node = filled({&list.front(), 1, 1});
  step_on_device(array, stream);
  step_on_device(node, stream);
  TRY(cudaStreamSynchronize(stream));
  vector.resize(2 * SMALL);
  array.words.at = vector.data();
  CHECK(array);
  CHECK(node);
}

static void cross_until_pinned(cudaStream_t stream) {
  Buffer buffer = allocate(LARGE, LARGE_STRIDE);
  for (int round = 0; round < 10; round++) {
    step_on_device(buffer, stream);
    TRY(cudaStreamSynchronize(stream));
    step_on_host(buffer);
  }
  step_on_device(buffer, stream);
  finish(buffer, stream);
}

static void escape(cudaStream_t stream) {
  // A size of its own keeps the other stages' objects out of the chunk that gets mapped.
  Buffer buffer = allocate(1000);
  step_on_device(buffer, stream);
  TRY(cudaStreamSynchronize(stream));
  step_untranslated(buffer.words.at, buffer.words.count);
  buffer.count_step();
  step_on_device(buffer, stream);
  finish(buffer, stream);
}

typedef void Stage(cudaStream_t stream);

static void go_through(std::initializer_list<Stage *> stages) try {
  cudaStream_t stream;
  TRY(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  for (Stage *stage : stages) stage(stream);
  TRY(cudaStreamDestroy(stream));
} catch (const std::bad_alloc &) {
  end_with(GAVE_UP, "bad_alloc", __LINE__);
}

static void go_through_the_unmapped() {
  go_through({use_two_streams, launch_in_other_ways, copy_and_fill, launch_beside_a_reader, use_containers,
              replay_a_built_graph});
}

// CUDA does not let one thread free while another captures or resets, so a crowd does neither.
static void go_alone() {
  go_through_the_unmapped();
  go_through({replay_a_captured_graph, cross_until_pinned});
  go_through({escape});
  allocate(SMALL); // for the reset to free
  TRY(cudaDeviceReset());
  go_through({launch_in_other_ways, call_back, replay_a_host_node, trade_with_a_polling_kernel});
}

static void go_in_a_crowd() {
  for (int round = 0; round < 3; round++) {
    go_through_the_unmapped();
    go_through({escape});
  }
  go_through({call_back, replay_a_host_node});
}

int main(int argc, char **argv) {
  std::vector<std::thread> crowd;
  for (int count = argc > 1 ? atoi(argv[1]) : 0; count > 0; count--) crowd.emplace_back(go_in_a_crowd);
  for (std::thread &thread : crowd) thread.join();
  if (crowd.empty()) go_alone();
  puts("all right");
}
