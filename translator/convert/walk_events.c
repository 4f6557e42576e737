// Adds what the walk meets to the trace, and to what is known of memory.
#include "walk.h"

struct event *record(struct event event) {
  if (!walk.is_recording || walk.on_device) return NULL;
  event.frame = walk.at.frame;
  struct event *added = trace_add(event);
  if (walk.here) trace_link(walk.here, added);
  return walk.here = added;
}

struct event *new_join(void) {
  return walk.is_recording && !walk.on_device ? trace_add((struct event){.kind = EVENT_JOIN}) : NULL;
}

void flow_to(struct event *join) {
  if (join && walk.here && !walk.on_device) trace_link(walk.here, join);
}

void jump_to(struct event *join) {
  flow_to(join);
  if (!walk.on_device) walk.here = NULL;
}

void arrive_at(struct event *join) {
  flow_to(join);
  if (!walk.on_device) walk.here = join;
}

void may_throw(void) { flow_to(walk.at.handler); }

static const struct term *new_term(struct term term) {
  if (!walk.is_recording || walk.on_device) return NULL;
  struct term *made = NEW(struct term);
  *made = term;
  return made;
}

const struct term *constant(long long value) {
  return new_term((struct term){TERM_CONSTANT, .value = value});
}

const struct term *operation(const char *name, const struct term *left, const struct term *right) {
  if (!left || !right) return NULL;
  return new_term((struct term){TERM_OPERATION, .operation = name, .left = left, .right = right});
}

// Loose code may run while the rest of the program changes a global.
static const struct term *loaded_term(struct pointers where, long long size) {
  const struct place place = pointers_only(where);
  const struct variable *variable = place.object ? place.object->variable : NULL;
  if (!place.object || !walk.here || (walk.is_loose && variable && variable->storage >= STORAGE_STATIC))
    return NULL;
  return new_term((struct term){TERM_LOAD, .value = size, .place = place, .after = walk.here});
}

void touch(struct pointers where, bool reads, bool writes) {
  EACH(place, where) {
    if (!is_buffer(place->object)) continue;
    size_t at = 0;
    while (at < walk.touches.count && walk.touches.items[at].object != place->object) at++;
    if (at == walk.touches.count) PUSH(walk.touches, (struct touch){.object = place->object});
    walk.touches.items[at].reads |= reads;
    walk.touches.items[at].writes |= writes;
  }
}

void touch_all_from(struct pointers where, bool writes_first) {
  touch(where, true, writes_first);
  struct pointers reached = memory_load(where, -1);
  for (size_t count = 0; count != reached.count;) {
    count = reached.count;
    reached = pointers_joined(reached, memory_load(reached, -1));
  }
  touch(reached, true, true);
}

// A kernel's accesses come in any order, so each read and write must also follow each write.
void queue_touches(const struct node *at) {
  static const enum event_kind order[] = {EVENT_READ, EVENT_WRITE, EVENT_WRITE, EVENT_READ};
  for (size_t i = 0; i < COUNT_OF(order); i++)
    EACH(each, walk.touches)
      if (order[i] == EVENT_READ ? each->reads : each->writes)
        record((struct event){order[i], .node = at, .place = {each->object, ANYWHERE}, .on_device = true});
  walk.touches.count = 0;
  record((struct event){EVENT_QUEUE, .node = at});
}

void record_access(struct pointers where, struct event event) {
  if (walk.on_device) touch(where, event.kind == EVENT_READ, event.kind == EVENT_WRITE);
  event.is_certain = pointers_only(where).object != NULL;
  EACH(place, where) {
    event.place = *place;
    struct event *added = record(event);
    if (added && event.part_of && event.part_of->kind == EVENT_ALLOCATE && !event.part_of->store)
      event.part_of->store = added;
  }
}

static bool has_buffer(struct pointers where) {
  EACH(place, where)
    if (is_buffer(place->object)) return true;
  return false;
}

// Bytes and long integers can carry a pointer in disguise.
static bool may_hide_pointer(const struct type *type) {
  return type->kind == TYPE_INTEGER && (type->size == 1 || type->size >= (long long)sizeof(void *));
}

static struct pointers own_pointers_in(struct pointers where, long long size) {
  struct pointers found = {0};
  EACH(place, where)
    if (place->object->slots.count) found = pointers_joined(found, memory_load(pointers_at(*place), size));
  return found;
}

// Reads of a status are recorded, to tell whether a store to it can go.
struct value load(struct pointers where, const struct type *type, const struct node *at) {
  const bool is_enumeration = type->kind == TYPE_INTEGER && !type->spelling;
  const long long size = type->kind == TYPE_REFERENCE ? (long long)sizeof(void *) : type->size;
  if (is_pointer(type) || is_enumeration || has_buffer(where))
    record_access(where, (struct event){EVENT_READ, .node = at, .size = size});
  if (is_pointer(type)) return (struct value){.to = memory_load(where, size)};
  if (may_hide_pointer(type)) memory_escape(own_pointers_in(where, size), at);
  return (struct value){.number = type->kind == TYPE_INTEGER ? loaded_term(where, size) : NULL};
}

void store(struct pointers where, const struct type *type, struct value value, const struct node *at) {
  struct event event = {EVENT_WRITE, .node = at, .size = type->size, .number = value.number};
  if (is_aggregate(type)) {
    record_access(value.to, (struct event){EVENT_READ, .node = at, .size = type->size});
    event.number = loaded_term(value.to, type->size);
    event.binding = BINDING_BUFFER;
    if (holds_pointers(type) || own_pointers_in(value.to, type->size).count)
      memory_copy(where, value.to, type->size, at);
  } else if (is_pointer(type)) {
    event.size = sizeof(void *);
    event.binding = value.to.count ? BINDING_BUFFER : BINDING_NULL;
    event.part_of = value.allocation;
    memory_store(where, value.to, at);
  } else if (may_hide_pointer(type) && own_pointers_in(where, type->size).count) {
    memory_store(where, pointers_outside(), at);
  }
  record_access(where, event);
}
