// Stands in for the old SDK's choice of a device through the driver API.
#ifndef ADSM_SDK_CUTIL_INLINE_DRVAPI_H
#define ADSM_SDK_CUTIL_INLINE_DRVAPI_H

#include <cuda.h>

#include "cores.h"
#include "cutil.h"

#define cutilDrvAlignOffset(offset, alignment)                                                               \
  ((offset) = ((offset) + (alignment) - 1) / (alignment) * (alignment))

CUTIL_FUNCTION const char *getCudaDrvErrorString(CUresult status) {
  const char *name = NULL;
  return cuGetErrorName(status, &name) == CUDA_SUCCESS ? name : "an unknown error";
}

CUTIL_FUNCTION int _ConvertSMVer2CoresDrvApi(int major, int minor) { return cutil_cores(major, minor); }

CUTIL_FUNCTION int cutil_driver_attribute(int number, CUdevice_attribute attribute) {
  CUdevice device = 0;
  int value = 0;
  cutilDrvSafeCall(cuDeviceGet(&device, number));
  cutilDrvSafeCall(cuDeviceGetAttribute(&value, attribute, device));
  return value;
}

CUTIL_FUNCTION int cutil_driver_capability(int device) {
  return cutil_driver_attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) * 10 +
         cutil_driver_attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
}

CUTIL_FUNCTION double cutil_driver_speed_of(int device) {
  return (double)cutil_driver_attribute(device, CU_DEVICE_ATTRIBUTE_CLOCK_RATE) *
         cutil_driver_attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT) *
         cutil_cores(0, cutil_driver_capability(device));
}

CUTIL_FUNCTION int cutilDrvGetMaxGflopsDeviceId(void) {
  int count = 0, fastest = 0, device;
  cutilDrvSafeCall(cuInit(0));
  cutilDrvSafeCall(cuDeviceGetCount(&count));
  for (device = 1; device < count; device++)
    if (cutil_driver_speed_of(device) > cutil_driver_speed_of(fastest)) fastest = device;
  return fastest;
}

CUTIL_FUNCTION int cutilDrvGetMaxGflopsGraphicsDeviceId(void) { return cutilDrvGetMaxGflopsDeviceId(); }

// Says which device it is.
CUTIL_FUNCTION CUdevice cutil_driver_device(int number) {
  CUdevice device = 0;
  char name[256];
  cutilDrvSafeCall(cuDeviceGet(&device, number));
  cutilDrvSafeCall(cuDeviceGetName(name, sizeof name, device));
  printf("Running on device %d, %s\n", number, name);
  return device;
}

// Returns the number in -device=N, or 0. It is negated if there is no such device.
CUTIL_FUNCTION int cutilDeviceInitDrv(int argc, char **argv) {
  const int number = cutil_wanted_device(argc, (const char **)argv);
  int count = 0;
  cutilDrvSafeCall(cuInit(0));
  cutilDrvSafeCall(cuDeviceGetCount(&count));
  if (number < count) return number;
  fprintf(stderr, "there is no device %d; the last is %d\n", number, count - 1);
  return -number;
}

// The device of -device=N, or the fastest.
CUTIL_FUNCTION CUdevice cutilChooseCudaDeviceDrv(int argc, char **argv, int *number) {
  const int chosen = cutCheckCmdLineFlag(argc, (const char **)argv, "device")
                         ? cutilDeviceInitDrv(argc, argv)
                         : cutilDrvGetMaxGflopsDeviceId();
  if (chosen < 0) exit(EXIT_FAILURE);
  if (number) *number = chosen;
  return cutil_driver_device(chosen);
}

CUTIL_FUNCTION int cutilDrvCudaDevCapabilities(int major, int minor, int device) {
  return cutil_driver_capability(device) >= major * 10 + minor;
}

CUTIL_FUNCTION int cutilDrvCudaCapabilities(int major, int minor) {
  return cutilDrvCudaDevCapabilities(major, minor, 0);
}

#endif
