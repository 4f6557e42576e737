// No pair here may merge. Each comment that starts with "stays" is on the line of a report, and gives its
// cause.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <thread>
#include <vector>

#define UP cudaMemcpyHostToDevice
#define DOWN cudaMemcpyDeviceToHost
const int N = 64, BYTES = N * sizeof(int);

__global__ void twice(int *data) { data[threadIdx.x] *= 2; }
__global__ void look(const int *data) { printf("%d\n", data[0]); }
__global__ void cheat(const int *data) { const_cast<int *>(data)[0] = 1; }
__global__ void only_on_device(int *data) {
#ifdef __CUDA_ARCH__
  data[0] = 1;
#endif
}
__global__ void count(int *total) { atomicAdd(total, 1); }
__device__ int *stashed;
__global__ void stash(int *data) { stashed = data; } // stays: code that is not followed has it

#define PAIR(bytes)                                                                                          \
  int *h = (int *)malloc(bytes), *d;                                                                         \
  cudaMalloc(&d, bytes)

void original_is_read() {
  int *h = (int *)calloc(N, sizeof(int)), *d;
  cudaMalloc(&d, BYTES);
  cudaMemcpy(d, h, BYTES, UP);
  twice<<<1, N>>>(d);
  printf("%d\n", h[0]); // stays: the host needs its own values
}

void const_is_cast_away() {
  int *h = (int *)calloc(N, sizeof(int)), *d;
  cudaMalloc(&d, BYTES);
  cudaMemcpy(d, h, BYTES, UP);
  cheat<<<1, 1>>>(d);
  printf("%d\n", h[0]); // stays: the host needs its own values
}

void store_is_for_the_device_alone() {
  int *h = (int *)calloc(N, sizeof(int)), *d;
  cudaMalloc(&d, BYTES);
  cudaMemcpy(d, h, BYTES, UP);
  only_on_device<<<1, 1>>>(d);
  printf("%d\n", h[0]); // stays: the host needs its own values
}

void download_is_skipped_by_a_throw(bool fails) {
  int *h = (int *)calloc(N, sizeof(int)), *d;
  cudaMalloc(&d, BYTES);
  cudaMemcpy(d, h, BYTES, UP);
  try {
    twice<<<1, N>>>(d);
    if (fails) throw 1;
    cudaMemcpy(h, d, BYTES, DOWN);
  } catch (int) {
  }
  printf("%d\n", h[0]); // stays: the host needs its own values
}

struct Reporter {
  const int *values;
  ~Reporter() { printf("%d\n", values[0]); } // stays: the host needs its own values
};

void destructor_reads() {
  int *h = (int *)calloc(N, sizeof(int)), *d;
  Reporter reporter = {h};
  cudaMalloc(&d, BYTES);
  cudaMemcpy(d, h, BYTES, UP);
  twice<<<1, N>>>(d);
}

void refilled_ahead_of_the_kernel() {
  int *h = (int *)calloc(N, sizeof(int)), *d;
  cudaMalloc(&d, BYTES);
  cudaMemcpy(d, h, BYTES, UP);
  h[0] = 1;
  look<<<1, 1>>>(d); // stays: the device needs its own values
}

void refilled_behind_the_kernel() {
  int *h = (int *)calloc(N, sizeof(int)), *d;
  cudaMalloc(&d, BYTES);
  cudaMemcpy(d, h, BYTES, UP);
  look<<<1, 1>>>(d);
  h[0] = 1; // stays: the device needs its own values
}

void refilled_behind_another_wait(cudaStream_t busy, cudaStream_t idle) {
  int *h = (int *)calloc(N, sizeof(int)), *d;
  cudaMalloc(&d, BYTES);
  cudaMemcpy(d, h, BYTES, UP);
  look<<<1, 1, 0, busy>>>(d);
  cudaStreamSynchronize(idle);
  h[0] = 1; // stays: the device needs its own values
}

