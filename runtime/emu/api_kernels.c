// The runtime API for launching kernels and asking about them.
#include "device.h"
#include "grid.h"
#include "modules.h"
#include "queue.h"

#include <limits.h>
#include <stdlib.h>

enum { ARGUMENT_ALIGNMENT = 256, MAX_NESTED_LAUNCHES = 32, REGISTERS_PER_THREAD = 32 };

struct configuration {
  dim3 grid, block;
  size_t shared_bytes;
  cudaStream_t stream;
};

// The copies of the arguments follow the pointers to them.
struct launch {
  struct work work;
  struct grid grid;
  void *arguments[];
};

static cudaError_t run_launch(struct work *work, cudaError_t fault) {
  return fault ? fault : grid_run(&((struct launch *)work)->grid);
}

static unsigned max_threads_of(const struct CUkern_st *kernel) {
  return kernel->code->max_threads ? kernel->code->max_threads : DEVICE_THREADS_PER_BLOCK;
}

static bool fits(dim3 size, unsigned width, unsigned height, unsigned depth) {
  return size.x - 1 < width && size.y - 1 < height && size.z - 1 < depth;
}

static cudaError_t check_configuration(const struct CUkern_st *kernel, const struct configuration *wanted) {
  const dim3 block = wanted->block;
  if (!fits(wanted->grid, INT_MAX, DEVICE_GRID_HEIGHT, DEVICE_GRID_HEIGHT) ||
      !fits(block, DEVICE_THREADS_PER_BLOCK, DEVICE_THREADS_PER_BLOCK, DEVICE_BLOCK_DEPTH) ||
      block.x * block.y * block.z > DEVICE_THREADS_PER_BLOCK)
    return cudaErrorInvalidConfiguration;
  if (block.x * block.y * block.z > max_threads_of(kernel) ||
      wanted->shared_bytes > (size_t)kernel->dynamic_shared_limit)
    return cudaErrorInvalidValue;
  return cudaSuccess;
}

static struct emu_index index_from(dim3 size) { return (struct emu_index){size.x, size.y, size.z}; }

static cudaError_t launch_kernel(const void *function, struct configuration wanted, void **arguments) {
  const struct CUkern_st *kernel = modules_find_kernel(function);
  const cudaError_t error = kernel ? check_configuration(kernel, &wanted) : cudaErrorInvalidDeviceFunction;
  if (error) return error;
  const struct emu_kernel *code = kernel->code;
  if (code->parameter_count && !arguments) return cudaErrorInvalidValue;

  const size_t header = sizeof(struct launch) + code->parameter_count * sizeof(void *);
  struct launch *launch = malloc(header + ARGUMENT_ALIGNMENT + code->parameter_bytes);
  if (!launch) return cudaErrorMemoryAllocation;
  launch->work = (struct work){.run = run_launch};
  launch->grid = (struct grid){code, launch->arguments, index_from(wanted.grid), index_from(wanted.block),
                               (uint32_t)wanted.shared_bytes};
  char *copies = (char *)round_up((uintptr_t)launch + header, ARGUMENT_ALIGNMENT);
  for (uint32_t i = 0; i < code->parameter_count; i++)
    launch->arguments[i] =
        memcpy(copies + code->parameters[i].offset, arguments[i], code->parameters[i].size);
  return queue_submit(wanted.stream, &launch->work);
}

// Other attributes only tune a launch, but these change what it means.
static cudaError_t launch_extended(const cudaLaunchConfig_t *config, const void *function, void **arguments,
                                   cudaStream_t stream) {
  for (unsigned i = 0; i < config->numAttrs; i++) {
    const cudaLaunchAttribute *attribute = &config->attrs[i];
    if ((attribute->id == cudaLaunchAttributeCooperative && attribute->val.cooperative) ||
        attribute->id == cudaLaunchAttributeProgrammaticEvent ||
        attribute->id == cudaLaunchAttributeLaunchCompletionEvent)
      return cudaErrorNotSupported;
  }
  return launch_kernel(
      function, (struct configuration){config->gridDim, config->blockDim, config->dynamicSmemBytes, stream},
      arguments);
}

// What <<<>>> turns into. nvcc's header for these is C++.
EXPORT unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream);
EXPORT cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes,
                                              cudaStream_t *stream);
EXPORT __typeof__(cudaGetKernel) __cudaGetKernel;
EXPORT cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block, void **arguments,
                                      size_t shared_bytes, cudaStream_t stream);

API_TWINS(__cudaLaunchKernel, _ptsz,
          (cudaKernel_t kernel, dim3 grid, dim3 block, void **arguments, size_t shared_bytes,
           cudaStream_t stream),
          launch_kernel(kernel, (struct configuration){grid, block, shared_bytes, ON(stream)}, arguments));
API_TWINS(cudaLaunchKernel, _ptsz,
          (const void *function, dim3 grid, dim3 block, void **arguments, size_t shared_bytes,
           cudaStream_t stream),
          launch_kernel(function, (struct configuration){grid, block, shared_bytes, ON(stream)}, arguments));
