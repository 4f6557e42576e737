// The model's memory. A cell holds a hash of how its value was computed, and a block knows which streams may
// still be using it.
#ifndef MEMORY_H
#define MEMORY_H

#include <stdint.h>

#include "program.h"

enum { UNDEFINED, ZERO, MOST_BLOCKS = 64, HOST = -1 };

struct block {
  enum allocator allocator;
  uint64_t cells[CELLS];
  unsigned live_cells;       // none once it is freed
  unsigned readers, writers; // a bit for each stream
};

struct memory {
  struct block blocks[MOST_BLOCKS]; // the first is what a null pointer gives
  int last_block;
  bool has_fault, has_race;
};

struct block *memory_allocate(struct memory *memory, enum allocator allocator, unsigned cells);
void memory_release(struct memory *memory, struct block *block, enum allocator allocator);

// Notes an access from a stream, or from the HOST.
void memory_access(struct memory *memory, struct block *block, unsigned cells, int stream, bool writes);
// The host waits for a stream. For the default stream, it waits for all.
void memory_wait(struct memory *memory, int stream);
// The program's function returns, and its host buffers may die with it.
void memory_leave(struct memory *memory);

#endif