void fresh_memory_is_taken_for_zero() {
  int *h = (int *)malloc(BYTES), *d;
  h[0] = -1;
  cudaMalloc(&d, BYTES);
  count<<<1, N>>>(d); // stays: the device needs its own values
  cudaMemcpy(h, d, BYTES, DOWN);
}

void size_changes(int n) {
  int *h = (int *)calloc(n, sizeof(int)), *d;
  cudaMalloc(&d, n * sizeof(int));
  if (n > 8) n /= 2;
  cudaMemcpy(d, h, n * sizeof(int), UP); // stays: a copy may be partial
}

void size_changes_each_round(int n) {
  for (int round = 0; round < 2; round++) {
    const size_t bytes = n * sizeof(int);
    if (rand() % 2) n = rand() % 8;
    int *h = (int *)malloc(bytes), *d;
    cudaMalloc(&d, n * sizeof(int)); // stays: a copy may be partial
    cudaMemcpy(h, d, bytes, DOWN);
    free(h);
    cudaFree(d);
  }
}

void size_is_scanned(const char *text) {
  int n = N;
  int *h = (int *)calloc(n, sizeof(int)), *d;
  cudaMalloc(&d, n * sizeof(int));
  sscanf(text, "%d", &n);
  cudaMemcpy(d, h, n * sizeof(int), UP); // stays: a copy may be partial
}

void host_is_an_array() {
  int h[N] = {}, *d;
  cudaMalloc(&d, BYTES);
  cudaMemcpy(d, h, BYTES, UP); // stays: the host's side is not an allocation
}

void host_is_reallocated() {
  int *h = (int *)calloc(N, sizeof(int)), *d;
  cudaMalloc(&d, BYTES);
  cudaMemcpy(d, h, BYTES, UP);
  free(realloc(h, 2 * BYTES)); // stays: code that is not followed has it
}

void thread_has_it() {
  int *h = (int *)calloc(N, sizeof(int)), *d;
  cudaMalloc(&d, BYTES);
  cudaMemcpy(d, h, BYTES, UP);
  std::thread([=] { h[0] = 1; }).join(); // stays: code that is not followed has it
}

void lambda_reads() {
  int *h = (int *)calloc(N, sizeof(int)), *d;
  const auto show = [&] { printf("%d\n", h[0]); }; // stays: the host needs its own values
  cudaMalloc(&d, BYTES);
  cudaMemcpy(d, h, BYTES, UP);
  twice<<<1, N>>>(d);
  show();
}

void library_has_the_lambda() {
  int *h = (int *)calloc(N, sizeof(int)), *d;
  const std::function<void()> fill = [&] { h[0] = 1; }; // stays: code that is not followed has it
  cudaMalloc(&d, BYTES);
  cudaMemcpy(d, h, BYTES, UP);
  fill();
}

void length_is_known_late(int n) {
  int *d;
  cudaMalloc(&d, n * sizeof(int));
  cudaMemset(d, 1, n * sizeof(int)); // stays: the text cannot be edited
  const int length = n;
  std::vector<int> h(length);
  cudaMemcpy(h.data(), d, n * sizeof(int), DOWN);
}

struct Filler {
  virtual void fill(int *values) { values[0] = 1; }
};

void virtual_method_has_it(Filler *filler) {
  int *h = (int *)calloc(N, sizeof(int)), *d;
  cudaMalloc(&d, BYTES);
  cudaMemcpy(d, h, BYTES, UP);
  filler->fill(h); // stays: code that is not followed has it
}

void integer_has_it() {
  int *h = (int *)calloc(N, sizeof(int)), *d;
  const size_t address = (size_t)h; // stays: code that is not followed has it
  cudaMalloc(&d, BYTES);
  cudaMemcpy(d, h, BYTES, UP);
  *(int *)address = 1;
}

void kernel_keeps_it() {
  int *h = (int *)calloc(N, sizeof(int)), *d;
  cudaMalloc(&d, BYTES);
  cudaMemcpy(d, h, BYTES, UP);
  stash<<<1, 1>>>(d);
}

