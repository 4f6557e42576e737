// The runtime API for the one device: its properties, limits and settings.
#include "device.h"

#include "memory.h"
#include "modules.h"
#include "queue.h"

#include <limits.h>
#include <stdio.h>

static const struct cudaDeviceProp properties = {
    .name = "adsm CPU emulator",
    .major = 9,
    .minor = 0,
    .totalGlobalMem = MEMORY_CAPACITY,
    .totalConstMem = 64 << 10,
    .sharedMemPerBlock = DEVICE_SHARED_PER_BLOCK,
    .sharedMemPerBlockOptin = DEVICE_SHARED_OPT_IN,
    .sharedMemPerMultiprocessor = DEVICE_SHARED_PER_MULTIPROCESSOR,
    .regsPerBlock = 64 << 10,
    .regsPerMultiprocessor = 64 << 10,
    .warpSize = EMU_WARP_SIZE,
    .multiProcessorCount = EMU_MULTIPROCESSORS,
    .maxThreadsPerBlock = DEVICE_THREADS_PER_BLOCK,
    .maxThreadsPerMultiProcessor = DEVICE_THREADS_PER_MULTIPROCESSOR,
    .maxBlocksPerMultiProcessor = DEVICE_BLOCKS_PER_MULTIPROCESSOR,
    .maxThreadsDim = {DEVICE_THREADS_PER_BLOCK, DEVICE_THREADS_PER_BLOCK, DEVICE_BLOCK_DEPTH},
    .maxGridSize = {INT_MAX, DEVICE_GRID_HEIGHT, DEVICE_GRID_HEIGHT},
    .memPitch = INT_MAX,
    .textureAlignment = MEMORY_ALIGNMENT,
    .memoryBusWidth = 64,
    .l2CacheSize = 1 << 20,
    .asyncEngineCount = 2,
    .canMapHostMemory = 1,
    .concurrentKernels = 1,
    .unifiedAddressing = 1,
    .streamPrioritiesSupported = 1,
    .managedMemory = 1,
    .concurrentManagedAccess = 1,
    .canUseHostPointerForRegisteredMem = 1,
    .hostRegisterSupported = 1,
};

struct attribute {
  int number, value;
};

// An attribute without a row is a feature that the emulator lacks, and reads as 0.
static int attribute_value(int number) {
  const struct cudaDeviceProp *const p = &properties;
  const struct attribute rows[] = {
      {cudaDevAttrComputeCapabilityMajor, p->major},
      {cudaDevAttrComputeCapabilityMinor, p->minor},
      {cudaDevAttrTotalConstantMemory, (int)p->totalConstMem},
      {cudaDevAttrMaxSharedMemoryPerBlock, (int)p->sharedMemPerBlock},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, (int)p->sharedMemPerBlockOptin},
      {cudaDevAttrMaxSharedMemoryPerMultiprocessor, (int)p->sharedMemPerMultiprocessor},
      {cudaDevAttrMaxRegistersPerBlock, p->regsPerBlock},
      {cudaDevAttrMaxRegistersPerMultiprocessor, p->regsPerMultiprocessor},
      {cudaDevAttrWarpSize, p->warpSize},
      {cudaDevAttrMultiProcessorCount, p->multiProcessorCount},
      {cudaDevAttrMaxThreadsPerBlock, p->maxThreadsPerBlock},
      {cudaDevAttrMaxThreadsPerMultiProcessor, p->maxThreadsPerMultiProcessor},
      {cudaDevAttrMaxBlocksPerMultiprocessor, p->maxBlocksPerMultiProcessor},
      {cudaDevAttrMaxBlockDimX, p->maxThreadsDim[0]},
      {cudaDevAttrMaxBlockDimY, p->maxThreadsDim[1]},
      {cudaDevAttrMaxBlockDimZ, p->maxThreadsDim[2]},
      {cudaDevAttrMaxGridDimX, p->maxGridSize[0]},
      {cudaDevAttrMaxGridDimY, p->maxGridSize[1]},
      {cudaDevAttrMaxGridDimZ, p->maxGridSize[2]},
      {cudaDevAttrMaxPitch, (int)p->memPitch},
      {cudaDevAttrTextureAlignment, (int)p->textureAlignment},
      {cudaDevAttrGlobalMemoryBusWidth, p->memoryBusWidth},
      {cudaDevAttrL2CacheSize, p->l2CacheSize},
      {cudaDevAttrAsyncEngineCount, p->asyncEngineCount},
      {cudaDevAttrCanMapHostMemory, p->canMapHostMemory},
      {cudaDevAttrConcurrentKernels, p->concurrentKernels},
      {cudaDevAttrUnifiedAddressing, p->unifiedAddressing},
      {cudaDevAttrStreamPrioritiesSupported, p->streamPrioritiesSupported},
      {cudaDevAttrManagedMemory, p->managedMemory},
      {cudaDevAttrConcurrentManagedAccess, p->concurrentManagedAccess},
      {cudaDevAttrCanUseHostPointerForRegisteredMem, p->canUseHostPointerForRegisteredMem},
      {cudaDevAttrHostRegisterSupported, p->hostRegisterSupported},
      {cudaDevAttrGpuOverlap, 1},
      {cudaDevAttrClockRate, 1000 * 1000}, // in kHz: clock() counts nanoseconds
      {cudaDevAttrMemoryClockRate, 1000 * 1000},
      {CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, 1},
      {CU_DEVICE_ATTRIBUTE_HOST_NUMA_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, 1},
  };
  for (size_t i = 0; i < COUNT(rows); i++)
    if (rows[i].number == number) return rows[i].value;
  return 0;
}

