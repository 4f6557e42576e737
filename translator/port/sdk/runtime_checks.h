// Checks of runtime calls, and the start of a run on a device.
#ifndef ADSM_SDK_RUNTIME_CHECKS_H
#define ADSM_SDK_RUNTIME_CHECKS_H

#include <cuda_runtime_api.h>

#include "arguments.h"
#include "checks.h"

CUTIL_FUNCTION void cutil_check(cudaError_t status, const char *file, int line) {
  if (status != cudaSuccess) {
    fprintf(stderr, "%s:%d: CUDA error %d: %s\n", file, line, (int)status, cudaGetErrorString(status));
    exit(EXIT_FAILURE);
  }
}

CUTIL_FUNCTION void cutil_check_saying(cudaError_t status, const char *message, const char *file, int line) {
  if (status != cudaSuccess) {
    fprintf(stderr, "%s:%d: %s: CUDA error %d: %s\n", file, line, message, (int)status,
            cudaGetErrorString(status));
    exit(EXIT_FAILURE);
  }
}

CUTIL_FUNCTION void cutilCudaCheckCtxLost(const char *message, const char *file, int line) {
  cutil_check_saying(cudaGetLastError(), message, file, line);
  cutil_check_saying(cudaDeviceSynchronize(), message, file, line);
}

#define cutilSafeCall(call) cutil_check((call), __FILE__, __LINE__)
#define cutilSafeCallNoSync(call) cutil_check((call), __FILE__, __LINE__)
#define cutilSafeThreadSync() cutil_check(cudaDeviceSynchronize(), __FILE__, __LINE__)
#define cutilCheckMsg(message) cutil_check_saying(cudaGetLastError(), (message), __FILE__, __LINE__)
#define cutilCheckMsgAndSync(message) cutilCudaCheckCtxLost((message), __FILE__, __LINE__)

CUTIL_FUNCTION int cutil_count_devices(void) {
  int count = 0;
  cutilSafeCall(cudaGetDeviceCount(&count));
  return count;
}

// Says so on `log`, unless that is NULL.
CUTIL_FUNCTION int cutil_use_device(int device, FILE *log) {
  struct cudaDeviceProp properties;
  cutilSafeCall(cudaGetDeviceProperties(&properties, device));
  cutilSafeCall(cudaSetDevice(device));
  if (log) fprintf(log, "Running on device %d, %s\n", device, properties.name);
  return device;
}

CUTIL_FUNCTION void cutil_start_device(int argc, const char **argv) {
  const int device = cutil_wanted_device(argc, argv), count = cutil_count_devices();
  cutil_use_device(device < count ? device : count - 1,
                   cutCheckCmdLineFlag(argc, argv, "quiet") ? NULL : stderr);
}

#endif
