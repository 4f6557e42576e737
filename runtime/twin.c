#include "twin.h"

#include <stdlib.h>
#include <string.h>

#include "stats.h"
#include "transfer.h"

// Most of a twin is unchanged, and is passed over this many bytes at a time.
enum { COMPARED_AT_ONCE = 256 };

struct twin {
  uintptr_t address;
  size_t size;
  char *copies; // from before the work, then from after it
};

static LIST(struct twin) twins;

void twin_add(struct blocks run) {
  const size_t size = blocks_size(run);
  LIST_PUSH(twins, (struct twin){blocks_address(run), size, report_if_null(calloc(2, size))});
}

bool twin_any(void) { return twins.count > 0; }

static void download(size_t which) {
  for (const struct twin *twin = twins.items; twin < twins.items + twins.count; twin++)
    transfer_add(twin->address, twin->copies + which * twin->size, twin->size);
  stats_add(BYTES_TO_HOST, transfer_run(TO_HOST));
}

void twin_take_copies(void) {
  if (twin_any()) download(0);
}

// Volatile, so that unchanged bytes, which another thread may be storing to, are never rewritten.
void twin_apply(volatile char *host, const char *before, const char *after, size_t size) {
  for (size_t from = 0; from < size; from += COMPARED_AT_ONCE) {
    const size_t to = smaller(from + COMPARED_AT_ONCE, size);
    if (memcmp(before + from, after + from, to - from) == 0) continue;
    for (size_t at = from; at < to; at++)
      if (before[at] != after[at]) host[at] = after[at];
  }
}

void twin_merge(void) {
  if (!twin_any()) return;
  download(1);
  for (const struct twin *twin = twins.items; twin < twins.items + twins.count; twin++) {
    twin_apply((char *)twin->address, twin->copies, twin->copies + twin->size, twin->size);
    free(twin->copies);
  }
  twins.count = 0;
}
