// Stopwatches that count milliseconds. A timer made in one source file works in all of them.
#ifndef ADSM_SDK_TIMERS_H
#define ADSM_SDK_TIMERS_H

#include "base.h"

struct cutil_timer {
  double started, total; // in seconds; the first is 0 while the timer stands still
  int runs, is_taken;
};

// A fixed table never moves under another thread. Timer 0 is never given out.
enum { CUTIL_TIMER_LIMIT = 1 << 16 };
CUTIL_ONE_COPY struct cutil_timer cutil_timers[CUTIL_TIMER_LIMIT];

CUTIL_FUNCTION int cutil_is_timer(unsigned timer) {
  return timer < CUTIL_TIMER_LIMIT && cutil_timers[timer].is_taken;
}

CUTIL_FUNCTION CUTBoolean cutResetTimer(unsigned timer) {
  if (!cutil_is_timer(timer)) return CUTFalse;
  cutil_timers[timer].total = 0;
  cutil_timers[timer].runs = 0;
  if (cutil_timers[timer].started > 0) cutil_timers[timer].started = cutil_seconds();
  return CUTTrue;
}

CUTIL_FUNCTION CUTBoolean cutCreateTimer(unsigned *timer) {
  unsigned free_one = 1;
  while (free_one < CUTIL_TIMER_LIMIT &&
         !__sync_bool_compare_and_swap(&cutil_timers[free_one].is_taken, 0, 1))
    free_one++;
  *timer = free_one % CUTIL_TIMER_LIMIT;
  return cutResetTimer(*timer);
}

CUTIL_FUNCTION CUTBoolean cutDeleteTimer(unsigned timer) {
  if (!cutil_is_timer(timer)) return CUTFalse;
  cutil_timers[timer].started = 0;
  __sync_lock_release(&cutil_timers[timer].is_taken);
  return CUTTrue;
}

CUTIL_FUNCTION CUTBoolean cutStartTimer(unsigned timer) {
  if (!cutil_is_timer(timer)) return CUTFalse;
  cutil_timers[timer].started = cutil_seconds();
  return CUTTrue;
}

CUTIL_FUNCTION double cutil_elapsed(unsigned timer) {
  const double started = cutil_timers[timer].started;
  return cutil_timers[timer].total + (started > 0 ? cutil_seconds() - started : 0);
}

CUTIL_FUNCTION CUTBoolean cutStopTimer(unsigned timer) {
  if (!cutil_is_timer(timer)) return CUTFalse;
  cutil_timers[timer].total = cutil_elapsed(timer);
  cutil_timers[timer].runs += cutil_timers[timer].started > 0;
  cutil_timers[timer].started = 0;
  return CUTTrue;
}

// All the runs since the last reset, with the one in progress.
CUTIL_FUNCTION float cutGetTimerValue(unsigned timer) {
  return cutil_is_timer(timer) ? (float)(cutil_elapsed(timer) * 1e3) : 0;
}

// The mean of the finished runs.
CUTIL_FUNCTION float cutGetAverageTimerValue(unsigned timer) {
  if (!cutil_is_timer(timer) || !cutil_timers[timer].runs) return 0;
  return (float)(cutil_timers[timer].total * 1e3 / cutil_timers[timer].runs);
}

#endif
