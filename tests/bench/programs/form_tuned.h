// Pinned memory and queued copies. What crosses at every launch is not copied: kernels use the host's bytes.
#include <sys/mman.h>

#include <deque>

static const bool is_tuned = true;

enum { HUGE_PAGE = 2 << 20, ALIGNMENT = 256, LARGE_COPY = 256 << 10 };

// Pinning huge pages is quicker than cudaMallocHost, which is left for where that is refused.
static char *pin(size_t size) {
  size = (size + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
  char *bytes = (char *)aligned_alloc(HUGE_PAGE, size);
  if (!bytes) must(cudaErrorMemoryAllocation);
  madvise(bytes, size, MADV_HUGEPAGE);
  if (!cudaHostRegister(bytes, size, cudaHostRegisterDefault)) return bytes;
  cudaGetLastError();
  free(bytes);
  must(cudaMallocHost(&bytes, size));
  return bytes;
}

// Small arrays share a page, so that it is pinned once.
static char *take_pinned(size_t size) {
  static char *next, *end;
  if (size > HUGE_PAGE) return pin(size);
  if (size > size_t(end - next)) end = (next = pin(HUGE_PAGE)) + HUGE_PAGE;
  char *taken = next;
  next += (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  return taken;
}

static Array<char> allocate_bytes(size_t size, Users users) {
  Array<char> bytes = {users == KERNELS_ONLY ? nullptr : take_pinned(size), nullptr, {}};
  if (users == BOTH_AT_EVERY_LAUNCH) return {bytes.host, bytes.host, {}};
  must(cudaMalloc(&bytes.device, size));
  return bytes;
}

// A large upload has a stream of its own, so that the bus runs both ways at once.
static void upload(void *device, const void *host, size_t size) {
  static cudaStream_t uploads;
  static cudaEvent_t uploaded;
  if (device == host) return;
  if (size < LARGE_COPY) return must(cudaMemcpyAsync(device, host, size, cudaMemcpyHostToDevice));
  if (!uploads) must(cudaStreamCreateWithFlags(&uploads, cudaStreamNonBlocking));
  if (!uploaded) must(cudaEventCreateWithFlags(&uploaded, cudaEventDisableTiming));
  must(cudaMemcpyAsync(device, host, size, cudaMemcpyHostToDevice, uploads));
  must(cudaEventRecord(uploaded, uploads));
  must(cudaStreamWaitEvent(0, uploaded));
}

// Null where waiting for the whole stream is quicker than an event.
static std::deque<cudaEvent_t> arrivals;
static std::vector<cudaEvent_t> spare_events;

static cudaEvent_t record_event() {
  cudaEvent_t event = spare_events.empty() ? nullptr : spare_events.back();
  if (event) spare_events.pop_back();
  if (!event) must(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  must(cudaEventRecord(event));
  return event;
}

static void download(void *host, const void *device, size_t size) {
  if (device != host) must(cudaMemcpyAsync(host, device, size, cudaMemcpyDeviceToHost));
  arrivals.push_back(device == host || size < LARGE_COPY / 16 ? nullptr : record_event());
}

static void await() {
  const cudaEvent_t event = arrivals.front();
  arrivals.pop_front();
  must(event ? cudaEventSynchronize(event) : cudaStreamSynchronize(0));
  if (event) spare_events.push_back(event);
}
