#include "memory.h"

#include <string.h>

static struct map objects;
static size_t knowledge;
static struct object *outside;

void memory_reset(void) {
  objects = (struct map){0};
  outside = object_for(NULL, NULL, ORIGIN_OUTSIDE);
  outside->start.offset = ANYWHERE;
  outside->has_escaped = true;
}

size_t memory_knowledge(void) { return knowledge; }

struct object *object_for(const void *owner, const void *key, enum origin origin) {
  const uintptr_t keys[] = {(uintptr_t)owner, (uintptr_t)key, origin};
  void **slot = map_slot(&objects, keys, sizeof keys);
  if (*slot) return *slot;
  struct object *object = *slot = NEW(struct object);
  object->origin = origin;
  object->start.object = object;
  return object;
}

struct pointers pointers_outside(void) { return pointers_to(outside); }
struct pointers pointers_to(const struct object *object) { return (struct pointers){&object->start, 1}; }

struct pointers pointers_at(struct place place) {
  struct place *only = NEW(struct place);
  *only = place;
  return (struct pointers){only, 1};
}

static size_t index_of(struct pointers pointers, const struct object *object) {
  size_t at = 0;
  while (at < pointers.count && pointers.items[at].object != object) at++;
  return at;
}

static bool includes(struct pointers all, struct pointers some) {
  EACH(place, some) {
    const size_t at = index_of(all, place->object);
    if (at == all.count || (all.items[at].offset != ANYWHERE && all.items[at].offset != place->offset))
      return false;
  }
  return true;
}

static struct place *copy_of_places(struct pointers pointers, size_t spare) {
  struct place *places = allocate((pointers.count + spare) * sizeof *places);
  for (size_t i = 0; i < pointers.count; i++) places[i] = pointers.items[i];
  return places;
}

// Two offsets into one object become ANYWHERE, so a pointer that walks an array settles.
struct pointers pointers_joined(struct pointers a, struct pointers b) {
  if (includes(a, b)) return a;
  if (!a.count) return b;
  struct place *places = copy_of_places(a, b.count);
  size_t count = a.count;
  EACH(place, b) {
    const size_t at = index_of(a, place->object);
    if (at == a.count)
      places[count++] = *place;
    else if (places[at].offset != place->offset)
      places[at].offset = ANYWHERE;
  }
  return (struct pointers){places, count};
}

static struct pointers with_offsets(struct pointers pointers, long long bytes, bool is_known) {
  bool changes = false;
  EACH(place, pointers) changes |= place->offset != ANYWHERE && (bytes || !is_known);
  if (!changes) return pointers;
  struct place *places = copy_of_places(pointers, 0);
  for (size_t i = 0; i < pointers.count; i++) {
    const long long offset = places[i].offset;
    places[i].offset = is_known && offset != ANYWHERE && offset + bytes >= 0 ? offset + bytes : ANYWHERE;
  }
  return (struct pointers){places, pointers.count};
}

struct pointers pointers_moved(struct pointers pointers, long long bytes) {
  return with_offsets(pointers, bytes, true);
}

struct pointers pointers_anywhere(struct pointers pointers) { return with_offsets(pointers, 0, false); }

struct place pointers_only(struct pointers pointers) {
  return pointers.count == 1 && pointers.items[0].offset != ANYWHERE ? pointers.items[0] : (struct place){0};
}

struct object *pointers_whole(struct pointers pointers) {
  const struct place only = pointers_only(pointers);
  return only.offset ? NULL : only.object;
}

bool places_overlap(struct place a, long long a_size, struct place b, long long b_size) {
  if (a.object != b.object) return false;
  if (a.offset == ANYWHERE || b.offset == ANYWHERE || a_size < 0 || b_size < 0) return true;
  return a.offset < b.offset + b_size && b.offset < a.offset + a_size;
}

static bool slot_lies_in(const struct slot *slot, struct place place, long long size) {
  return places_overlap((struct place){place.object, slot->offset}, sizeof(void *), place, size);
}

struct pointers memory_load(struct pointers where, long long size) {
  struct pointers loaded = {0};
  EACH(place, where) {
    if (place->object->has_escaped) loaded = pointers_joined(loaded, pointers_outside());
    EACH(slot, place->object->slots)
      if (slot_lies_in(slot, *place, size)) loaded = pointers_joined(loaded, slot->held);
  }
  return loaded;
}

static void store_at(struct place place, struct pointers what, const struct node *at) {
  if (place.object->has_escaped) memory_escape(what, at);
  if (place.object == outside || !what.count) return;
  EACH(slot, place.object->slots) {
    if (slot->offset != place.offset) continue;
    knowledge += !includes(slot->held, what);
    slot->held = pointers_joined(slot->held, what);
    return;
  }
  PUSH(place.object->slots, (struct slot){place.offset, what});
  knowledge++;
}

void memory_store(struct pointers where, struct pointers what, const struct node *at) {
  EACH(place, where) store_at(*place, what, at);
}

void memory_copy(struct pointers to, struct pointers from, long long size, const struct node *at) {
  EACH(source, from) {
    const struct object *object = source->object;
    if (object->has_escaped) memory_store(pointers_anywhere(to), pointers_outside(), at);
    // The two may be one object, whose slots then grow.
    for (size_t i = 0, count = object->slots.count; i < count; i++) {
      const struct slot slot = object->slots.items[i];
      if (!slot_lies_in(&slot, *source, size)) continue;
      const bool is_known = slot.offset != ANYWHERE && source->offset != ANYWHERE && size >= 0;
      memory_store(with_offsets(to, slot.offset - source->offset, is_known), slot.held, at);
    }
  }
}

void memory_escape(struct pointers pointers, const struct node *at) {
  EACH(place, pointers) {
    struct object *object = place->object;
    if (object->has_escaped) continue;
    object->has_escaped = true;
    object->escape = at;
    knowledge++;
    EACH(slot, object->slots) memory_escape(slot->held, at);
  }
}
