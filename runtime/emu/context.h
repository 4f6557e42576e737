// Each device's primary context, which is the only kind, and each thread's stack of current ones.
#ifndef EMU_CONTEXT_H
#define EMU_CONTEXT_H

#include "api.h"

CUcontext context_of(int device);
// NULL if the thread has none.
CUcontext context_current(void);
// Fails if there is no current context, or if a reset has left it inactive.
cudaError_t context_check(void);
// The current context's device, or the first.
int context_device(void);
// A null context stands for the current one.
cudaError_t context_find_device(int *device, CUcontext context);

// What the runtime does: the device's context becomes current and active.
cudaError_t context_choose(int device);
void context_bind(void);
void context_activate(int device);

cudaError_t context_push(CUcontext context);
cudaError_t context_pop(CUcontext *context);
cudaError_t context_replace(CUcontext context);

cudaError_t context_retain(CUcontext *context, int device);
cudaError_t context_release(int device);
bool context_is_active(int device);
cudaError_t context_reset(int device);

cudaError_t context_wait(int device);
// From the current device to the peer.
cudaError_t context_set_peer_access(int peer, bool enabled);

#endif
