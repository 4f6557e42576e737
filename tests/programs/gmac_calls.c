// GMAC's C interface: memory, errors, accelerators, and passing work between threads.
// flags: -lgmac
#include <gmac.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

#include "device.h"

static void refused(gmacError_t got, gmacError_t wanted) {
  EXPECT(got, wanted);
  EXPECT(gmacGetLastError(), wanted);
  EXPECT(cudaGetLastError(), cudaSuccess);
}

static void allocations(void) {
  int *own, *replicated, *none = (int *)&own, local;
  EXPECT(gmacMalloc((void **)&own, N * sizeof(int)), gmacSuccess);
  EXPECT(gmacGlobalMalloc((void **)&replicated, sizeof(int), GMAC_GLOBAL_MALLOC_REPLICATED), gmacSuccess);
  for (int i = 0; i < N; i++) own[i] = i;
  *replicated = 7;
  add_on_device((int *)gmacPtr(own), N, 1);
  add_on_device((int *)gmacPtr(replicated), 1, 1);
  EXPECT(gmacThreadSynchronize(), gmacSuccess);
  EXPECT(own[N - 1] + *replicated, N + 8);
  EXPECT(gmacPtr(own + 5) == own + 5 && !gmacPtr(&local), 1);

  EXPECT(gmacMalloc((void **)&none, 0), gmacSuccess);
  EXPECT(none, NULL);
  refused(gmacMalloc((void **)&none, SIZE_MAX / 2), gmacErrorMemoryAllocation);
  refused(gmacGlobalMalloc((void **)&none, 8, (GmacGlobalMallocType)7), gmacErrorInvalidValue);
  refused(gmacFree(&local), gmacErrorInvalidValue);
  EXPECT(gmacFree(own), gmacSuccess);
  EXPECT(gmacGetLastError(), gmacSuccess);
  EXPECT(cudaFree(replicated), cudaSuccess);
}

static void copies(void) {
  static int plain[N];
  int *a = counted(N, 0), *b = counted(N, 100);
  b[1] = -1;
  EXPECT(gmacMemcpy(b + 2, a + 3, (N - 3) * sizeof(int)) == b + 2, 1);
  EXPECT(b[0] + b[1] + b[2] + b[N - 1], 100 - 1 + 3 + N + 99);
  gmacMemcpy(plain, a, sizeof plain);
  EXPECT(plain[N - 1], N - 1);
  gmacMemset(plain, 0, sizeof(int) * 2);
  gmacMemcpy(a + 5, plain + 1, sizeof(int) * 2);
  EXPECT(device_value(a + 5) + device_value(a + 6), 2);
  for (int i = 0; i < 3; i++) {
    b[i + 1] = 9;
    gmacMemset(b + i + 1, 0, sizeof(int));
    EXPECT(b[i + 1], 0);
  }
}

static void mappings(void) {
  const size_t page = (size_t)sysconf(_SC_PAGESIZE);
  int *plain = (int *)aligned_alloc(page, page), *shared = counted(4, 0);
  plain[3] = 3;
  EXPECT(gmacMemoryMap(plain, page, GMAC_PROT_READWRITE), gmacSuccess);
  refused(gmacMemoryMap(plain, page, GMAC_PROT_READ), gmacErrorAlreadyBound);
  refused(gmacMemoryMap(shared, 4, GMAC_PROT_READ), gmacErrorAlreadyBound);
  add_on_device((int *)gmacPtr(plain), 4, 10);
  EXPECT(gmacMemoryUnmap(plain, page), gmacSuccess);
  EXPECT(plain[3], 13);
  EXPECT(gmacPtr(plain), NULL);
  refused(gmacMemoryUnmap(plain, page), gmacErrorInvalidValue);
  free(plain);
}

static void accelerators(void) {
  const unsigned count = gmacGetNumberOfAccelerators();
  GmacAcceleratorInfo info;
  size_t free_bytes = 0;
  EXPECT(gmacGetAcceleratorInfo(0, &info), gmacSuccess);
  EXPECT(*info.acceleratorName && info.maxSizes[0] == 1024 && info.computeUnits > 0, 1);
  EXPECT(gmacGetFreeMemory(0, &free_bytes), gmacSuccess);
  EXPECT(free_bytes > 0 && free_bytes <= info.globalMemSize, 1);
  EXPECT(gmacMigrate(0), gmacSuccess);
  refused(gmacMigrate(count), gmacErrorInvalidAccelerator);
  refused(gmacGetFreeMemory(count, &free_bytes), gmacErrorInvalidAccelerator);
  refused(gmacGetAcceleratorInfo(~0U, &info), gmacErrorInvalidAccelerator);
  EXPECT(gmacGetCurrentAcceleratorId(), 0);
  EXPECT(strstr(gmacGetErrorString(gmacErrorInvalidAccelerator), "GPU") != NULL, 1);
}

enum { ROUNDS = 20 };
static pthread_t main_thread;
static int *ball;

static void *partner(void *unused) {
  gmacReceive();
  for (int round = 0; round < ROUNDS; round++) {
    EXPECT(ball[0], 2 * round + 1);
    add_on_device(ball, 1, 1);
    round + 1 < ROUNDS ? gmacSendReceive(main_thread) : gmacCopy(main_thread);
  }
  return unused;
}

static void threads(void) {
  pthread_t other;
  main_thread = pthread_self();
  pthread_create(&other, NULL, partner, NULL);
  ball = counted(1, 0);
  for (int round = 0; round < ROUNDS; round++) {
    EXPECT(ball[0]++, 2 * round);
    gmacSend(other);
    gmacReceive();
  }
  pthread_join(other, NULL);
}

int main(void) {
  allocations();
  copies();
  mappings();
  accelerators();
  threads();
  puts("ok");
}
