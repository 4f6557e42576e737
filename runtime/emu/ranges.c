#include "ranges.h"

#include "api.h"

#include <stdlib.h>

static size_t first_ending_after(const struct ranges *set, uintptr_t address) {
  size_t low = 0, high = set->count;
  while (low < high) {
    const size_t middle = low + (high - low) / 2;
    if (range_end(&set->items[middle]) > address)
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}

struct range *ranges_find(const struct ranges *set, uintptr_t start, size_t size) {
  const size_t index = first_ending_after(set, start);
  if (index == set->count) return NULL;
  struct range *range = &set->items[index];
  return range->start <= start || range->start - start < size ? range : NULL;
}

static bool make_room(struct ranges *set) {
  if (set->count < set->capacity) return true;
  const size_t capacity = set->capacity * 2 + 16;
  struct range *items = realloc(set->items, capacity * sizeof *items);
  if (!items) return false;
  set->items = items;
  set->capacity = capacity;
  return true;
}

bool ranges_add(struct ranges *set, struct range range) {
  if (ranges_find(set, range.start, range.size) || !make_room(set)) return false;
  const size_t index = first_ending_after(set, range.start);
  memmove(&set->items[index + 1], &set->items[index], (set->count++ - index) * sizeof range);
  set->items[index] = range;
  return true;
}

void ranges_remove(struct ranges *set, struct range *range) {
  const size_t after = --set->count - (size_t)(range - set->items);
  memmove(range, range + 1, after * sizeof *range);
}

uintptr_t ranges_take(struct ranges *pool, size_t size, size_t alignment) {
  for (size_t i = 0; i < pool->count; i++) {
    const struct range gap = pool->items[i];
    const uintptr_t start = round_up(gap.start, alignment), end = range_end(&gap);
    if (start > end || size > end - start) continue;
    ranges_remove(pool, &pool->items[i]);
    if (start > gap.start) ranges_give(pool, gap.start, start - gap.start);
    if (start + size < end) ranges_give(pool, start + size, end - start - size);
    return start;
  }
  return 0;
}

void ranges_give(struct ranges *pool, uintptr_t start, size_t size) {
  struct range merged = {.start = start, .size = size};
  for (struct range *neighbour; (neighbour = ranges_find(pool, start - 1, size + 2));) {
    if (neighbour->start < start) merged.start = neighbour->start;
    merged.size += neighbour->size;
    ranges_remove(pool, neighbour);
  }
  ranges_add(pool, merged); // without memory to note them, the addresses are merely lost
}
