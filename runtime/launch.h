// Turns a kernel's summary and arguments into what its launch touches. Call these without the lock.
#ifndef ADSM_LAUNCH_H
#define ADSM_LAUNCH_H

#include "driver.h"
#include "for_hooks.h"

// k<<<config>>>(arguments) pushes its configuration, evaluates its arguments, which may launch too,
// and pops the configuration just before it launches. The summary travels the same way.
void launch_push(void) FOR_HOOKS(launch_push);
void launch_pop(void) FOR_HOOKS(launch_pop);

// These start the bracket of work.h and leave it ready, or return false where it is not needed.
bool launch_begin(cudaKernel_t kernel, void *const *arguments, CUstream stream) FOR_HOOKS(launch_begin);
bool launch_begin_open(CUstream stream) FOR_HOOKS(launch_begin_open);

// Forgets what is known about kernels, whose handles a device reset may hand out again.
void launch_reset(void) FOR_HOOKS(launch_reset);

#endif
