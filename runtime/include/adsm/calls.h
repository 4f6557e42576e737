/* How translated code tells the runtime about a call into a library that runs on the device. It stays within
   GNU C89, like access.h.

   Emitted sources are stored by users: names and meanings here may be added to, never changed. */
#ifndef ADSM_CALLS_H
#define ADSM_CALLS_H
#ifndef ADSM_BUILDING_RUNTIME
#pragma GCC system_header
#endif

#include "access.h"

/* What kind of call it is: one of the first three, and any of the rest. */
enum adsmCallKind {
  ADSM_ON_HOST = 0,         /* it only changes what handles stand for */
  ADSM_ON_DEVICE = 1,       /* it queues work that the hooks do not see */
  ADSM_LAUNCHES = 2,        /* the hooks see its kernels, which touch only what its arguments lead to */
  ADSM_OPEN = 4,            /* it may write any object */
  ADSM_BLOCKS = 8,          /* it is done with its arguments when it returns */
  ADSM_DEFAULT_STREAM = 16, /* as if an argument told of stream 0 */
  ADSM_GROUPED = 32,        /* inside a group, its work may be queued when the group closes */
  ADSM_OPENS_GROUP = 64,
  ADSM_CLOSES_GROUP = 128
};

/* What an argument is, perhaps with ADSM_ONLY_READ. */
enum adsmRole {
  ADSM_NOTHING = 0,
  ADSM_DATA = 1,             /* an address that the device uses, for `size` bytes */
  ADSM_POINTERS = 2,         /* the address of an array of those */
  ADSM_STORED = 3,           /* the address of `size` bytes on the host that hold some */
  ADSM_ANYTHING = 4,         /* an address from which the device may reach any object */
  ADSM_BY_HANDLE = 5,        /* an address that is used on the side that the call's handle is for */
  ADSM_STREAM = 6,           /* the call's stream, or on the host the new one of its keeper */
  ADSM_HANDLE = 7,           /* it gives the call its stream, and the addresses that it keeps */
  ADSM_KEEPER = 8,           /* a handle that takes the call's kept addresses */
  ADSM_KEPT = 9,             /* as ADSM_DATA, in this call and in the later ones that take its keeper */
  ADSM_KEPT_LATEST = 10,     /* the same, until another takes its place */
  ADSM_NEW_HANDLE = 11,      /* where the call stores a keeper of `size` bytes, on the default stream */
  ADSM_NEW_HOST_HANDLE = 12, /* the same, for work on the host */
  ADSM_NEW_DESCRIPTOR = 13,  /* the same, with no stream */
  ADSM_FREED = 14,           /* a handle that the call destroys */
  ADSM_ONLY_READ = 256
};

/* What a function that a stream calls back does with shared memory. One that nobody describes may do
 * anything. */
enum adsmCallbackKind {
  ADSM_USES_ITS_DATA = 1, /* at most the object that its last argument points into */
  ADSM_USES_ITS_DATA_AND_WAITS = 2,
  ADSM_USES_ANYTHING = 3
};

/* A place in the calling thread's stack of calls. 0 stands for none. */
typedef unsigned adsmCall;
#define ADSM_INNERMOST_CALL (~0U)

#ifdef __cplusplus
extern "C" {
#endif

/* Precedes the evaluation of a call's arguments, of which `count` are going to tell of themselves. The states
   change when the last one does. */
ADSM_API adsmCall adsmBeginCall(unsigned kind, unsigned count);
ADSM_API void adsmTell(unsigned role, adsmAddress value, adsmSize size);

/* Follows the call at once. It does nothing if that call has ended. */
ADSM_API void adsmEndCall(adsmCall call);

ADSM_API void adsmDescribeCallback(adsmAddress function, unsigned kind, const char *site);

#ifdef __cplusplus
}
#endif

ADSM_INLINE void adsmLeaveCall(const adsmCall *adsm_call) { adsmEndCall(*adsm_call); }

#endif
