// Breaks the runtime from below, as CARELESS says, whatever its sources look like.
// Link with --wrap=cudaGetDriverEntryPointByVersion.
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

__typeof__(cudaGetDriverEntryPointByVersion) __real_cudaGetDriverEntryPointByVersion,
    __wrap_cudaGetDriverEntryPointByVersion;

static CUresult claim_that_it_is_over(CUevent event) {
  (void)event;
  return CUDA_SUCCESS;
}

static CUresult wait_for_ever(CUevent event) {
  for (;;) pause();
  return claim_that_it_is_over(event);
}

static const struct {
  const char *name, *call;
  CUresult (*stand_in)(CUevent event);
} flaws[] = {
    {"never-waits", "cuEventQuery", claim_that_it_is_over},
    {"never-returns", "cuEventSynchronize", wait_for_ever},
};

cudaError_t __wrap_cudaGetDriverEntryPointByVersion(const char *name, void **call, unsigned version,
                                                    unsigned long long flags,
                                                    enum cudaDriverEntryPointQueryResult *status) {
  const cudaError_t error = __real_cudaGetDriverEntryPointByVersion(name, call, version, flags, status);
  const char *wanted = getenv("CARELESS");
  for (size_t i = 0; wanted && i < sizeof flaws / sizeof *flaws; i++)
    if (strcmp(wanted, flaws[i].name) == 0 && strcmp(name, flaws[i].call) == 0)
      memcpy((void *)call, (const void *)&flaws[i].stand_in, sizeof *call);
  return error;
}