int *read_at_exit;
void report_at_exit() { printf("%d\n", read_at_exit[0]); } // stays: code that is not followed has it

void handler_has_it() {
  int *h = read_at_exit = (int *)calloc(N, sizeof(int)), *d;
  atexit(report_at_exit);
  cudaMalloc(&d, BYTES);
  cudaMemcpy(d, h, BYTES, UP);
}

void other_flags_use_it() {
  int *h = (int *)calloc(N, sizeof(int)), *d; // stays: code that is not followed has it
  cudaMalloc(&d, BYTES);
  cudaMemcpy(d, h, BYTES, UP);
#ifdef VERBOSE
  h[0] = 1;
#endif
}

void pointers_are_compared() {
  int *h = (int *)calloc(N, sizeof(int)), *d;
  cudaMalloc(&d, BYTES);
  cudaMemcpy(d, h, BYTES, UP);
  printf("%d\n", h == d); // stays: a pointer has several targets
}

void it_holds_pointers() {
  static int target;
  int **h = (int **)malloc(sizeof(int *)), **d;
  h[0] = &target;
  cudaMalloc(&d, sizeof(int *));
  cudaMemcpy(d, h, sizeof(int *), UP); // stays: it holds pointers
}

void device_is_reset() {
  int *h = (int *)malloc(BYTES), *d;
  cudaMalloc(&d, BYTES);
  cudaMemcpy(h, d, BYTES, DOWN);
  cudaDeviceReset();
  printf("%d\n", h[0]); // stays: the lifetimes do not fit
}

void each_round_has_a_buffer() {
  int *h = (int *)calloc(N, sizeof(int));
  for (int round = 0; round < 2; round++) {
    int *d;
    cudaMalloc(&d, BYTES); // stays: the lifetimes do not fit
    cudaMemcpy(d, h, BYTES, UP);
  }
}

int *zeroes() { return (int *)calloc(N, sizeof(int)); } // stays: its code serves other buffers too

void allocator_is_shared() {
  int *h = zeroes(), *reference = zeroes(), *d;
  cudaMalloc(&d, BYTES);
  cudaMemcpy(d, h, BYTES, UP);
  free(reference);
}

void macro_allocates() {
  PAIR(BYTES); // stays: the text cannot be edited
  cudaMemcpy(h, d, BYTES, DOWN);
}

typedef std::vector<int> Values;

void vector_has_a_typedef() {
  Values h(N); // stays: the text cannot be edited
  int *d;
  cudaMalloc(&d, BYTES);
  cudaMemcpy(d, h.data(), BYTES, UP);
}

void vector_grows() {
  std::vector<int> h(N);
  int *d;
  cudaMalloc(&d, BYTES);
  cudaMemcpy(d, h.data(), BYTES, UP);
  h.push_back(1); // stays: code that is not followed has it
}

int main(int argc, char **argv) {
  original_is_read();
  const_is_cast_away();
  store_is_for_the_device_alone();
  download_is_skipped_by_a_throw(argc > 1);
  destructor_reads();
  refilled_ahead_of_the_kernel();
  refilled_behind_the_kernel();
  refilled_behind_another_wait(0, 0);
  fresh_memory_is_taken_for_zero();
  size_changes(argc);
  size_changes_each_round(argc);
  size_is_scanned(argv[0]);
  host_is_an_array();
  host_is_reallocated();
  thread_has_it();
  lambda_reads();
  library_has_the_lambda();
  length_is_known_late(argc);
  virtual_method_has_it(new Filler);
  integer_has_it();
  kernel_keeps_it();
  handler_has_it();
  other_flags_use_it();
  pointers_are_compared();
  it_holds_pointers();
  device_is_reset();
  each_round_has_a_buffer();
  allocator_is_shared();
  macro_allocates();
  vector_has_a_typedef();
  vector_grows();
}