API_TWINS(cudaLaunchKernelExC, _ptsz,
          (const cudaLaunchConfig_t *config, const void *function, void **arguments),
          config ? launch_extended(config, function, arguments, ON(config->stream)) : cudaErrorInvalidValue);

// A stack, because an argument of one launch may make another. It wraps around, because an argument that
// throws leaves its configuration behind.
static _Thread_local struct configuration pushed[MAX_NESTED_LAUNCHES];
static _Thread_local size_t pushed_count;

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream) {
  pushed[pushed_count++ % COUNT(pushed)] = (struct configuration){grid, block, shared_bytes, stream};
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes, cudaStream_t *stream) {
  if (!pushed_count) return error_record(cudaErrorMissingConfiguration);
  const struct configuration *top = &pushed[--pushed_count % COUNT(pushed)];
  *grid = top->grid;
  *block = top->block;
  *shared_bytes = top->shared_bytes;
  *stream = top->stream;
  return cudaSuccess;
}

cudaError_t __cudaGetKernel(cudaKernel_t *handle, const void *function) {
  struct CUkern_st *kernel = modules_find_kernel(function);
  return error_record(kernel ? ANSWER(handle, kernel) : cudaErrorInvalidDeviceFunction);
}

cudaError_t cudaGetKernel(cudaKernel_t *handle, const void *function) {
  return __cudaGetKernel(handle, function);
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t *handle, const void *function) {
  struct CUkern_st *kernel = modules_find_kernel(function);
  return error_record(kernel ? ANSWER(handle, &kernel->function) : cudaErrorInvalidDeviceFunction);
}

cudaError_t cudaFuncGetName(const char **name, const void *function) {
  const struct CUkern_st *kernel = modules_find_kernel(function);
  return error_record(kernel ? ANSWER(name, kernel->code->name) : cudaErrorInvalidDeviceFunction);
}

cudaError_t cudaFuncGetParamInfo(const void *function, size_t index, size_t *offset, size_t *size) {
  return error_record(modules_describe_parameter(function, index, offset, size));
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *answer, const void *function) {
  const struct CUkern_st *kernel = modules_find_kernel(function);
  if (!kernel) return error_record(cudaErrorInvalidDeviceFunction);
  const struct cudaFuncAttributes attributes = {
      .sharedSizeBytes = kernel->code->shared_bytes,
      .maxThreadsPerBlock = (int)max_threads_of(kernel),
      .numRegs = REGISTERS_PER_THREAD,
      .ptxVersion = kernel->code->architecture,
      .binaryVersion = kernel->code->architecture,
      .maxDynamicSharedSizeBytes = kernel->dynamic_shared_limit,
      .preferredShmemCarveout = cudaSharedmemCarveoutDefault,
  };
  return error_record(answer_copy(answer, &attributes, sizeof attributes));
}

cudaError_t cudaFuncSetAttribute(const void *function, enum cudaFuncAttribute attribute, int value) {
  struct CUkern_st *kernel = modules_find_kernel(function);
  if (!kernel) return error_record(cudaErrorInvalidDeviceFunction);
  if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return cudaSuccess;
  if (value < 0 || (size_t)value + kernel->code->shared_bytes > DEVICE_SHARED_OPT_IN)
    return error_record(cudaErrorInvalidValue);
  kernel->dynamic_shared_limit = value;
  return cudaSuccess;
}

cudaError_t cudaFuncSetCacheConfig(const void *function, enum cudaFuncCache preference) {
  (void)preference;
  return error_record(modules_find_kernel(function) ? cudaSuccess : cudaErrorInvalidDeviceFunction);
}

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

static cudaError_t occupancy(int *blocks, const void *function, int threads, size_t dynamic_bytes) {
  const struct CUkern_st *kernel = modules_find_kernel(function);
  if (!kernel) return cudaErrorInvalidDeviceFunction;
  if (threads <= 0) return cudaErrorInvalidValue;
  if ((unsigned)threads > max_threads_of(kernel) || dynamic_bytes > (size_t)kernel->dynamic_shared_limit)
    return ANSWER(blocks, 0);
  const size_t shared_bytes = kernel->code->shared_bytes + dynamic_bytes;
  size_t count = smaller(DEVICE_BLOCKS_PER_MULTIPROCESSOR,
                         DEVICE_THREADS_PER_MULTIPROCESSOR / round_up((size_t)threads, EMU_WARP_SIZE));
  if (shared_bytes) count = smaller(count, DEVICE_SHARED_PER_MULTIPROCESSOR / shared_bytes);
  return ANSWER(blocks, (int)count);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *function, int threads,
                                                          size_t dynamic_bytes) {
  return error_record(occupancy(blocks, function, threads, dynamic_bytes));
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *function,
                                                                   int threads, size_t dynamic_bytes,
                                                                   unsigned flags) {
  (void)flags;
  return error_record(occupancy(blocks, function, threads, dynamic_bytes));
}
