// One address for both sides, from adsm or from CUDA's managed memory.
#ifdef MANAGED
#define ALLOCATE cudaMallocManaged
#else
#include <adsm.h>
#define ALLOCATE adsmMalloc
#endif

static const bool is_tuned = false;

static Array<char> allocate_bytes(size_t size, Users) {
  char *bytes;
  must(ALLOCATE(&bytes, size));
  return {bytes, bytes, {}};
}

static void upload(void *, const void *, size_t) {}
static void download(void *, const void *, size_t) {}
static void await() { must(cudaDeviceSynchronize()); }
