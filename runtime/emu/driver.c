// The driver calls that cudaGetDriverEntryPointByVersion hands out. The driver and the runtime share their
// handles and the numbers of their errors, so most are a cast. None touches the runtime's last error.
#include "device.h"
#include "memory.h"
#include "modules.h"
#include "queue.h"
#include "transfer.h"

static struct CUctx_st {
  char unused;
} primary_context;
static _Thread_local unsigned pushed_contexts;

static CUresult get_device(CUdevice *device, int ordinal) {
  return ordinal ? CUDA_ERROR_INVALID_DEVICE : (CUresult)ANSWER(device, 0);
}

static CUresult get_attribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  return (CUresult)device_attribute(value, (int)attribute, device);
}

static CUresult retain_context(CUcontext *context, CUdevice device) {
  return device ? CUDA_ERROR_INVALID_DEVICE : (CUresult)ANSWER(context, &primary_context);
}

static CUresult release_context(CUdevice device) { return device ? CUDA_ERROR_INVALID_DEVICE : CUDA_SUCCESS; }

static CUresult push_context(CUcontext context) {
  if (context != &primary_context) return CUDA_ERROR_INVALID_CONTEXT;
  pushed_contexts++;
  return CUDA_SUCCESS;
}

static CUresult pop_context(CUcontext *context) {
  if (!pushed_contexts) return CUDA_ERROR_INVALID_CONTEXT;
  pushed_contexts--;
  if (context) *context = &primary_context;
  return CUDA_SUCCESS;
}

static CUresult exchange_capture_mode(CUstreamCaptureMode *mode) {
  static _Thread_local CUstreamCaptureMode current = CU_STREAM_CAPTURE_MODE_GLOBAL;
  if (!mode) return CUDA_ERROR_INVALID_VALUE;
  const CUstreamCaptureMode previous = current;
  current = *mode;
  *mode = previous;
  return CUDA_SUCCESS;
}

static CUresult get_error_string(CUresult error, const char **text) {
  return (CUresult)ANSWER(text, cudaGetErrorString((cudaError_t)error));
}

static CUresult get_memory_info(size_t *available, size_t *total) {
  if (available) *available = memory_available();
  if (total) *total = MEMORY_CAPACITY;
  return CUDA_SUCCESS;
}

static CUresult get_granularity(size_t *granularity, const CUmemAllocationProp *properties,
                                CUmemAllocationGranularity_flags option) {
  if (!properties || option > CU_MEM_ALLOC_GRANULARITY_RECOMMENDED) return CUDA_ERROR_INVALID_VALUE;
  return (CUresult)ANSWER(granularity, MEMORY_GRANULARITY);
}

static CUresult allocate_pinned(void **pointer, size_t size, unsigned flags) {
  if (flags >= MEMORY_PERMANENT) return CUDA_ERROR_INVALID_VALUE;
  return (CUresult)memory_allocate(pointer, size, MEMORY_PINNED, flags);
}

static CUresult free_pinned(void *pointer) {
  const cudaError_t error = queue_wait_for_all();
  return (CUresult)(error ? error : memory_release(pointer, 1 << MEMORY_PINNED));
}

static CUresult copy_to_device(CUdeviceptr to, const void *from, size_t size, CUstream stream) {
  return (CUresult)transfer_copy_bytes((void *)to, from, size, cudaMemcpyHostToDevice, stream,
                                       TRANSFER_ASYNC);
}

static CUresult copy_to_host(void *to, CUdeviceptr from, size_t size, CUstream stream) {
  return (CUresult)transfer_copy_bytes(to, (void *)from, size, cudaMemcpyDeviceToHost, stream,
                                       TRANSFER_ASYNC);
}

static CUresult fill(CUdeviceptr to, unsigned char value, size_t size, CUstream stream) {
  return (CUresult)transfer_fill_bytes((void *)to, value, size, stream, TRANSFER_ASYNC);
}

static CUresult create_stream(CUstream *stream, unsigned flags) {
  return (CUresult)stream_create(stream, flags, 0);
}
static CUresult destroy_stream(CUstream stream) { return (CUresult)stream_destroy(stream); }
static CUresult wait_for_stream(CUstream stream) { return (CUresult)stream_wait(stream); }
static CUresult query_stream(CUstream stream) { return (CUresult)stream_query(stream); }
static CUresult wait_for_context(void) { return (CUresult)queue_wait_for_all(); }

