// Thousands of times, the host fills a small buffer, a kernel changes it, and the host sums it.
#include "common.h"

struct TinyLaunches {
  enum { BUFFERS = 64, BYTES_PER_LAUNCH = 50000 };
  const size_t launches;
  std::vector<Array<unsigned>> buffers;

  explicit TinyLaunches(size_t size) : launches(size / BYTES_PER_LAUNCH + 1) {
    for (int i = 0; i < BUFFERS; i++) buffers.push_back(allocate<unsigned>(THREADS, BOTH_AT_EVERY_LAUNCH));
  }

  Result run() const {
    Result total = 0;
    for (size_t launch = 0; launch < launches; launch++) {
      const Array<unsigned> &buffer = buffers[total % BUFFERS];
      fill(buffer.host, buffer.all, total);
      send(buffer, buffer.all);
      scramble<<<1, THREADS>>>(buffer.device, buffer.all);
      receive(buffer, buffer.all);
      total += sum(buffer.host, buffer.all) + launch;
    }
    return total;
  }
};
