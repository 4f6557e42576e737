#include "device.h"

#include "memory.h"
#include "settings.h"

#include <limits.h>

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
    .cooperativeLaunch = 1,
};

struct attribute {
  int number, value;
};

// An attribute without a row is a feature that the emulator lacks, and reads as 0.
static int attribute_value(const struct cudaDeviceProp *p, int number) {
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
      {cudaDevAttrCooperativeLaunch, p->cooperativeLaunch},
      {cudaDevAttrPciBusId, p->pciBusID},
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

cudaError_t device_properties(struct cudaDeviceProp *answer, int device) {
  if (!device_exists(device)) return cudaErrorInvalidDevice;
  if (!answer) return cudaErrorInvalidValue;
  *answer = properties;
  answer->pciBusID = device;
  answer->uuid.bytes[0] = (char)device;
  return cudaSuccess;
}

cudaError_t device_attribute(int *value, int attribute, int device) {
  if (attribute <= 0 || attribute >= CU_DEVICE_ATTRIBUTE_MAX) return cudaErrorInvalidValue;
  struct cudaDeviceProp own;
  const cudaError_t error = device_properties(&own, device);
  return error ? error : ANSWER(value, attribute_value(&own, attribute));
}

cudaError_t device_can_reach(int *can, int device, int peer) {
  return device_exists(device) && device_exists(peer) ? ANSWER(can, device != peer) : cudaErrorInvalidDevice;
}