static CUresult follow_event(CUstream stream, CUevent event, unsigned flags) {
  return flags ? CUDA_ERROR_INVALID_VALUE : (CUresult)stream_follow(stream, event);
}

static CUresult get_stream_id(CUstream stream, unsigned long long *id) {
  struct stream_traits traits;
  const cudaError_t error = stream_describe(stream, &traits);
  return (CUresult)(error ? error : ANSWER(id, traits.id));
}

static CUresult get_stream_flags(CUstream stream, unsigned *flags) {
  struct stream_traits traits;
  const cudaError_t error = stream_describe(stream, &traits);
  return (CUresult)(error ? error : ANSWER(flags, traits.flags));
}

static CUresult is_capturing(CUstream stream, CUstreamCaptureStatus *status) {
  struct stream_traits traits;
  const cudaError_t error = stream_describe(stream, &traits);
  return (CUresult)(error ? error : ANSWER(status, CU_STREAM_CAPTURE_STATUS_NONE));
}

static CUresult create_event(CUevent *event, unsigned flags) { return (CUresult)event_create(event, flags); }
static CUresult destroy_event(CUevent event) { return (CUresult)event_destroy(event); }
static CUresult record_event(CUevent event, CUstream stream) { return (CUresult)event_record(event, stream); }
static CUresult query_event(CUevent event) { return (CUresult)event_query(event); }
static CUresult wait_for_event(CUevent event) { return (CUresult)event_wait(event); }

static bool is_kernel(CUkernel handle) { return handle && modules_find_kernel(handle) == handle; }

static bool is_function(CUfunction handle) {
  const struct CUkern_st *kernel = modules_find_kernel(handle);
  return kernel && &kernel->function == handle;
}

static CUresult get_parameter(CUkernel kernel, size_t index, size_t *offset, size_t *size) {
  if (!is_kernel(kernel)) return CUDA_ERROR_INVALID_HANDLE;
  return (CUresult)modules_describe_parameter(kernel, index, offset, size);
}

static CUresult get_function_parameter(CUfunction function, size_t index, size_t *offset, size_t *size) {
  if (!is_function(function)) return CUDA_ERROR_INVALID_HANDLE;
  return (CUresult)modules_describe_parameter(function, index, offset, size);
}

static CUresult get_kernel_name(const char **name, CUkernel kernel) {
  return is_kernel(kernel) ? (CUresult)ANSWER(name, kernel->code->name) : CUDA_ERROR_INVALID_HANDLE;
}

static CUresult get_function_name(const char **name, CUfunction function) {
  if (!is_function(function)) return CUDA_ERROR_INVALID_HANDLE;
  return (CUresult)ANSWER(name, modules_find_kernel(function)->code->name);
}

static CUresult get_context(CUcontext *context) { return (CUresult)ANSWER(context, &primary_context); }

static struct layout layout_2d(CUmemorytype type, const void *host, CUdeviceptr device, size_t pitch,
                               size_t x, size_t y) {
  const uintptr_t base = type == CU_MEMORYTYPE_HOST ? (uintptr_t)host : device;
  return (struct layout){(void *)(base + y * pitch + x), pitch, 0};
}

static CUresult copy_2d(const CUDA_MEMCPY2D *c, CUstream stream) {
  if (!c) return CUDA_ERROR_INVALID_VALUE;
  return (CUresult)transfer_copy(
      layout_2d(c->dstMemoryType, c->dstHost, c->dstDevice, c->dstPitch, c->dstXInBytes, c->dstY),
      layout_2d(c->srcMemoryType, c->srcHost, c->srcDevice, c->srcPitch, c->srcXInBytes, c->srcY),
      (struct cudaExtent){c->WidthInBytes, c->Height, 1}, cudaMemcpyDefault, stream, TRANSFER_ASYNC);
}

// No graph can be made, so no handle is valid.
static CUresult refuse_handle(void) { return CUDA_ERROR_INVALID_VALUE; }

typedef void any_function(void);

// Compiles only if the function has the type that cuda.h gives the name.
#define SERVES(name, function) #name, _Generic(&(function), __typeof__(&(name)): (any_function *)(function))

