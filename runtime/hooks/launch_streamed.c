// Launches. Only <<<>>> comes with a summary; the other ways may touch any object.
#include "../launch.h"
#include "../stats.h"
#include "../work.h"
#include "hook.h"

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define __cudaLaunchKernel __cudaLaunchKernel_ptsz
#endif
cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block, void **arguments, size_t shared,
                               cudaStream_t stream);

static cudaError_t launched(bool bracketed, cudaError_t queued) {
  if (!queued) stats_add(LAUNCHES, 1);
  return bracketed ? work_end(queued) : queued;
}

HOOK(__cudaLaunchKernel, cudaError_t,
     (cudaKernel_t kernel, dim3 grid, dim3 block, void **arguments, size_t shared, cudaStream_t stream)) {
  const bool bracketed = launch_begin(kernel, arguments, named_stream(stream));
  return launched(bracketed, __cudaLaunchKernel(kernel, grid, block, arguments, shared, stream));
}

HOOK(cudaLaunchKernel, cudaError_t,
     (const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared, cudaStream_t stream)) {
  const bool bracketed = launch_begin_open(named_stream(stream));
  return launched(bracketed, cudaLaunchKernel(kernel, grid, block, arguments, shared, stream));
}

HOOK(cudaLaunchCooperativeKernel, cudaError_t,
     (const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared, cudaStream_t stream)) {
  const bool bracketed = launch_begin_open(named_stream(stream));
  return launched(bracketed, cudaLaunchCooperativeKernel(kernel, grid, block, arguments, shared, stream));
}

HOOK(cudaLaunchKernelExC, cudaError_t,
     (const cudaLaunchConfig_t *config, const void *kernel, void **arguments)) {
  const bool bracketed = config && launch_begin_open(named_stream(config->stream));
  return launched(bracketed, cudaLaunchKernelExC(config, kernel, arguments));
}

HOOK(cudaGraphLaunch, cudaError_t, (cudaGraphExec_t graph, cudaStream_t stream)) {
  const bool bracketed = launch_begin_open(named_stream(stream));
  return launched(bracketed, cudaGraphLaunch(graph, stream));
}
