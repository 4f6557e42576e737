// One thread uses a shared word, and then another has the runtime move its block. Nothing orders the two.
// This is not translated, so that it can break the rules: `racy CASE`, with a name from `cases`.
#include <adsm.h>
#include <adsm/access.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static int *words;
static atomic_int turn;

// Relaxed, so that the sanitizer takes no order from it.
static void pass_turn(int to) { atomic_store_explicit(&turn, to, memory_order_relaxed); }
static void await_turn(int own) {
  while (atomic_load_explicit(&turn, memory_order_relaxed) != own) sched_yield();
}

static adsmMark hold_first(adsmMode mode) {
  return adsmAcquireBytes((adsmAddress)words, sizeof *words, mode);
}
static void load_first(void) { adsmCheck((adsmAddress)words, sizeof *words), (void)*(volatile int *)words; }
static void store_held(void) { hold_first(ADSM_WRITING), *words = 1; }
static void store_released(void) { adsmRelease(hold_first(ADSM_WRITING)), *words = 1; }

// The device fills a word, which takes an upload if the block is dirty, and the host fetches it.
static void fill_and_fetch(int *word) {
  if (cudaMemset(word, 2, sizeof *word)) exit(1);
  adsmCheck((adsmAddress)word, sizeof *word);
}

static const struct use {
  const char *name;
  void (*use_first)(void);
  int filled; // which word
} cases[] = {
    {"held-store", store_held, 1},
    {"released-store", store_released, 1},
    {"load-of-the-same-value", load_first, 1},
    {"load-of-a-changing-value", load_first, 0},
};

static void *use_in_turn(void *use) {
  ((const struct use *)use)->use_first();
  pass_turn(1);
  await_turn(2);
  return NULL;
}

static int run(const struct use *use) {
  pthread_t other;
  if (adsmMalloc((void **)&words, 2 * sizeof *words)) return 1;
  if (pthread_create(&other, NULL, use_in_turn, (void *)use)) return 1;
  await_turn(1);
  fill_and_fetch(words + use->filled);
  pass_turn(2);
  return pthread_join(other, NULL);
}

int main(int argc, char **argv) {
  for (size_t i = 0; argc == 2 && i < sizeof cases / sizeof *cases; i++)
    if (strcmp(argv[1], cases[i].name) == 0) return run(&cases[i]);
  return 2;
}
