// What the stages of mixed.cu work on: shared words whose right values are always known.
#ifndef BUFFER_H
#define BUFFER_H

#include <stdio.h>
#include <unistd.h>

enum { GAVE_UP = 3, WRONG_VALUE = 4 };
enum { SMALL = 16 };

[[noreturn]] static void end_with(int status, const char *what, int line) {
  fprintf(stderr, "mixed: %s, at line %d\n", what, line);
  _exit(status);
}

// A call that fails is made again, so what it left behind is tested too. A second failure ends the program.
#define TRY(call)                                                                                            \
  for (int attempt = 0; const cudaError_t error = (cudaGetLastError(), (call)); attempt++)                   \
    if (attempt) end_with(GAVE_UP, cudaGetErrorName(error), __LINE__)

#define LAUNCH(...) TRY((__VA_ARGS__, cudaGetLastError()))
#define EXPECT(condition) ((condition) ? (void)0 : end_with(WRONG_VALUE, "a wrong value", __LINE__))
#define CHECK(buffer) EXPECT(is_right(buffer))

// Only every `stride`th word is used, so that a large buffer costs the emulator little.
struct Words {
  unsigned *at;
  int count, stride;
};

// Word i must hold slope * i + offset.
struct Buffer {
  Words words;
  unsigned slope, offset;

  size_t bytes() const { return sizeof(unsigned) * words.count * words.stride; }
  void count_step() { slope *= 3, offset = offset * 3 + 1; }
};

static __host__ __device__ void step_words(Words words) {
  for (int i = 0; i < words.count; i++) words.at[i * words.stride] = words.at[i * words.stride] * 3 + 1;
}

static __global__ void step_closed(Words words) { step_words(words); }
static __global__ void step_open(const Words *words) { step_words(*words); }

static Buffer filled(Words words) {
  for (int i = 0; i < words.count; i++) words.at[i * words.stride] = 5 * i + 2;
  return {words, 5, 2};
}

static Buffer allocate(int count, int stride = 1) {
  unsigned *at;
  TRY(cudaMallocManaged(&at, sizeof *at * count * stride));
  EXPECT(at[0] == 0 && at[count * stride - 1] == 0);
  return filled({at, count, stride});
}

static bool is_right(const Buffer &buffer) {
  const Words words = buffer.words;
  for (int i = 0; i < words.count; i++)
    if (words.at[i * words.stride] != buffer.slope * i + buffer.offset) return false;
  return true;
}

static void step_on_host(Buffer &buffer) {
  step_words(buffer.words);
  buffer.count_step();
}

static void step_on_device(Buffer &buffer, cudaStream_t stream) {
  LAUNCH(step_closed<<<1, 1, 0, stream>>>(buffer.words));
  buffer.count_step();
}

static void finish(Buffer &buffer, cudaStream_t stream) {
  TRY(cudaStreamSynchronize(stream));
  CHECK(buffer);
  TRY(cudaFree(buffer.words.at));
}

#endif
