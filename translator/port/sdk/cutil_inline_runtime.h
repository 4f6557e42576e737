// Stands in for the old SDK's checks of runtime calls, and for its choice of a device.
#ifndef ADSM_SDK_CUTIL_INLINE_RUNTIME_H
#define ADSM_SDK_CUTIL_INLINE_RUNTIME_H

#include "cores.h"
#include "cutil.h"
#include "removed_properties.h"

// Old programs count on getting it here.
#if __has_include(<cufft.h>)
#include <cufft.h>
#endif

CUTIL_FUNCTION cudaError_t cutilDeviceSynchronize(void) { return cudaDeviceSynchronize(); }
CUTIL_FUNCTION cudaError_t cutilDeviceReset(void) { return cudaDeviceReset(); }

CUTIL_FUNCTION int _ConvertSMVer2Cores(int major, int minor) { return cutil_cores(major, minor); }

CUTIL_FUNCTION double cutil_speed_of(int device) {
  struct cudaDeviceProp properties;
  int kilohertz = 0;
  if (cudaGetDeviceProperties(&properties, device) != cudaSuccess) return 0;
  cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, device);
  return (double)kilohertz * properties.multiProcessorCount * cutil_cores(properties.major, properties.minor);
}

CUTIL_FUNCTION int cutGetMaxGflopsDeviceId(void) {
  int count = 0, fastest = 0, device;
  cudaGetDeviceCount(&count);
  for (device = 1; device < count; device++)
    if (cutil_speed_of(device) > cutil_speed_of(fastest)) fastest = device;
  return fastest;
}

CUTIL_FUNCTION int cutGetMaxGflopsGraphicsDeviceId(void) { return cutGetMaxGflopsDeviceId(); }

// Selects the device of -device=N, or the first. Returns its number, negated if there is no such device.
CUTIL_FUNCTION int cutilDeviceInit(int argc, char **argv) {
  const int device = cutil_wanted_device(argc, (const char **)argv), count = cutil_count_devices();
  if (device < count) return cutil_use_device(device, stdout);
  fprintf(stderr, "there is no device %d; the last is %d\n", device, count - 1);
  return -device;
}

// Selects the device of -device=N, or the fastest.
CUTIL_FUNCTION int cutilChooseCudaDevice(int argc, char **argv) {
  const int device = cutCheckCmdLineFlag(argc, (const char **)argv, "device")
                         ? cutilDeviceInit(argc, argv)
                         : cutil_use_device(cutGetMaxGflopsDeviceId(), stdout);
  if (device < 0) exit(EXIT_FAILURE);
  return device;
}

// Whether the current device has at least that compute capability. Only version 4 passes the command line.
#define cutilCudaCapabilities(...) cutil_is_capable(__VA_ARGS__, 0)
CUTIL_FUNCTION int cutil_is_capable(int major, int minor, ...) {
  struct cudaDeviceProp properties;
  int device = 0;
  cutilSafeCall(cudaGetDevice(&device));
  cutilSafeCall(cudaGetDeviceProperties(&properties, device));
  printf("Device %d has compute capability %d.%d, and this program needs %d.%d\n", device, properties.major,
         properties.minor, major, minor);
  return properties.major * 10 + properties.minor >= major * 10 + minor;
}

#endif
