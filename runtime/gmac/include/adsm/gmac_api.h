/* GMAC's C interface, on adsm's runtime. docs/gmac.md says what each call does here. */
#ifndef ADSM_GMAC_API_H
#define ADSM_GMAC_API_H

/* GMAC's headers bring these in, and programs count on it. */
#include <assert.h>
#include <pthread.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/types.h>

typedef pthread_t THREAD_T;
typedef pid_t PROCESS_T;
#define FMT_SIZE "%zd"
#define FMT_TID "0x%lx"

typedef enum {
  gmacSuccess,
  gmacErrorMemoryAllocation,
  gmacErrorLaunchFailure,
  gmacErrorNotReady,
  gmacErrorNoAccelerator,
  gmacErrorInvalidValue,
  gmacErrorInvalidAccelerator,
  gmacErrorInvalidAcceleratorFunction,
  gmacErrorInvalidSize,
  gmacErrorAlreadyBound,
  gmacErrorApiFailureBase,
  gmacErrorFeatureNotSupported,
  gmacErrorInsufficientAcceleratorMemory,
  gmacErrorInvalidKernelName,
  gmacErrorUnknown
} gmacError_t;

typedef enum { GMAC_GLOBAL_MALLOC_REPLICATED, GMAC_GLOBAL_MALLOC_CENTRALIZED } GmacGlobalMallocType;

typedef enum { GMAC_PROT_NONE, GMAC_PROT_READ, GMAC_PROT_WRITE, GMAC_PROT_READWRITE } GmacProtection;

typedef enum {
  GMAC_ACCELERATOR_TYPE_UNKNOWN = 0,
  GMAC_ACCELERATOR_TYPE_CPU = 1,
  GMAC_ACCELERATOR_TYPE_GPU = 2,
  GMAC_ACCELERATOR_TYPE_ACCELERATOR = 4
} GmacAcceleratorType;

/* What its pointers lead to lasts as long as the program. */
typedef struct {
  const char *acceleratorName, *vendorName;
  GmacAcceleratorType acceleratorType;
  unsigned vendorId;
  unsigned char isAvailable;
  unsigned computeUnits, maxDimensions;
  const size_t *maxSizes;
  size_t maxWorkGroupSize, globalMemSize, localMemSize, cacheMemSize;
  unsigned driverMajor, driverMinor, driverRev;
} GmacAcceleratorInfo;

#ifdef __cplusplus
extern "C" {
#define ADSM_GMAC_DEFAULT_HINT = GMAC_GLOBAL_MALLOC_CENTRALIZED
#else
#define ADSM_GMAC_DEFAULT_HINT
#endif

gmacError_t gmacMalloc(void **pointer, size_t size);
gmacError_t gmacGlobalMalloc(void **pointer, size_t size, GmacGlobalMallocType hint ADSM_GMAC_DEFAULT_HINT);
gmacError_t gmacFree(void *pointer);
gmacError_t gmacMemoryMap(void *pointer, size_t size, GmacProtection protection);
gmacError_t gmacMemoryUnmap(void *pointer, size_t size);
/* NULL unless the memory is allocated or mapped. */
void *gmacPtr(const void *pointer);
void *gmacMemcpy(void *to, const void *from, size_t size);
void *gmacMemset(void *to, int byte, size_t size);
gmacError_t gmacThreadSynchronize(void);

unsigned gmacGetNumberOfAccelerators(void);
unsigned gmacGetCurrentAcceleratorId(void);
gmacError_t gmacGetAcceleratorInfo(unsigned accelerator, GmacAcceleratorInfo *info);
gmacError_t gmacGetFreeMemory(unsigned accelerator, size_t *size);
gmacError_t gmacMigrate(unsigned accelerator);

void gmacSend(THREAD_T thread);
void gmacCopy(THREAD_T thread);
void gmacReceive(void);
void gmacSendReceive(THREAD_T thread);

gmacError_t gmacGetLastError(void);
const char *gmacGetErrorString(gmacError_t error);

#ifdef __cplusplus
}

extern "C++" {
template <class T> inline T *gmacPtr(const T *pointer) {
  return static_cast<T *>(gmacPtr(static_cast<const void *>(pointer)));
}
}
#endif

#endif
