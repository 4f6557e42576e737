// The handle behind what the runtime API takes for a kernel: the address of a function, or a handle already.
#ifndef ADSM_HOOKS_HANDLE_H
#define ADSM_HOOKS_HANDLE_H

// NULL if there is no such kernel.
const void *adsmInternal_kernel_handle(const void *function) __attribute__((visibility("hidden")));
#define kernel_handle adsmInternal_kernel_handle

#endif
