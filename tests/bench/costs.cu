// The runtime's fixed costs. Built by adsmcc with -DONE_POINTER it prints adsm's figures, and by nvcc those
// of plain CUDA, a name and a number on each line.
#include <unistd.h>

#include "programs/common.h"

enum { ROUNDS = 11, LAUNCHES = 1000 };
static const size_t large = (size_t)1 << 30;

#ifdef ONE_POINTER
static unsigned *device_memory(size_t size) { return (unsigned *)allocate_bytes(size, KERNELS_ONLY).device; }
#else
static unsigned *device_memory(size_t size) {
  unsigned *words;
  must(cudaMalloc(&words, size));
  return words;
}
#endif

static double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

static double resident_mebibytes() {
  size_t pages = 0;
  FILE *status = fopen("/proc/self/statm", "r");
  if (!status || fscanf(status, "%*u %zu", &pages) != 1) exit(1);
  fclose(status);
  return pages * getpagesize() / double(1 << 20);
}

static double launch_microseconds(unsigned *words) {
  std::vector<double> times;
  for (int round = 0; round < 10 * ROUNDS; round++) {
    const double start = now_ms();
    for (int i = 0; i < LAUNCHES; i++) scramble<<<1, 1>>>(words, {0, 1});
    must(cudaDeviceSynchronize());
    times.push_back((now_ms() - start) * 1000 / LAUNCHES);
  }
  return median(times);
}

// The host changes 1 KiB, a kernel does, and the host reads it. Behind a copy, an event shortens the wait.
static double round_trip_microseconds(Users users) {
  const Array<unsigned> array = allocate<unsigned>(THREADS, users);
  cudaEvent_t event;
  must(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  std::vector<double> times;
  for (int round = 0; round < ROUNDS; round++) {
    const double start = now_ms();
    for (int i = 0; i < LAUNCHES; i++) {
      array.host[0]++;
      upload(array.device, array.host, THREADS * sizeof(unsigned));
      scramble<<<1, THREADS>>>(array.device, array.all);
      download(array.host, array.device, THREADS * sizeof(unsigned));
      if (array.host != array.device) must(cudaEventRecord(event));
      await();
    }
    times.push_back((now_ms() - start) * 1000 / LAUNCHES);
  }
  return median(times);
}

// Acquires take the place of the host's loops, so that only the transfers are timed.
static void claim(const Array<unsigned> &array) {
#ifdef ONE_POINTER
  adsmRelease(adsmAcquireBytes((adsmAddress)array.host, ADSM_OBJECT, ADSM_WRITING));
#else
  receive(array, array.all);
#endif
}

static void time_transfers(const Array<unsigned> &array) {
  std::vector<double> up, down;
  fill(array.host, array.all, 0);
  for (int round = 0; round < ROUNDS; round++) {
    const double start = now_ms();
    send(array, array.all);
    scramble<<<1, 1>>>(array.device, {0, 1});
    must(cudaDeviceSynchronize());
    const double turn = now_ms();
    claim(array);
    up.push_back(large / 1e6 / (turn - start));
    down.push_back(large / 1e6 / (now_ms() - turn));
  }
  printf("to-device-GB/s %.1f\nto-host-GB/s %.1f\n", median(up), median(down));
}

int main() {
  must(cudaFree(nullptr));
  const double resident = resident_mebibytes(), start = now_ms();
  unsigned *const word = device_memory(sizeof *word);
  printf("first-allocation-ms %.2f\n", now_ms() - start);
  printf("launch-us %.2f\n", launch_microseconds(word));
  printf("round-trip-us %.1f\n", round_trip_microseconds(BOTH_SIDES));
  if (is_tuned) printf("round-trip-with-no-copy-us %.1f\n", round_trip_microseconds(BOTH_AT_EVERY_LAUNCH));
  time_transfers(allocate<unsigned>(large / sizeof(unsigned)));
  printf("host-MiB-beyond-data %.0f\n", resident_mebibytes() - resident - (large >> 20));
}
