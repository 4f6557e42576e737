// Checks that end the program with the place and the cause.
#ifndef ADSM_SDK_CHECKS_H
#define ADSM_SDK_CHECKS_H

#include "base.h"

CUTIL_FUNCTION CUTBoolean cutCheckCondition(int holds, const char *file, int line) {
  if (!holds) fprintf(stderr, "%s:%d: a condition does not hold\n", file, line);
  return cutil_boolean(holds);
}

CUTIL_FUNCTION void cutil_require(int holds, const char *failure, const char *file, int line) {
  if (!holds) {
    fprintf(stderr, "%s:%d: %s\n", file, line, failure);
    exit(EXIT_FAILURE);
  }
}

// The old emulator let kernels check conditions too.
CUTIL_FUNCTION CUTIL_EITHER_SIDE void cutil_check_condition(int holds, const char *file, int line) {
#ifdef __CUDA_ARCH__
  if (holds) return;
  printf("%s:%d: a condition does not hold\n", file, line);
  __trap();
#else
  if (!cutCheckCondition(holds, file, line)) exit(EXIT_FAILURE);
#endif
}

// The driver and cuFFT both answer 0 for success.
CUTIL_FUNCTION void cutil_check_code(int status, const char *library, const char *file, int line) {
  if (status != 0) {
    fprintf(stderr, "%s:%d: %s failed with error %d\n", file, line, library, status);
    exit(EXIT_FAILURE);
  }
}

#define cutilCheckError(call) cutil_require((call) == CUTTrue, "a cutil call failed", __FILE__, __LINE__)
#define cutilCondition(holds) cutil_check_condition(!!(holds), __FILE__, __LINE__)
#define cutilSafeMalloc(memory) cutil_require(!!(memory), "out of host memory", __FILE__, __LINE__)
#define cufftSafeCall(call) cutil_check_code((call), "cuFFT", __FILE__, __LINE__)
#define cutilDrvSafeCall(call) cutil_check_code((call), "the CUDA driver", __FILE__, __LINE__)
#define cutilDrvSafeCallNoSync(call) cutilDrvSafeCall(call)
#define cutilDrvCtxSync() cutilDrvSafeCall(cuCtxSynchronize())
#define cutilDrvCheckMsg(message) cutil_check_code(cuCtxSynchronize(), (message), __FILE__, __LINE__)

#endif
