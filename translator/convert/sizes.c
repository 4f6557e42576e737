// A size is a polynomial in values that are not known. Each of those gets a 64-bit hash, and two polynomials
// are taken as one if they agree there.
#include "sizes.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_STEPS = 2000, MOST_JOINS = 50 };

struct number {
  bool is_known, is_constant;
  uint64_t value;
};

struct reckoning {
  events *sources;
  unsigned steps;
};

static uint64_t mix(uint64_t a, uint64_t b) {
  uint64_t bits = (a ^ a >> 31) * 0x9e3779b97f4a7c15U + b + 1;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
  return bits ^ bits >> 31;
}

static bool defines(const struct event *event, const struct term *load) {
  return !event->previous.count ||
         ((event->kind == EVENT_WRITE || event->kind == EVENT_ALLOCATE) &&
          places_overlap(event->place, event->kind == EVENT_WRITE ? event->size : -1, load->place,
                         load->value));
}

// The events from which the load can be reached with no write in between, writes included.
static events region_of(const struct term *load, struct event **origins) {
  static events region; // its memory serves every load
  region.count = 0;
  PUSH(region, load->after);
  origins[load->after->index] = load->after;
  for (size_t i = 0; i < region.count; i++) {
    const struct event *event = region.items[i];
    if (defines(event, load)) continue;
    EACH(before, event->previous) {
      if (origins[(*before)->index] || !(*before)->is_reachable) continue;
      origins[(*before)->index] = *before;
      PUSH(region, *before);
    }
  }
  return region;
}

static struct event *origin_at(struct event *event, struct event *const *origins) {
  struct event *origin = NULL;
  EACH(before, event->previous) {
    struct event *one = origins[(*before)->index];
    if (one && origin && one != origin) return event;
    if (one) origin = one;
  }
  return origin;
}

static int by_index(const void *left, const void *right) {
  const struct event *const *a = left, *const *b = right;
  return ((*a)->index > (*b)->index) - ((*a)->index < (*b)->index);
}

static struct event *only_write(events region, const struct term *load) {
  struct event *found = NULL;
  EACH(event, region) {
    if (!defines(*event, load)) continue;
    if (found) return NULL;
    found = *event;
  }
  return found;
}

// Stays a join once it is one. That may tell equal values apart, and never confuses unequal ones.
static struct event *last_join(events region, const struct term *load, struct event **origins) {
  qsort((void *)region.items, region.count, sizeof(struct event *), by_index);
  EACH(event, region) origins[(*event)->index] = defines(*event, load) ? *event : NULL;
  events joins = {0};
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    const size_t join_count = joins.count;
    EACH(each, region) {
      struct event **origin = &origins[(*each)->index];
      if (*origin) continue;
      *origin = origin_at(*each, origins);
      has_changed |= *origin != NULL;
    }
    for (size_t i = 0; !has_changed && joins.count == join_count && i < region.count; i++) {
      struct event *event = region.items[i];
      if (origins[event->index] != event && origin_at(event, origins) == event) PUSH(joins, event);
    }
    if (joins.count == join_count) continue;
    if (joins.count > MOST_JOINS) return NULL;
    EACH(event, region) origins[(*event)->index] = defines(*event, load) ? *event : NULL;
    EACH(join, joins) origins[(*join)->index] = *join;
    has_changed = true;
  }
  return origins[load->after->index];
}

// The write that the load sees, or the join at which several last met.
static struct event *origin_of(const struct term *load) {
  struct event **origins = (struct event **)calloc(trace.events.count, sizeof(struct event *));
  if (!origins) return NULL;
  const events region = region_of(load, origins);
  struct event *origin = only_write(region, load);
  if (!origin) origin = last_join(region, load, origins);
  free((void *)origins);
  return origin;
}

static struct number reckon(const struct term *term, struct reckoning *reckoning);

static struct number written_number(const struct event *write, const struct term *load,
                                    struct reckoning *reckoning) {
  const long long inset = load->place.offset - write->place.offset;
  if (write->kind != EVENT_WRITE || !write->is_certain || !write->number || inset < 0 ||
      inset + load->value > write->size)
    return (struct number){0};
  if (load->value == write->size) return reckon(write->number, reckoning);
  if (write->number->kind != TERM_LOAD || write->number->value != write->size) return (struct number){0};
  struct term part = *write->number;
  part.place.offset += inset;
  part.value = load->value;
  return reckon(&part, reckoning);
}

static struct number reckon_load(const struct term *load, struct reckoning *reckoning) {
  const struct object *object = load->place.object;
  struct event *origin = object->has_escaped || object->is_repeated ? NULL : origin_of(load);
  if (!origin) return (struct number){0};
  const size_t source_count = reckoning->sources->count;
  const struct number written = written_number(origin, load, reckoning);
  if (written.is_known) return written;
  reckoning->sources->count = source_count;
  PUSH(*reckoning->sources, origin);
  const uint64_t cell = mix(mix((uintptr_t)object, (uint64_t)load->place.offset), (uint64_t)load->value);
  return (struct number){true, false, mix(cell, origin->index)};
}

static struct number reckon_operation(const struct term *term, struct reckoning *reckoning) {
  const struct number a = reckon(term->left, reckoning), b = reckon(term->right, reckoning);
  const char *name = term->operation;
  struct number result = {a.is_known && b.is_known, a.is_constant && b.is_constant, 0};
  const bool divides = result.is_constant && (int64_t)a.value >= 0 && (int64_t)b.value > 0;
  if (equal(name, "+"))
    result.value = a.value + b.value;
  else if (equal(name, "-"))
    result.value = a.value - b.value;
  else if (equal(name, "*"))
    result.value = a.value * b.value;
  else if (equal(name, "<<") && b.is_constant && b.value < 32)
    result.value = a.value << b.value;
  else if (equal(name, "/") && divides)
    result.value = a.value / b.value;
  else
    result =
        (struct number){result.is_known, false,
                        mix(mix(a.value, b.value), text_hash((struct text){(char *)name, strlen(name), 0}))};
  return result;
}

static struct number reckon(const struct term *term, struct reckoning *reckoning) {
  if (!term || reckoning->steps++ > MOST_STEPS) return (struct number){0};
  if (term->kind == TERM_CONSTANT) return (struct number){true, true, (uint64_t)term->value};
  return term->kind == TERM_LOAD ? reckon_load(term, reckoning) : reckon_operation(term, reckoning);
}

bool sizes_equal(const struct term *a, const struct term *b, events *sources) {
  const struct number one = reckon(a, &(struct reckoning){sources, 0}),
                      other = reckon(b, &(struct reckoning){sources, 0});
  return one.is_known && other.is_known && one.value == other.value;
}
