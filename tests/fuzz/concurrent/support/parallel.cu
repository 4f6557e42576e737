// The CUDA objects behind parallel.h, made afresh for each program.
#include "world.h"

cudaStream_t blocking[2], non_blocking[3];
cudaEvent_t events[NUMBERS];
int *device_word;
#ifndef WITHOUT_graphs
Graph graphs[MOST_THREADS];
#endif

void open_parallel(unsigned seed) {
  for (cudaStream_t &stream : blocking) OK(cudaStreamCreate(&stream));
  for (cudaStream_t &stream : non_blocking) OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  OK(cudaMalloc(&device_word, sizeof *device_word));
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
  OK(cudaEventCreateWithFlags(&events[number], number % 2 ? cudaEventDisableTiming : cudaEventDefault));
  return events[number];
}

void wait_for_device() {
  begin_device_wait();
  OK(cudaDeviceSynchronize());
  end_device_wait_or_exclusion();
}

// Freeing managed memory waits for the whole device.
void wait_by_freeing() { release(allocate(1)); }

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
