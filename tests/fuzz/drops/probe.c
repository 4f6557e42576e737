// Behind the one call of each program that is under test. With DROP=1 the call does nothing. Otherwise it
// is made, and the file `finding` gets the most that it ever did.
#include "probe.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum finding { NEVER_RAN, PRIVATE, ALREADY_RIGHT, SAME_BYTES, ACTED, FINDING_COUNT };
static enum finding finding;
static _Thread_local unsigned locks_taken;

// An acquire takes the runtime's lock only to change a block's state.
int pthread_mutex_lock(pthread_mutex_t *mutex) {
  static int (*real)(pthread_mutex_t *);
  if (!real) *(void **)&real = dlsym(RTLD_NEXT, "pthread_mutex_lock");
  locks_taken++;
  return real(mutex);
}

static void note(enum finding found) { finding = found > finding ? found : finding; }

__attribute__((destructor)) static void report(void) {
  static const char *const names[FINDING_COUNT] = {"never-ran", "private", "already-right", "same-bytes",
                                                   "acted"};
  FILE *file = fopen("finding", "w");
  if (!file || fputs(names[finding], file) < 0 || fclose(file)) abort();
}

static bool is_dropped(void) { return getenv("DROP") != NULL; }

static unsigned digest(adsmAddress at, adsmSize size) {
  unsigned sum = 0;
  for (adsmSize i = 0; i < size; i++) sum = sum * 33 + ((const unsigned char *)at)[i];
  return sum;
}

// What is known ahead of a call. `size` is 0 where its bytes are not.
struct watch {
  adsmAddress at;
  adsmSize size;
  unsigned bytes, locks;
};

static struct watch watch(adsmAddress at, adsmSize size) {
  if (!adsmInArena(at) || size > ADSM_REST / 2) size = 0;
  return (struct watch){at, size, digest(at, size), locks_taken};
}

static void judge(struct watch before, bool is_shared) {
  const bool kept_bytes = before.size && digest(before.at, before.size) == before.bytes;
  note(!is_shared ? PRIVATE : locks_taken == before.locks ? ALREADY_RIGHT : kept_bytes ? SAME_BYTES : ACTED);
}

void probed_adsmCheckAt(adsmAddress at, adsmSize size, const char *site) {
  const struct watch before = watch(at, size);
  if (!is_dropped()) adsmCheckAt(at, size, site);
  judge(before, adsmInArena(at));
}

void probed_adsmHoldAt(adsmMark *first, adsmAddress at, adsmSize extent, adsmMode mode, const char *site) {
  const struct watch before = watch(at, extent);
  if (!is_dropped()) adsmHoldAt(first, at, extent, mode, site);
  judge(before, adsmInArena(at));
}

void probed_adsmHoldAxesAt(adsmMark *first, adsmAddress at, adsmSize width, const adsmAxis *axes,
                           adsmSize count, adsmMode mode, const char *site) {
  const struct watch before = watch(at, 0);
  if (!is_dropped()) adsmHoldAxesAt(first, at, width, axes, count, mode, site);
  judge(before, adsmInArena(at));
}

adsmMark probed_adsmAcquireReachAt(adsmAddress at, adsmSize size, adsmMode mode, const char *site) {
  const struct watch before = watch(at, 0);
  const adsmMark mark = is_dropped() ? 0 : adsmAcquireReachAt(at, size, mode, site);
  judge(before, mark || adsmInArena(at));
  return mark;
}

adsmMark probed_adsmAcquireNodesAt(adsmMode mode, const char *site) {
  const adsmMark mark = is_dropped() ? 0 : adsmAcquireNodesAt(mode, site);
  note(mark ? ACTED : PRIVATE);
  return mark;
}

// The rest cannot be watched, so they count as having acted.
static bool acts(void) {
  note(ACTED);
  return !is_dropped();
}

adsmMark probed_adsmAcquireAllAt(adsmMode mode, const char *site) {
  return acts() ? adsmAcquireAllAt(mode, site) : 0;
}
adsmMark probed_adsmAcquireFuture(adsmContents contents) { return acts() ? adsmAcquireFuture(contents) : 0; }
adsmParameters probed_parameters(adsmParameters parameters) { return acts() ? parameters : 0; }

void probed_adsmKeepBooks(adsmAddress at) {
  if (acts()) adsmKeepBooks(at);
}