static const struct {
  const char *name;
  any_function *function;
} entry_points[] = {
    {SERVES(cuDeviceGet, get_device)},
    {SERVES(cuDeviceGetAttribute, get_attribute)},
    {SERVES(cuDevicePrimaryCtxRetain, retain_context)},
    {SERVES(cuDevicePrimaryCtxRelease, release_context)},
    {SERVES(cuCtxPushCurrent, push_context)},
    {SERVES(cuCtxPopCurrent, pop_context)},
    {SERVES(cuCtxSynchronize, wait_for_context)},
    {SERVES(cuThreadExchangeStreamCaptureMode, exchange_capture_mode)},
    {SERVES(cuGetErrorString, get_error_string)},
    {SERVES(cuMemGetInfo, get_memory_info)},
    {SERVES(cuMemGetAllocationGranularity, get_granularity)},
    {SERVES(cuMemAddressReserve, mapping_reserve)},
    {SERVES(cuMemAddressFree, mapping_unreserve)},
    {SERVES(cuMemCreate, mapping_create)},
    {SERVES(cuMemRelease, mapping_release)},
    {SERVES(cuMemMap, mapping_map)},
    {SERVES(cuMemUnmap, mapping_unmap)},
    {SERVES(cuMemSetAccess, mapping_set_access)},
    {SERVES(cuMemHostAlloc, allocate_pinned)},
    {SERVES(cuMemFreeHost, free_pinned)},
    {SERVES(cuMemcpyHtoDAsync, copy_to_device)},
    {SERVES(cuMemcpyDtoHAsync, copy_to_host)},
    {SERVES(cuMemsetD8Async, fill)},
    {SERVES(cuStreamCreate, create_stream)},
    {SERVES(cuStreamDestroy, destroy_stream)},
    {SERVES(cuStreamSynchronize, wait_for_stream)},
    {SERVES(cuStreamQuery, query_stream)},
    {SERVES(cuStreamWaitEvent, follow_event)},
    {SERVES(cuStreamGetId, get_stream_id)},
    {SERVES(cuStreamGetFlags, get_stream_flags)},
    {SERVES(cuStreamIsCapturing, is_capturing)},
    {SERVES(cuEventCreate, create_event)},
    {SERVES(cuEventDestroy, destroy_event)},
    {SERVES(cuEventRecord, record_event)},
    {SERVES(cuEventQuery, query_event)},
    {SERVES(cuEventSynchronize, wait_for_event)},
    {SERVES(cuKernelGetParamInfo, get_parameter)},
    {SERVES(cuFuncGetParamInfo, get_function_parameter)},
    {SERVES(cuKernelGetName, get_kernel_name)},
    {SERVES(cuFuncGetName, get_function_name)},
    {SERVES(cuCtxGetCurrent, get_context)},
    {SERVES(cuMemcpy2DAsync, copy_2d)},
    {"cuGraphGetNodes", (any_function *)refuse_handle},
    {"cuGraphNodeGetType", (any_function *)refuse_handle},
    {"cuGraphKernelNodeGetParams", (any_function *)refuse_handle},
    {"cuGraphKernelNodeGetAttribute", (any_function *)refuse_handle},
    {"cuGraphMemcpyNodeGetParams", (any_function *)refuse_handle},
    {"cuGraphMemsetNodeGetParams", (any_function *)refuse_handle},
    {"cuGraphHostNodeGetParams", (any_function *)refuse_handle},
    {"cuGraphChildGraphNodeGetGraph", (any_function *)refuse_handle},
};

// Only the calls in which a null stream is the legacy stream exist.
static cudaError_t find_entry_point(const char *name, void **function, unsigned long long flags,
                                    bool per_thread, enum cudaDriverEntryPointQueryResult *status) {
  if (!name || !function) return cudaErrorInvalidValue;
  if (flags == cudaEnablePerThreadDefaultStream || (flags == cudaEnableDefault && per_thread))
    return cudaErrorNotSupported;
  *function = NULL;
  for (size_t i = 0; i < COUNT(entry_points); i++)
    if (strcmp(entry_points[i].name, name) == 0)
      memcpy(function, &entry_points[i].function, sizeof *function);
  if (status) *status = *function ? cudaDriverEntryPointSuccess : cudaDriverEntryPointSymbolNotFound;
  return cudaSuccess;
}

API_TWINS(cudaGetDriverEntryPointByVersion, _ptsz,
          (const char *name, void **function, unsigned version, unsigned long long flags,
           enum cudaDriverEntryPointQueryResult *status),
          version > CUDA_VERSION ? cudaErrorInvalidValue
                                 : find_entry_point(name, function, flags, PER_THREAD, status));
