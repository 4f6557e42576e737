#include "order.h"

#include <assert.h>
#include <stdint.h>
#include <string.h>

enum { WORDS = MOST_STEPS / 64 };

struct set {
  uint64_t words[WORDS];
};

static struct {
  struct place place;
  struct set implied; // itself, and all that precedes it
} steps[MOST_STEPS];
static int step_count;

// Threads that queue to one stream unordered may do so in either order, so each counts only on what it knows.
static struct {
  struct set over, queued;
} known[MOST_THREADS];

static bool has(const struct set *set, int step) { return set->words[step / 64] >> step % 64 & 1; }
static void insert(struct set *set, int step) { set->words[step / 64] |= (uint64_t)1 << step % 64; }

static void unite(struct set *set, const struct set *more) {
  for (int i = 0; i < WORDS; i++) set->words[i] |= more->words[i];
}

static bool is_blocking(int stream) { return stream < FIRST_NON_BLOCKING || stream >= FIRST_PER_THREAD; }

static bool are_ordered(int a, int b) {
  return a == b || (a == LEGACY && is_blocking(b)) || (b == LEGACY && is_blocking(a));
}

static struct set ahead_of(struct place place) {
  struct set ahead = known[place.thread].over;
  for (int step = 0; place.stream != HOST && step < step_count; step++)
    if (has(&known[place.thread].queued, step) && are_ordered(steps[step].place.stream, place.stream))
      unite(&ahead, &steps[step].implied);
  return ahead;
}

void order_begin(void) {
  step_count = 0;
  memset(known, 0, sizeof known);
}

int order_add(struct place place) {
  assert(step_count < MOST_STEPS);
  const struct set ahead = ahead_of(place);
  const int step = step_count++;
  steps[step].place = place;
  steps[step].implied = ahead;
  insert(&steps[step].implied, step);
  insert(place.stream == HOST ? &known[place.thread].over : &known[place.thread].queued, step);
  return step;
}

struct place order_place(int step) { return steps[step].place; }

bool order_precedes(int step, struct place place) {
  const struct set ahead = ahead_of(place);
  return has(&ahead, step);
}

bool order_knows_of(int thread, int step) {
  return has(&known[thread].queued, step) || has(&known[thread].over, step);
}

void order_add_wait(struct place place, int awaited) {
  assert(order_knows_of(place.thread, awaited));
  unite(&steps[order_add(place)].implied, &steps[awaited].implied);
}

void order_await(int thread, int step) {
  assert(order_knows_of(thread, step));
  unite(&known[thread].over, &steps[step].implied);
}

void order_await_stream(int thread, int stream) {
  for (int step = 0; step < step_count; step++)
    if (has(&known[thread].queued, step) && steps[step].place.stream == stream) order_await(thread, step);
}

void order_await_device(int thread) {
  for (int step = 0; step < step_count; step++)
    if (has(&known[thread].queued, step)) order_await(thread, step);
}

void order_pass(int from_thread, int to_thread) {
  unite(&known[to_thread].over, &known[from_thread].over);
  unite(&known[to_thread].queued, &known[from_thread].queued);
}
