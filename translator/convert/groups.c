// Gathers the pairs that share lines of code: an edit to a line holds for every call that runs it.
#include "merge.h"

static bool has_object(const struct pair *pair, const struct object *object) {
  return pair->object[HOST] == object || pair->object[DEVICE] == object;
}

static bool has_event(const struct pair *pair, const struct event *event) {
  if (event->kind != EVENT_COPY) return has_object(pair, event->place.object);
  EACH(copy, pair->copies)
    if (*copy == event) return true;
  return false;
}

static struct pair *pair_with(pairs among, const struct event *event) {
  EACH(pair, among)
    if (!(*pair)->obstacle.cause && !(*pair)->is_merged && has_event(*pair, event)) return *pair;
  return NULL;
}

// A vector's type changes instead of its calls.
events edited_events(const struct pair *pair) {
  events all = {0};
  EACH(copy, pair->copies) PUSH(all, *copy);
  for (enum side side = HOST; side < SIDE_COUNT; side++)
    EACH(event, pair->object[side]->events)
      if (((*event)->kind == EVENT_ALLOCATE || (*event)->kind == EVENT_FREE) &&
          pair->object[side]->origin != ORIGIN_VECTOR)
        PUSH(all, *event);
  return all;
}

struct obstacle serves_others(const struct node *at) {
  return (struct obstacle){CAUSE_SHARED_CODE, at, "this line also runs for buffers that stay apart"};
}

static bool is_vector_of(const struct vector_name *name, const struct object *buffer) {
  const struct pointers held = memory_load(name->vectors, sizeof(void *));
  EACH(place, held)
    if (place->object == buffer) return true;
  return false;
}

static bool is_same_spot(struct anchor a, struct anchor b) {
  return a.name == b.name && file_of(a.source) == file_of(b.source);
}

vector_names vector_declarations(const struct object *buffer) {
  vector_names found = {0};
  if (buffer->origin != ORIGIN_VECTOR) return found;
  EACH(name, trace.vector_names) {
    bool is_new = is_vector_of(name, buffer);
    EACH(earlier, found) is_new &= !is_same_spot(earlier->declared, name->declared);
    if (is_new) PUSH(found, *name);
  }
  return found;
}

static bool include(struct merge *merge, pairs all, const struct event *event) {
  if (pair_with(merge->pairs, event)) return true;
  struct pair *pair = pair_with(all, event);
  if (pair) PUSH(merge->pairs, pair);
  return pair != NULL;
}

// Every vector that a parameter or member stands for changes its type with it.
static bool include_vectors(struct merge *merge, pairs all, struct anchor declared) {
  EACH(name, trace.vector_names) {
    const struct pointers held = is_same_spot(name->declared, declared)
                                     ? memory_load(name->vectors, sizeof(void *))
                                     : (struct pointers){0};
    EACH(place, held)
      if (!place->object->allocation || !include(merge, all, place->object->allocation)) return false;
  }
  return true;
}

static struct obstacle gather_vectors(struct merge *merge, pairs all, const struct object *buffer) {
  const vector_names names = vector_declarations(buffer);
  const struct node *at = buffer->allocation->node;
  bool has_owner = buffer->origin != ORIGIN_VECTOR;
  EACH(name, names) {
    has_owner |= !name->is_reference;
    if (!include_vectors(merge, all, name->declared))
      return (struct obstacle){
          CAUSE_SHARED_CODE, at,
          "a parameter or member stands both for this vector and for one that stays apart"};
  }
  return has_owner ? (struct obstacle){0}
                   : (struct obstacle){CAUSE_TEXT, at, "this vector has no declaration of its own"};
}

struct obstacle gather(struct merge *merge, pairs all) {
  for (size_t i = 0; i < merge->pairs.count; i++) {
    const events own = edited_events(merge->pairs.items[i]);
    EACH(event, own) {
      const events siblings = trace_at((*event)->node);
      EACH(sibling, siblings)
        if ((*sibling)->kind == (*event)->kind && !include(merge, all, *sibling))
          return serves_others((*event)->node);
    }
    const struct obstacle found = gather_vectors(merge, all, merge->pairs.items[i]->object[HOST]);
    if (found.cause) return found;
  }
  return (struct obstacle){0};
}

// A host buffer may meet a device buffer of each call of a helper, but otherwise a buffer has one partner.
struct obstacle check_partners(const struct pair *pair, const struct merge *merge, pairs all) {
  for (enum side side = HOST; side < SIDE_COUNT; side++) {
    const struct pair *rival = NULL;
    EACH(each, all)
      if ((*each)->is_merged && has_object(*each, pair->object[side])) rival = *each;
    EACH(each, merge->pairs)
      if (side == DEVICE && *each != pair && has_object(*each, pair->object[side])) rival = *each;
    if (rival)
      return (struct obstacle){
          CAUSE_TAKEN, pair->copies.items[0]->node,
          format("%s goes with %s instead", pair->name[side], rival->name[other_side(side)])};
  }
  return (struct obstacle){0};
}
