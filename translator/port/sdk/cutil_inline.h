// Stands in for the header that most examples of the old SDK include.
#ifndef ADSM_SDK_CUTIL_INLINE_H
#define ADSM_SDK_CUTIL_INLINE_H

#include "cutil_inline_drvapi.h"
#include "cutil_inline_runtime.h"

#define ALIGN_OFFSET(offset, alignment) cutilDrvAlignOffset(offset, alignment)

CUTIL_FUNCTION void print_NVCC_min_spec(const char *example, const char *toolkit, const char *driver) {
  printf("%s needs CUDA %s and driver %s\n", example, toolkit, driver);
}

#endif
