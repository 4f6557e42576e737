// A hook on the driver API finds the real call through cudart, so that no program needs -lcuda for it.
#ifndef ADSM_DRIVER_HOOK_H
#define ADSM_DRIVER_HOOK_H

#include "../driver.h"
#include "hook.h"

static inline void *look_up_once(_Atomic(void *) *known, const char *name) {
  void *call = *known;
  const unsigned long long mode =
      DEFAULT_STREAM == cudaStreamPerThread ? cudaEnablePerThreadDefaultStream : cudaEnableLegacyStream;
  if (!call && !cudaGetDriverEntryPointByVersion(name, &call, DRIVER_VERSION, mode, NULL)) *known = call;
  return call;
}

#define REAL(name, ...)                                                                                      \
  __extension__({                                                                                            \
    static _Atomic(void *) known;                                                                            \
    __typeof__(name) *real = (__typeof__(name) *)look_up_once(&known, #name);                                \
    real ? real(__VA_ARGS__) : CUDA_ERROR_NOT_INITIALIZED;                                                   \
  })

#endif
