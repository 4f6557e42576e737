// A hook stands in for the CUDA call of the same name in translated objects, and may make that call
// itself. The build lists every hook in adsm/hooks.h, which renames the calls at compile time.
//
// Hooks in files that end in _streamed.c are compiled once for each default stream mode. CUDA's own
// macros then give both the hook and the call their _ptds or _ptsz suffix.
#ifndef ADSM_HOOK_H
#define ADSM_HOOK_H

#include <adsm/access.h>
#include <cuda_runtime_api.h>

#define HOOK_NAME(name) adsmHook_##name
#define HOOK(name, result, parameters)                                                                       \
  __typeof__(name) HOOK_NAME(name);                                                                          \
  result HOOK_NAME(name) parameters

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define DEFAULT_STREAM cudaStreamPerThread
#else
#define DEFAULT_STREAM cudaStreamLegacy
#endif

static inline cudaStream_t named_stream(cudaStream_t stream) { return stream ? stream : DEFAULT_STREAM; }

#endif
