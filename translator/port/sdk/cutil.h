// Stands in for the old SDK's libcutil, and for the macros in capitals that came before cutil_inline.h.
#ifndef ADSM_SDK_CUTIL_H
#define ADSM_SDK_CUTIL_H

#include "arguments.h"
#include "checks.h"
#include "compare.h"
#include "cutil_inline_bankchecker.h"
#include "files.h"
#include "images.h"
#include "timers.h"

// Host code may include this with no path to the toolkit.
#if __has_include(<cuda_runtime_api.h>)
#include "runtime_checks.h"
#endif

#define cutilExit(argc, argv) (cutil_prompt((argc), (const char **)(argv)), exit(EXIT_SUCCESS))

#define CUDA_SAFE_CALL(call) cutil_check((call), __FILE__, __LINE__)
#define CUDA_SAFE_CALL_NO_SYNC(call) cutil_check((call), __FILE__, __LINE__)
#define CUDA_SAFE_THREAD_SYNC() cutilSafeThreadSync()
#define CUDA_CHECK_CTX_LOST(message) cutilCheckMsgAndSync(message)
#define CU_SAFE_CALL(call) cutilDrvSafeCall(call)
#define CU_SAFE_CALL_NO_SYNC(call) cutilDrvSafeCall(call)
#define CU_SAFE_CTX_SYNC() cutilDrvCtxSync()
#define CUFFT_SAFE_CALL(call) cufftSafeCall(call)
#define CUT_SAFE_CALL(call) cutilCheckError(call)
#define CUT_SAFE_MALLOC(memory) cutilSafeMalloc(memory)
#define CUT_CONDITION(holds) cutilCondition(holds)
#define CUT_BANK_CHECKER(array, index) cutilBankChecker(array, index)
#define CUT_DEVICE_SYNCHRONIZE() cudaDeviceSynchronize()
#define CUT_DEVICE_RESET() cudaDeviceReset()
#define CUT_EXIT(argc, argv) cutilExit(argc, argv)

#ifdef _DEBUG
#define CUT_CHECK_ERROR(message) cutilCheckMsgAndSync(message)
#else
#define CUT_CHECK_ERROR(message) cutilCheckMsg(message)
#endif

#define CUT_DEVICE_INIT(argc, argv) cutil_start_device((argc), (const char **)(argv))
#define CUT_DEVICE_INIT_DRV(device, argc, argv)                                                              \
  (cutilDrvSafeCall(cuInit(0)),                                                                              \
   cutilDrvSafeCall(cuDeviceGet(&(device), cutil_wanted_device((argc), (const char **)(argv)))))

#endif
