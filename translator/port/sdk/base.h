// What all the stand-ins share. They are headers alone, for C, C++ and CUDA, so there is no library to link.
#ifndef ADSM_SDK_BASE_H
#define ADSM_SDK_BASE_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

#define CUTIL_FUNCTION static __inline__
// The linker keeps one of these for the whole program.
#define CUTIL_ONE_COPY __attribute__((weak))
#define CUTIL_UNUSED __attribute__((unused))
#ifdef __CUDACC__
#define CUTIL_EITHER_SIDE __host__ __device__
#else
#define CUTIL_EITHER_SIDE
#endif
#ifdef __cplusplus
#define CUTIL_OPTIONAL(parameter) parameter CUTIL_UNUSED = 0
#else
#define CUTIL_OPTIONAL(parameter) parameter CUTIL_UNUSED
#endif

// Old programs expect these from one header or another.
#define CUTIL_API
#define DLL_MAPPING
#ifndef STRCASECMP
#define STRCASECMP strcasecmp
#endif
#ifndef STRNCASECMP
#define STRNCASECMP strncasecmp
#endif

typedef enum CUTBoolean { CUTFalse, CUTTrue } CUTBoolean;

CUTIL_FUNCTION CUTBoolean cutil_boolean(int truth) { return truth ? CUTTrue : CUTFalse; }

CUTIL_FUNCTION void cutFree(void *memory) { free(memory); }

CUTIL_FUNCTION double cutil_seconds(void) {
  struct timeval now;
  gettimeofday(&now, NULL);
  return (double)now.tv_sec + (double)now.tv_usec / 1e6;
}

CUTIL_FUNCTION const char *cutil_base_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

CUTIL_FUNCTION char *cutil_duplicate(const char *string) {
  char *copy = (char *)malloc(strlen(string) + 1);
  if (copy) memcpy(copy, string, strlen(string) + 1);
  return copy;
}

#endif
