#include "launch.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>

#include "lock.h"
#include "mapped.h"
#include "scan.h"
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

// Calls `visit` for each object that the parameters point to. Returns false if they may reach more:
// an address beside an object, as of an array that is counted from 1, tells nothing.
static bool for_each_object(cudaKernel_t kernel, void *const *arguments, adsmParameters parameters,
                            void (*visit)(struct object *object)) {
  if (parameters & ANY) return false;
  for (; parameters; parameters &= parameters - 1) {
    const size_t index = (size_t)__builtin_ctzll(parameters), size = parameter_size(kernel, index);
    if (!size) return false;
    struct scan scan = {arguments[index], size};
    for (uintptr_t address; (address = scan_next(&scan));) {
      struct object *object = heap_find(address);
      if (object) visit(object);
      if (!object && scan_was_aligned(&scan)) return false;
    }
  }
  return true;
}

static void touch_to_read(struct object *object) {
  work_touch(object, object->start, object_end(object), ADSM_READING);
}

static void touch_to_write(struct object *object) {
  work_touch(object, object->start, object_end(object), ADSM_WRITING);
}

static _Thread_local bool moved_any;

static void move(struct object *object) {
  moved_any |= !object->extent->mapped;
  mapped_move(object);
}

static void map_polled(cudaKernel_t kernel, void *const *arguments, const adsmSummary *summary) {
  char cause[CAUSE_SIZE];
  snprintf(cause, sizeof cause,
           "%s: this kernel polls memory while it runs; give it only what it trades with the host",
           summary->site);
  lock_take();
  moved_any = false;
  if (driver.context && !for_each_object(kernel, arguments, summary->polls, move))
    mapped_everything(cause);
  else if (moved_any)
    report_notice("some objects are mapped, which is correct but slow: %s", cause);
  lock_drop();
}

bool launch_begin(cudaKernel_t kernel, void *const *arguments, CUstream stream) {
  const adsmSummary summary = summaries.popped.site ? summaries.popped : open_summary;
  summaries.popped = open_summary;
  if (summary.polls) map_polled(kernel, arguments, &summary);
  if (!work_begin(stream)) return false;
  if (!for_each_object(kernel, arguments, summary.writes, touch_to_write))
    work_touch_everything(ADSM_WRITING);
  else if (!for_each_object(kernel, arguments, summary.reads, touch_to_read))
    work_touch_everything(ADSM_READING);
  work_ready();
  return true;
}

bool launch_begin_open(CUstream stream) {
  if (!work_begin(stream)) return false;
  work_touch_everything(ADSM_WRITING);
  work_ready();
  return true;
}

void launch_reset(void) {
  lock_take();
  tdestroy(signatures, free);
  signatures = NULL;
  lock_drop();
}
