#include "launch.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>

#include "lock.h"
#include "mapped.h"
#include "work.h"

// How deeply launches may nest in each other's arguments and still keep their summaries.
enum { MAX_NESTING = 16, CAUSE_SIZE = 900 };

#define ANY ((adsmParameters)1 << ADSM_ANY_PARAMETER)
static const adsmSummary open_summary = {.writes = ANY};

static _Thread_local struct {
  adsmSummary described, pushed[MAX_NESTING], popped; // each counts only if it has a site
  unsigned depth;
} summaries;

void adsmDescribeLaunch(const adsmSummary *summary) {
  summaries.described = summary ? *summary : open_summary;
}

void launch_push(void) {
  if (summaries.depth++ < MAX_NESTING) summaries.pushed[summaries.depth - 1] = summaries.described;
  summaries.described = open_summary;
}

void launch_pop(void) {
  const bool kept = summaries.depth && summaries.depth <= MAX_NESTING;
  if (summaries.depth) summaries.depth--;
  summaries.popped = kept ? summaries.pushed[summaries.depth] : open_summary;
}

// Asking the driver costs a microsecond a parameter, so the answers are kept.
struct signature {
  cudaKernel_t kernel;
  size_t sizes[ADSM_ANY_PARAMETER]; // 0: not yet asked
};
static void *signatures;

static int compare_kernels(const void *left, const void *right) {
  const uintptr_t a = (uintptr_t)*(const cudaKernel_t *)left, b = (uintptr_t)*(const cudaKernel_t *)right;
  return (a > b) - (a < b);
}

static struct signature *signature_of(cudaKernel_t kernel) {
  struct signature **found = (struct signature **)tfind((const void *)&kernel, &signatures, compare_kernels);
  if (found) return *found;
  struct signature *added = report_if_null(calloc(1, sizeof *added));
  added->kernel = kernel;
  report_if_null(tsearch(added, &signatures, compare_kernels));
  return added;
}

static size_t parameter_size(cudaKernel_t kernel, size_t index) {
  size_t offset = 0, *size = &signature_of(kernel)->sizes[index];
  if (!*size && kernel) driver.cuKernelGetParamInfo(kernel, index, &offset, size);
  return *size;
}

static void add_parameters(struct touches *touches, cudaKernel_t kernel, void *const *arguments,
                           adsmParameters parameters, adsmMode mode) {
  for (; parameters; parameters &= parameters - 1) {
    const size_t index = (size_t)__builtin_ctzll(parameters);
    const size_t size = index == ADSM_ANY_PARAMETER ? 0 : parameter_size(kernel, index);
    if (size)
      touches_add_stored(touches, arguments[index], size, mode);
    else
      touches_add_everything(touches, mode);
  }
}

static void map_polled(cudaKernel_t kernel, void *const *arguments, const adsmSummary *summary) {
  char cause[CAUSE_SIZE];
  snprintf(cause, sizeof cause,
           "%s: this kernel polls memory while it runs; give it only what it trades with the host",
           summary->site);
  struct touches polled = {0};
  lock_take();
  if (driver.context) add_parameters(&polled, kernel, arguments, summary->polls, ADSM_WRITING);
  mapped_move_touched(&polled, cause);
  lock_drop();
  touches_free(&polled);
}

bool launch_begin(cudaKernel_t kernel, void *const *arguments, CUstream stream) {
  const adsmSummary summary = summaries.popped.site ? summaries.popped : open_summary;
  summaries.popped = open_summary;
  if (summary.polls) map_polled(kernel, arguments, &summary);
  struct touches *touches = work_begin(stream);
  if (!touches) return false;
  add_parameters(touches, kernel, arguments, summary.writes, ADSM_WRITING);
  add_parameters(touches, kernel, arguments, summary.reads & ~summary.writes, ADSM_READING);
  return work_ready();
}

bool launch_begin_open(CUstream stream) {
  struct touches *touches = work_begin(stream);
  if (touches) touches_add_everything(touches, ADSM_WRITING);
  return touches && work_ready();
}

void launch_reset(void) {
  lock_take();
  tdestroy(signatures, free);
  signatures = NULL;
  lock_drop();
}
