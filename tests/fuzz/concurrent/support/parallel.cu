// The CUDA objects behind parallel.h, made afresh for each program.
#include "world.h"

cudaStream_t blocking[2], non_blocking[3];
cudaEvent_t events[NUMBERS];
int *device_word;
static int *flags; // pinned

void open_parallel(unsigned seed) {
  for (cudaStream_t &stream : blocking) OK(cudaStreamCreate(&stream));
  for (cudaStream_t &stream : non_blocking) OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  OK(cudaMalloc(&device_word, sizeof *device_word));
  OK(cudaMallocHost(&flags, NUMBERS * sizeof *flags));
  open_threads(seed);
}

void close_parallel() {
  close_threads();
  for (cudaStream_t stream : blocking) OK(cudaStreamDestroy(stream));
  for (cudaStream_t stream : non_blocking) OK(cudaStreamDestroy(stream));
  for (cudaEvent_t &event : events) {
    if (event) OK(cudaEventDestroy(event));
    event = NULL;
  }
#ifndef WITHOUT_graphs
  for (int thread = 0; thread < MOST_THREADS; thread++) drop_graph(thread);
#endif
  OK(cudaFree(device_word));
  OK(cudaFreeHost(flags));
  OK(cudaGetLastError());
}

byte *allocate(size_t size) {
  byte *bytes;
  OK(cudaMallocManaged(&bytes, size));
  return bytes;
}

byte *allocate_pinned(size_t size) {
  byte *bytes;
  OK(cudaMallocHost(&bytes, size));
  return bytes;
}

void release(void *shared) {
  begin_device_wait();
  OK(cudaFree(shared));
  end_device_wait_or_exclusion();
}

void release_pinned(void *pinned) { OK(cudaFreeHost(pinned)); }

cudaEvent_t new_event(int number) {
  static const unsigned kinds[] = {cudaEventDefault, cudaEventDisableTiming, cudaEventBlockingSync};
  OK(cudaEventCreateWithFlags(&events[number], kinds[number % 3]));
  return events[number];
}

void wait_for_device() {
  begin_device_wait();
  OK(cudaDeviceSynchronize());
  end_device_wait_or_exclusion();
}

// Freeing managed memory waits for the whole device.
void wait_by_freeing() { release(allocate(1)); }

void wait_by_timing(cudaStream_t stream) {
  cudaEvent_t ends[2];
  float milliseconds;
  for (cudaEvent_t &end : ends) {
    OK(cudaEventCreate(&end));
    OK(cudaEventRecord(end, stream));
  }
  WHILE_NOT_READY((nudge(stream), cudaEventElapsedTime(&milliseconds, ends[0], ends[1])));
  for (cudaEvent_t end : ends) OK(cudaEventDestroy(end));
}

static __global__ void raise_flag(int *flag) { *flag = 1; }

void wait_by_flag(cudaStream_t stream, int number) {
  flags[number] = 0;
  raise_flag<<<1, 1, 0, stream>>>(&flags[number]);
  for (bool is_raised = false; !is_raised; nudge(stream))
    is_raised = __atomic_load_n(&flags[number], __ATOMIC_ACQUIRE);
}

void nudge(cudaStream_t stream) {
  const cudaError_t answer = cudaStreamQuery(stream);
  MUST(answer == cudaSuccess || answer == cudaErrorNotReady);
  dawdle();
}

// The stream is gone before its work is done.
void stir_in_a_passing_stream(byte *p, int n, int salt) {
  cudaStream_t stream;
  cudaEvent_t done;
  OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  OK(cudaEventCreate(&done));
  stir<<<2, 4, 0, stream>>>(p, n, salt);
  OK(cudaEventRecord(done, stream));
  OK(cudaStreamDestroy(stream));
  OK(cudaEventSynchronize(done));
  OK(cudaEventDestroy(done));
}