static cudaError_t check_device(int device) { return device == 0 ? cudaSuccess : cudaErrorInvalidDevice; }

cudaError_t device_attribute(int *value, int attribute, int device) {
  if (attribute <= 0 || attribute >= CU_DEVICE_ATTRIBUTE_MAX) return cudaErrorInvalidValue;
  return device ? cudaErrorInvalidDevice : ANSWER(value, attribute_value(attribute));
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device) {
  return error_record(device_attribute(value, (int)attribute, device));
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *answer, int device) {
  return error_record(device ? cudaErrorInvalidDevice : answer_copy(answer, &properties, sizeof properties));
}

cudaError_t cudaGetDeviceCount(int *count) { return error_record(ANSWER(count, 1)); }
cudaError_t cudaGetDevice(int *device) { return error_record(ANSWER(device, 0)); }
cudaError_t cudaSetDevice(int device) { return error_record(check_device(device)); }
cudaError_t cudaDriverGetVersion(int *version) { return error_record(ANSWER(version, CUDA_VERSION)); }
cudaError_t cudaRuntimeGetVersion(int *version) { return error_record(ANSWER(version, CUDART_VERSION)); }

cudaError_t cudaChooseDevice(int *device, const struct cudaDeviceProp *wanted) {
  return error_record(wanted ? ANSWER(device, 0) : cudaErrorInvalidValue);
}

cudaError_t cudaDeviceGetPCIBusId(char *id, int length, int device) {
  if (!id || length <= 0) return error_record(cudaErrorInvalidValue);
  snprintf(id, (size_t)length, "%04x:%02x:%02x.0", properties.pciDomainID, properties.pciBusID,
           properties.pciDeviceID);
  return error_record(check_device(device));
}

// A device is not its own peer.
cudaError_t cudaDeviceCanAccessPeer(int *can, int device, int peer) {
  return error_record(device || peer ? cudaErrorInvalidDevice : ANSWER(can, 0));
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  (void)peer;
  return error_record(flags ? cudaErrorInvalidValue : cudaErrorInvalidDevice);
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  (void)peer;
  return error_record(cudaErrorInvalidDevice);
}

// Settings are kept, so that they read back, but change nothing.
static _Atomic unsigned device_flags;
static _Atomic enum cudaFuncCache cache_preference;
static _Atomic size_t limits[cudaLimitPersistingL2CacheSize + 1] = {
    [cudaLimitStackSize] = 1 << 10,
    [cudaLimitPrintfFifoSize] = 1 << 20,
    [cudaLimitMallocHeapSize] = 8 << 20,
};

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  if (flags & ~(unsigned)cudaDeviceMask) return error_record(cudaErrorInvalidValue);
  device_flags = flags;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceFlags(unsigned *flags) {
  return error_record(ANSWER(flags, device_flags | cudaDeviceMapHost));
}

cudaError_t cudaInitDevice(int device, unsigned flags, unsigned options) {
  if (device == 0 && (options & cudaInitDeviceFlagsAreValid)) return cudaSetDeviceFlags(flags);
  return error_record(check_device(device));
}

cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache preference) {
  cache_preference = preference;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache *preference) {
  return error_record(ANSWER(preference, cache_preference));
}

cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value) {
  if ((size_t)limit >= COUNT(limits)) return error_record(cudaErrorUnsupportedLimit);
  if (limit == cudaLimitStackSize && value > EMU_STACK_BYTES / 2) return error_record(cudaErrorInvalidValue);
  limits[limit] = value;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetLimit(size_t *value, enum cudaLimit limit) {
  return error_record((size_t)limit < COUNT(limits) ? ANSWER(value, limits[limit])
                                                    : cudaErrorUnsupportedLimit);
}

cudaError_t cudaDeviceSynchronize(void) { return error_record(queue_wait_for_all()); }

cudaError_t cudaDeviceReset(void) {
  queue_reset();
  memory_reset();
  modules_reset();
  return cudaSuccess;
}

// There is no profiler to tell. Their header comes in a package that a toolkit need not have.
EXPORT cudaError_t cudaProfilerStart(void), cudaProfilerStop(void);
cudaError_t cudaProfilerStart(void) { return cudaSuccess; }
cudaError_t cudaProfilerStop(void) { return cudaSuccess; }
