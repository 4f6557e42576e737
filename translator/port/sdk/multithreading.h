// Stands in for the old SDK's thin layer over POSIX threads.
#ifndef ADSM_SDK_MULTITHREADING_H
#define ADSM_SDK_MULTITHREADING_H

#include <pthread.h>

#include "checks.h"

typedef pthread_t CUTThread;
typedef void *(*CUT_THREADROUTINE)(void *);
#define CUT_THREADPROC void
#define CUT_THREADEND

CUTIL_FUNCTION CUTThread cutStartThread(CUT_THREADROUTINE routine, void *argument) {
  CUTThread thread;
  cutil_check_code(pthread_create(&thread, NULL, routine, argument), "pthread_create", __FILE__, __LINE__);
  return thread;
}

CUTIL_FUNCTION void cutEndThread(CUTThread thread) { pthread_join(thread, NULL); }

CUTIL_FUNCTION void cutDestroyThread(CUTThread thread) { pthread_cancel(thread); }

CUTIL_FUNCTION void cutWaitForThreads(const CUTThread *threads, int count) {
  while (count > 0) cutEndThread(threads[--count]);
}

#endif
