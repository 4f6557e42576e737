// The fields that cudaDeviceProp has lost, which the device still reports as attributes.
#ifndef ADSM_SDK_REMOVED_PROPERTIES_H
#define ADSM_SDK_REMOVED_PROPERTIES_H

#include <cuda_runtime_api.h>
#include <string.h>

// The properties do not hold their device's number, so it is found by its place on the bus and its UUID.
static __inline__ int cutil_device_with(const struct cudaDeviceProp *properties) {
  struct cudaDeviceProp other;
  int count = 0, device;
  if (cudaGetDeviceCount(&count) != cudaSuccess || count == 1) return 0;
  for (device = 0; device < count; device++)
    if (cudaGetDeviceProperties(&other, device) == cudaSuccess && other.pciBusID == properties->pciBusID &&
        memcmp(&other.uuid, &properties->uuid, sizeof other.uuid) == 0)
      return device;
  return 0;
}

static __inline__ int cutilDeviceAttribute(const struct cudaDeviceProp *properties,
                                           enum cudaDeviceAttr attribute) {
  int value = 0;
  cudaDeviceGetAttribute(&value, attribute, cutil_device_with(properties));
  return value;
}

#endif
