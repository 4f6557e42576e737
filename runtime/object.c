#include "object.h"

#include <string.h>

#include "transfer.h"

struct object_list objects_dirty = TAILQ_HEAD_INITIALIZER(objects_dirty);
struct object_list objects_current = TAILQ_HEAD_INITIALIZER(objects_current);

static size_t blocks_for(size_t bytes) { return (bytes + BLOCK_SIZE - 1) / BLOCK_SIZE; }

struct blocks blocks_of(struct object *object) {
  return (struct blocks){object, 0, blocks_for(object->size)};
}

static size_t offset_in(const struct object *object, uintptr_t address) {
  return address < object->start ? 0 : smaller(address - object->start, object->size);
}

struct blocks blocks_touching(struct object *object, uintptr_t begin, uintptr_t end) {
  const size_t from = offset_in(object, begin), to = offset_in(object, end);
  return from < to ? (struct blocks){object, from / BLOCK_SIZE, blocks_for(to)}
                   : (struct blocks){object, 0, 0};
}

struct blocks blocks_within(struct object *object, uintptr_t begin, uintptr_t end) {
  const size_t first = blocks_for(offset_in(object, begin)), to = offset_in(object, end);
  return (struct blocks){object, first, larger(first, to == object->size ? blocks_for(to) : to / BLOCK_SIZE)};
}

uintptr_t blocks_address(struct blocks blocks) { return blocks.object->start + blocks.first * BLOCK_SIZE; }

size_t blocks_size(struct blocks blocks) {
  if (blocks.first == blocks.end) return 0;
  return smaller(blocks.end * BLOCK_SIZE, blocks.object->size) - blocks.first * BLOCK_SIZE;
}

bool blocks_allow(struct blocks blocks, enum state least) {
  for (size_t block = blocks.first; block < blocks.end; block++)
    if (object_state(blocks.object, block) < least) return false;
  return true;
}

bool blocks_next_run(struct blocks *rest, enum state state, struct blocks *run) {
  if (!rest->object->blocks_in[state]) return false;
  while (rest->first < rest->end && object_state(rest->object, rest->first) != state) rest->first++;
  *run = (struct blocks){rest->object, rest->first, rest->first};
  while (run->end < rest->end && object_state(rest->object, run->end) == state) run->end++;
  rest->first = run->end;
  return run->first < run->end;
}

static bool is_dirty(const struct object *object) { return object->blocks_in[DIRTY] > 0; }
static bool is_current(const struct object *object) {
  return is_dirty(object) || object->blocks_in[CLEAN] > 0;
}

void blocks_set(struct blocks blocks, enum state state) {
  struct object *object = blocks.object;
  const bool was_dirty = is_dirty(object), was_current = is_current(object);
  for (size_t block = blocks.first; block < blocks.end; block++) {
    object->blocks_in[object_state(object, block)]--;
    object->blocks_in[state]++;
    atomic_store_explicit(&object->states[block], (unsigned char)state, memory_order_release);
  }
  if (was_dirty && !is_dirty(object)) TAILQ_REMOVE(&objects_dirty, object, dirty_link);
  if (!was_dirty && is_dirty(object)) TAILQ_INSERT_TAIL(&objects_dirty, object, dirty_link);
  if (was_current && !is_current(object)) TAILQ_REMOVE(&objects_current, object, current_link);
  if (!was_current && is_current(object)) TAILQ_INSERT_TAIL(&objects_current, object, current_link);
}

void blocks_gather(struct blocks blocks) {
  transfer_add(blocks_address(blocks), (void *)blocks_address(blocks), blocks_size(blocks));
}

// The state bytes of a free slot are all STALE.
void object_open(struct object *object, size_t size) {
  object->size = size;
  object->prefaulted = false;
  object->streak_start = object->streak_end = 0;
  memset(object->blocks_in, 0, sizeof object->blocks_in);
  object->blocks_in[STALE] = blocks_for(size);
  blocks_set(blocks_of(object), CLEAN);
}

void object_close(struct object *object) {
  blocks_set(blocks_of(object), STALE);
  fence_clear(&object->fences);
  object->size = 0;
}
