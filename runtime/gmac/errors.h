// Each of GMAC's calls leaves its outcome as the thread's last error.
#ifndef ADSM_GMAC_ERRORS_H
#define ADSM_GMAC_ERRORS_H

#include <cuda_runtime_api.h>

#include "include/adsm/gmac_api.h"

#define GMAC_INTERNAL(name) __asm__("adsmGmac_" #name) __attribute__((visibility("hidden")))

// Both return what they record. The second also clears the error for CUDA, whose call the program did not
// make.
gmacError_t errors_note(gmacError_t error) GMAC_INTERNAL(errors_note);
gmacError_t errors_note_cuda(cudaError_t error) GMAC_INTERNAL(errors_note_cuda);

#endif
