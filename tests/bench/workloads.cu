// Three workloads, each built in three forms from this one file, so that kernels and host loops are the
// same. Prints the milliseconds from the first allocation to the last check, and the result.
//
//   -DONE_POINTER   adsmMalloc, built by adsmcc
//   -DORDINARY      malloc and cudaMemcpy, built by nvcc
//   -DTUNED         pinned memory and queued copies, built by nvcc
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifdef ONE_POINTER
#include <adsm.h>
#endif

enum { THREADS = 256, ROUND_TRIPS = 20, PEEKS = 500 };

struct array {
  unsigned *host, *device;
};

static void must(cudaError_t error) {
  if (!error) return;
  fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(error));
  exit(1);
}

static struct array allocate(size_t n) {
  struct array array;
#if defined(ONE_POINTER)
  must(adsmMalloc(&array.host, n * sizeof(unsigned)));
  array.device = array.host;
#elif defined(TUNED)
  must(cudaMallocHost(&array.host, n * sizeof(unsigned)));
  must(cudaMalloc(&array.device, n * sizeof(unsigned)));
#else
  array.host = (unsigned *)malloc(n * sizeof(unsigned));
  must(array.host ? cudaMalloc(&array.device, n * sizeof(unsigned)) : cudaErrorMemoryAllocation);
#endif
  return array;
}

static void send(struct array array, size_t n) {
#if defined(ONE_POINTER)
  (void)array, (void)n;
#elif defined(TUNED)
  must(cudaMemcpyAsync(array.device, array.host, n * sizeof(unsigned), cudaMemcpyHostToDevice));
#else
  must(cudaMemcpy(array.device, array.host, n * sizeof(unsigned), cudaMemcpyHostToDevice));
#endif
}

// Waits for the kernels, and makes elements `first` to `first + n` readable.
static void receive(struct array array, size_t first, size_t n) {
#if defined(ONE_POINTER)
  (void)array, (void)first, (void)n;
  must(cudaDeviceSynchronize());
#else
  must(cudaMemcpy(array.host + first, array.device + first, n * sizeof(unsigned), cudaMemcpyDeviceToHost));
#endif
}

__global__ void add(unsigned *c, const unsigned *a, const unsigned *b) {
  const size_t i = (size_t)blockIdx.x * THREADS + threadIdx.x;
  c[i] = a[i] + b[i];
}

__global__ void scramble(unsigned *a) {
  const size_t i = (size_t)blockIdx.x * THREADS + threadIdx.x;
  a[i] = 3 * a[i] + 1;
}

static void fill(unsigned *a, size_t n, unsigned seed) {
  for (size_t i = 0; i < n; i++) a[i] = (unsigned)i ^ seed;
}

static void update(unsigned *a, size_t n) {
  for (size_t i = 0; i < n; i++) a[i] += 7;
}

static unsigned long long sum(const unsigned *a, size_t n) {
  unsigned long long total = 0;
  for (size_t i = 0; i < n; i++) total += a[i];
  return total;
}

static unsigned long long fill_add_sum(size_t n) {
  const struct array a = allocate(n), b = allocate(n), c = allocate(n);
  fill(a.host, n, 1);
  send(a, n);
  fill(b.host, n, 0x55);
  send(b, n);
  add<<<n / THREADS, THREADS>>>(c.device, a.device, b.device);
  receive(c, 0, n);
  return sum(c.host, n);
}

static unsigned long long round_trips(size_t n) {
  const struct array a = allocate(n);
  fill(a.host, n, 2);
  for (int round = 0; round < ROUND_TRIPS; round++) {
    send(a, n);
    scramble<<<n / THREADS, THREADS>>>(a.device);
    receive(a, 0, n);
    update(a.host, n);
  }
  return sum(a.host, n);
}

static unsigned long long peeks(size_t n) {
  const struct array a = allocate(n);
  unsigned long long total = 0;
  fill(a.host, n, 3);
  send(a, n);
  for (size_t round = 0; round < PEEKS; round++) {
    const size_t at = round * 1000003 % n;
    scramble<<<n / THREADS, THREADS>>>(a.device);
    receive(a, at, 1);
    total += a.host[at];
  }
  return total;
}

static double now_ms(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    unsigned long long (*run)(size_t n);
  } workloads[] = {{"fill-add-sum", fill_add_sum}, {"round-trips", round_trips}, {"peeks", peeks}};
  const long mebibytes = argc == 3 ? atol(argv[2]) : 0;
  for (size_t i = 0; mebibytes > 0 && i < sizeof workloads / sizeof *workloads; i++) {
    if (strcmp(argv[1], workloads[i].name) != 0) continue;
    must(cudaFree(NULL)); // making CUDA's context is no part of any form's time
    const double start = now_ms();
    const unsigned long long result = workloads[i].run(((size_t)mebibytes << 20) / sizeof(unsigned));
    const double elapsed = now_ms() - start;
    must(cudaGetLastError());
    printf("%.1f %llu\n", elapsed, result);
    return 0;
  }
  fprintf(stderr, "usage: %s fill-add-sum|round-trips|peeks MEBIBYTES\n", argv[0]);
  return 2;
}
