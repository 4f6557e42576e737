#include "memory.h"

struct block *memory_allocate(struct memory *memory, enum allocator allocator, unsigned cells) {
  if (memory->last_block + 1 == MOST_BLOCKS) {
    memory->has_fault = true;
    return memory->blocks;
  }
  struct block *block = &memory->blocks[++memory->last_block];
  *block = (struct block){.allocator = allocator, .live_cells = cells};
  if (allocator == CALLOC || allocator == VECTOR || allocator == SHARED)
    for (int i = 0; i < CELLS; i++) block->cells[i] = ZERO;
  return block;
}

static enum allocator family_of(enum allocator allocator) { return allocator == CALLOC ? MALLOC : allocator; }

void memory_release(struct memory *memory, struct block *block, enum allocator allocator) {
  if (!block->live_cells || family_of(block->allocator) != family_of(allocator)) memory->has_fault = true;
  if (allocator != DEVICE) memory_access(memory, block, 0, HOST, true);
  block->live_cells = 0;
}

// The streams are blocking ones, so the default stream is in order with each of the others.
static unsigned unordered_with(int stream) {
  if (stream == HOST) return ~0U;
  return stream ? ~(1U | 1U << stream) : 0;
}

void memory_access(struct memory *memory, struct block *block, unsigned cells, int stream, bool writes) {
  if (cells & ~block->live_cells) memory->has_fault = true;
  if ((block->writers | (writes ? block->readers : 0)) & unordered_with(stream)) memory->has_race = true;
  if (stream != HOST) *(writes ? &block->writers : &block->readers) |= 1U << stream;
}

void memory_wait(struct memory *memory, int stream) {
  const unsigned still_busy = stream ? ~(1U << stream) : 0;
  for (int i = 0; i <= memory->last_block; i++) {
    memory->blocks[i].readers &= still_busy;
    memory->blocks[i].writers &= still_busy;
  }
}

void memory_leave(struct memory *memory) {
  for (int i = 0; i <= memory->last_block; i++)
    if (memory->blocks[i].allocator != DEVICE) memory_access(memory, &memory->blocks[i], 0, HOST, true);
}
