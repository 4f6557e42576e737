// The oracle's stand-ins for CUDA and for parallel.h.
#ifndef SERIAL_H
#define SERIAL_H

#define __global__
#define __device__
#define THREAD 0
#define THREADS 1
#define LAUNCH(kernel) kernel

typedef int cudaStream_t, cudaError_t;
enum { cudaMemcpyDefault };
#define cudaStreamSynchronize(stream) 0
#define cudaMemcpy(to, from, size, kind) (memcpy(to, from, size), 0)
#define cudaMemcpyAsync(to, from, size, kind, stream) (memcpy(to, from, size), 0)
#define cudaMemset(to, value, size) (memset(to, value, size), 0)
#define cudaMemsetAsync(to, value, size, stream) (memset(to, value, size), 0)
#define cudaLaunchHostFunc(stream, function, argument) ((function)(argument), 0)
#define cudaStreamAddCallback(stream, function, argument, flags) ((function)(0, 0, argument), 0)

#define launch_by_call(stream, kernel, ...) kernel(__VA_ARGS__)
#define launch_cooperatively launch_by_call
#define launch_by_config launch_by_call
#define stir_in_a_passing_stream stir
#define allocate(size) ((byte *)malloc(size))
#define allocate_pinned allocate
#define release free
#define release_pinned free

static inline int cudaMemcpy2DAsync(byte *to, int to_pitch, const byte *from, int from_pitch, int width,
                                    int height, int, cudaStream_t) {
  for (int row = 0; row < height; row++) memcpy(to + row * to_pitch, from + row * from_pitch, width);
  return 0;
}

static inline int cudaMemset2DAsync(byte *to, int pitch, int value, int width, int height, cudaStream_t) {
  for (int row = 0; row < height; row++) memset(to + row * pitch, value, width);
  return 0;
}

static inline void dawdle() {}
static inline void make_barrier(int, int) {}
static inline void wait_for_device() {}
static inline void open_parallel(unsigned) {}
static inline void close_parallel() {}

#endif
