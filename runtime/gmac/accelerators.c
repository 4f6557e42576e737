// An accelerator is a CUDA device, with the same number.
#include <limits.h>
#include <string.h>

#include "errors.h"

enum { NVIDIA_PCI_ID = 0x10de, DIMENSIONS = 3 };

unsigned gmacGetNumberOfAccelerators(void) {
  int count = 0;
  return errors_note_cuda(cudaGetDeviceCount(&count)) ? 0 : (unsigned)count;
}

unsigned gmacGetCurrentAcceleratorId(void) {
  int device = 0;
  errors_note_cuda(cudaGetDevice(&device));
  return (unsigned)device;
}

static int device_of(unsigned accelerator) { return accelerator < INT_MAX ? (int)accelerator : INT_MAX; }

gmacError_t gmacMigrate(unsigned accelerator) {
  return errors_note_cuda(cudaSetDevice(device_of(accelerator)));
}

gmacError_t gmacGetFreeMemory(unsigned accelerator, size_t *size) {
  int own = 0;
  size_t total = 0;
  if (!size) return errors_note(gmacErrorInvalidValue);
  cudaError_t error = cudaGetDevice(&own);
  if (!error) error = cudaSetDevice(device_of(accelerator));
  if (error) return errors_note_cuda(error);
  error = cudaMemGetInfo(size, &total);
  cudaSetDevice(own);
  return errors_note_cuda(error);
}

// What GmacAcceleratorInfo points to.
struct description {
  struct description *next;
  unsigned accelerator;
  size_t sizes[DIMENSIONS];
  char name[sizeof((struct cudaDeviceProp *)NULL)->name];
};

static const struct description *description_of(unsigned accelerator, const struct cudaDeviceProp *device) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static struct description *all;
  pthread_mutex_lock(&lock);
  struct description *found = all;
  while (found && found->accelerator != accelerator) found = found->next;
  struct description *added = found ? NULL : malloc(sizeof *added);
  if (added) {
    *added = (struct description){.next = all, .accelerator = accelerator};
    for (int i = 0; i < DIMENSIONS; i++) added->sizes[i] = (size_t)device->maxThreadsDim[i];
    memcpy(added->name, device->name, sizeof added->name);
    found = all = added;
  }
  pthread_mutex_unlock(&lock);
  return found;
}

gmacError_t gmacGetAcceleratorInfo(unsigned accelerator, GmacAcceleratorInfo *info) {
  struct cudaDeviceProp device;
  int driver = 0;
  if (!info) return errors_note(gmacErrorInvalidValue);
  cudaError_t error = cudaGetDeviceProperties(&device, device_of(accelerator));
  if (!error) error = cudaDriverGetVersion(&driver);
  if (error) return errors_note_cuda(error);
  const struct description *description = description_of(accelerator, &device);
  if (!description) return errors_note(gmacErrorMemoryAllocation);
  *info = (GmacAcceleratorInfo){.acceleratorName = description->name,
                                .vendorName = "NVIDIA",
                                .acceleratorType = GMAC_ACCELERATOR_TYPE_GPU,
                                .vendorId = NVIDIA_PCI_ID,
                                .isAvailable = 1,
                                .computeUnits = (unsigned)device.multiProcessorCount,
                                .maxDimensions = DIMENSIONS,
                                .maxSizes = description->sizes,
                                .maxWorkGroupSize = (size_t)device.maxThreadsPerBlock,
                                .globalMemSize = device.totalGlobalMem,
                                .localMemSize = device.sharedMemPerBlock,
                                .cacheMemSize = (size_t)device.l2CacheSize,
                                .driverMajor = (unsigned)driver / 1000,
                                .driverMinor = (unsigned)driver % 1000 / 10};
  return errors_note(gmacSuccess);
}
