// The device's half of the protocol: brackets one launch, copy or memset. The lock is held from
// work_begin to work_end, so that the work is queued in the same step as the states change.
//
//   if (!work_begin(stream)) return call();
//   work_touch(...);
//   work_ready();
//   return work_end(call());
#ifndef ADSM_WORK_H
#define ADSM_WORK_H

#include "for_hooks.h"
#include "object.h"

// Returns false, without the lock, if the work changes no state: nothing lives on the device, or the
// stream is being captured.
bool work_begin(CUstream stream);

// State what is read before what is overwritten.
void work_touch(struct object *object, uintptr_t begin, uintptr_t end, adsmMode mode);
void work_touch_everything(adsmMode mode);

// Returns once the device has what the work needs.
void work_ready(void);

// Takes and returns the result of queueing the work.
cudaError_t work_end(cudaError_t queued) FOR_HOOKS(work_end);

#endif
