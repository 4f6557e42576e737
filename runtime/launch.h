// Turns a kernel's summary and arguments into what its launch touches. Call these without the lock.
#ifndef ADSM_LAUNCH_H
#define ADSM_LAUNCH_H

#include "driver.h"

// These start the bracket of work.h and leave it ready, or return false where it is not needed.
bool launch_begin(cudaKernel_t kernel, void *const *arguments, CUstream stream);
bool launch_begin_open(CUstream stream);

// Forgets what is known about kernels, whose handles a device reset may hand out again.
void launch_reset(void);

#endif
