#include "errors.h"

static _Thread_local gmacError_t last_error;

gmacError_t errors_note(gmacError_t error) { return last_error = error; }

gmacError_t errors_note_cuda(cudaError_t error) {
  static const struct {
    cudaError_t first, last;
    gmacError_t meaning;
  } rows[] = {
      {cudaSuccess, cudaSuccess, gmacSuccess},
      {cudaErrorInvalidValue, cudaErrorInvalidValue, gmacErrorInvalidValue},
      {cudaErrorMemoryAllocation, cudaErrorMemoryAllocation, gmacErrorMemoryAllocation},
      {cudaErrorInvalidConfiguration, cudaErrorInvalidConfiguration, gmacErrorLaunchFailure},
      {cudaErrorStubLibrary, cudaErrorInsufficientDriver, gmacErrorNoAccelerator},
      {cudaErrorInvalidDeviceFunction, cudaErrorInvalidDeviceFunction, gmacErrorInvalidAcceleratorFunction},
      {cudaErrorNoDevice, cudaErrorNoDevice, gmacErrorNoAccelerator},
      {cudaErrorInvalidDevice, cudaErrorInvalidDevice, gmacErrorInvalidAccelerator},
      {cudaErrorNoKernelImageForDevice, cudaErrorNoKernelImageForDevice, gmacErrorInvalidAcceleratorFunction},
      {cudaErrorNotReady, cudaErrorNotReady, gmacErrorNotReady},
      {cudaErrorHostMemoryAlreadyRegistered, cudaErrorHostMemoryAlreadyRegistered, gmacErrorAlreadyBound},
      {cudaErrorHostMemoryNotRegistered, cudaErrorHostMemoryNotRegistered, gmacErrorInvalidValue},
      {cudaErrorIllegalAddress, cudaErrorLaunchFailure, gmacErrorLaunchFailure},
      {cudaErrorNotSupported, cudaErrorNotSupported, gmacErrorFeatureNotSupported},
  };
  if (error) cudaGetLastError();
  for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
    if (rows[i].first <= error && error <= rows[i].last) return errors_note(rows[i].meaning);
  return errors_note(gmacErrorApiFailureBase);
}

gmacError_t gmacGetLastError(void) { return last_error; }

const char *gmacGetErrorString(gmacError_t error) {
  static const char *const texts[] = {
      [gmacSuccess] = "no error",
      [gmacErrorMemoryAllocation] = "the memory could not be allocated",
      [gmacErrorLaunchFailure] = "a kernel failed",
      [gmacErrorNotReady] = "the GPU has not finished",
      [gmacErrorNoAccelerator] = "there is no usable GPU",
      [gmacErrorInvalidValue] = "an argument is not valid",
      [gmacErrorInvalidAccelerator] = "there is no GPU with that number",
      [gmacErrorInvalidAcceleratorFunction] = "the kernel cannot run on this GPU",
      [gmacErrorInvalidSize] = "the size is not valid",
      [gmacErrorAlreadyBound] = "the memory is already shared or mapped",
      [gmacErrorApiFailureBase] = "a call of CUDA failed",
      [gmacErrorFeatureNotSupported] = "the GPU does not support that",
      [gmacErrorInsufficientAcceleratorMemory] = "the GPU has too little memory",
      [gmacErrorInvalidKernelName] = "there is no kernel of that name",
      [gmacErrorUnknown] = "an unknown error",
  };
  return texts[(unsigned)error < gmacErrorUnknown ? error : gmacErrorUnknown];
}
