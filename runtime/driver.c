#include "driver.h"

#include <string.h>

#include "report.h"

struct driver driver;

static _Thread_local CUstreamCaptureMode program_capture_mode;
static _Thread_local bool entered, has_pushed;

static cudaError_t look_up_calls(void) {
#define DRIVER_ROW(name) {#name, &driver.name},
  static const struct {
    const char *name;
    void *slot;
  } rows[] = {DRIVER_CALLS(DRIVER_ROW)};
  for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
    void *call = NULL;
    const cudaError_t error =
        cudaGetDriverEntryPointByVersion(rows[i].name, &call, DRIVER_VERSION, cudaEnableLegacyStream, NULL);
    if (error) return error;
    if (!call) return cudaErrorInsufficientDriver;
    memcpy(rows[i].slot, (const void *)&call, sizeof call);
  }
  return cudaSuccess;
}

cudaError_t driver_load(void) {
  static bool is_loaded;
  const cudaError_t error = is_loaded ? cudaSuccess : look_up_calls();
  is_loaded = !error;
  return error;
}

cudaError_t driver_start(void) {
  if (driver.context) return cudaSuccess;
  cudaError_t error = cudaGetDevice(&driver.ordinal);
  if (!error) error = driver_load();
  // The two APIs number these errors alike.
  if (!error) error = (cudaError_t)driver.cuDeviceGet(&driver.device, driver.ordinal);
  if (!error) error = (cudaError_t)driver.cuDevicePrimaryCtxRetain(&driver.context, driver.device);
  if (!error) driver_enter();
  return error;
}

void driver_stop(void) {
  if (!driver.context) return;
  driver_leave();
  driver.cuDevicePrimaryCtxRelease(driver.device);
  driver.context = NULL;
}

CUresult driver_enter(void) {
  CUcontext current = NULL;
  CUresult result = driver.context ? CUDA_SUCCESS : CUDA_ERROR_INVALID_CONTEXT;
  has_pushed = !result && (driver.cuCtxGetCurrent(&current) || current != driver.context);
  if (has_pushed) result = driver.cuCtxPushCurrent(driver.context);
  entered = result == CUDA_SUCCESS;
  program_capture_mode = CU_STREAM_CAPTURE_MODE_RELAXED;
  if (entered) driver.cuThreadExchangeStreamCaptureMode(&program_capture_mode);
  return result;
}

void driver_leave(void) {
  if (!entered) return;
  CUcontext popped = NULL;
  driver.cuThreadExchangeStreamCaptureMode(&program_capture_mode);
  if (has_pushed) driver.cuCtxPopCurrent(&popped);
  entered = false;
}

bool driver_was_current(void) { return entered && !has_pushed; }

bool driver_current_device(int *device) {
  const cudaError_t program_error = cudaPeekAtLastError(), error = cudaGetDevice(device);
  if (!error) return true;
  if (error == cudaErrorCudartUnloading || error == cudaErrorInitializationError ||
      error == cudaErrorNotPermitted)
    return false;
  if (!program_error) cudaGetLastError();
  *device = driver.ordinal;
  return true;
}

// The legacy stream gives an error while another that it would wait for is captured, and takes no work.
bool driver_is_capturing(CUstream stream) {
  CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
  return !driver_load() && !driver.cuStreamIsCapturing(stream, &status) &&
         status != CU_STREAM_CAPTURE_STATUS_NONE;
}

void driver_must(CUresult result, const char *doing) {
  if (result == CUDA_SUCCESS) return;
  if (result == CUDA_ERROR_DEINITIALIZED)
    report_fatal(
        "shared memory is used after CUDA has shut down, by an exit handler or a static object that is "
        "older than the first CUDA call; read it before main returns");
  const char *text = NULL;
  driver.cuGetErrorString(result, &text);
  report_fatal("%s failed: %s (CUDA error %d)", doing, text ? text : "unknown error", (int)result);
}
