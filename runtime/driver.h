// The seam between the runtime and CUDA. The runtime's own calls go to the driver, which leaves the
// program's cudaGetLastError alone, and are looked up through cudart, so that nothing links -lcuda.
#ifndef ADSM_DRIVER_H
#define ADSM_DRIVER_H

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <stdbool.h>

// The first version with cuKernelGetParamInfo. Naming it also fixes each call's signature.
enum { DRIVER_VERSION = 12040 };

#define DRIVER_CALLS(X)                                                                                      \
  X(cuCtxGetCurrent)                                                                                         \
  X(cuCtxPopCurrent)                                                                                         \
  X(cuCtxPushCurrent)                                                                                        \
  X(cuCtxSynchronize)                                                                                        \
  X(cuDeviceGet)                                                                                             \
  X(cuDeviceGetAttribute)                                                                                    \
  X(cuDevicePrimaryCtxRelease)                                                                               \
  X(cuDevicePrimaryCtxRetain)                                                                                \
  X(cuEventCreate)                                                                                           \
  X(cuEventDestroy)                                                                                          \
  X(cuEventQuery)                                                                                            \
  X(cuEventRecord)                                                                                           \
  X(cuEventSynchronize)                                                                                      \
  X(cuFuncGetName)                                                                                           \
  X(cuFuncGetParamInfo)                                                                                      \
  X(cuGetErrorString)                                                                                        \
  X(cuGraphChildGraphNodeGetGraph)                                                                           \
  X(cuGraphGetNodes)                                                                                         \
  X(cuGraphHostNodeGetParams)                                                                                \
  X(cuGraphKernelNodeGetAttribute)                                                                           \
  X(cuGraphKernelNodeGetParams)                                                                              \
  X(cuGraphMemcpyNodeGetParams)                                                                              \
  X(cuGraphMemsetNodeGetParams)                                                                              \
  X(cuGraphNodeGetType)                                                                                      \
  X(cuKernelGetName)                                                                                         \
  X(cuKernelGetParamInfo)                                                                                    \
  X(cuMemAddressReserve)                                                                                     \
  X(cuMemCreate)                                                                                             \
  X(cuMemFreeHost)                                                                                           \
  X(cuMemGetAllocationGranularity)                                                                           \
  X(cuMemGetInfo)                                                                                            \
  X(cuMemHostAlloc)                                                                                          \
  X(cuMemHostRegister)                                                                                       \
  X(cuMemHostUnregister)                                                                                     \
  X(cuMemMap)                                                                                                \
  X(cuMemRelease)                                                                                            \
  X(cuMemSetAccess)                                                                                          \
  X(cuMemUnmap)                                                                                              \
  X(cuMemcpy2DAsync)                                                                                         \
  X(cuMemcpyDtoHAsync)                                                                                       \
  X(cuMemcpyHtoDAsync)                                                                                       \
  X(cuMemsetD8Async)                                                                                         \
  X(cuStreamCreate)                                                                                          \
  X(cuStreamDestroy)                                                                                         \
  X(cuStreamGetFlags)                                                                                        \
  X(cuStreamGetId)                                                                                           \
  X(cuStreamIsCapturing)                                                                                     \
  X(cuStreamSynchronize)                                                                                     \
  X(cuStreamWaitEvent)                                                                                       \
  X(cuThreadExchangeStreamCaptureMode)

struct driver {
#define DRIVER_MEMBER(name) __typeof__(name) *(name);
  DRIVER_CALLS(DRIVER_MEMBER)
  int ordinal; // of the device that hosts shared memory
  CUdevice device;
  CUcontext context; // NULL while stopped
};
extern struct driver driver;

// Looks the calls up, once. Those that need no context can then be made.
cudaError_t driver_load(void);

// Takes the calling thread's device as the home of shared memory. Does nothing when started.
cudaError_t driver_start(void);
void driver_stop(void);

// Calls are made between these two, which let any thread make them, even while it captures a graph.
CUresult driver_enter(void);
void driver_leave(void);
// Between them: whether the thread was in that context already, and so is using the home device.
bool driver_was_current(void);

// The calling thread's device, for a call that is about to be made; needs no lock. Returns false if CUDA is
// closed to the thread, so that the call will fail. After any other failure the answer is the home device:
// work on another one then gets an error, where skipping the protocol would give it old data.
bool driver_current_device(int *device);

bool driver_is_capturing(CUstream stream);

// Ends the program, saying what the runtime was doing, unless the call succeeded.
void driver_must(CUresult result, const char *doing);

#endif
