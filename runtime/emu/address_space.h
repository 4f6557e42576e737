// The state that memory.c and mappings.c share, and that nothing else sees.
#ifndef EMU_ADDRESS_SPACE_H
#define EMU_ADDRESS_SPACE_H

#include "memory.h"
#include "ranges.h"

// In a mapping's flags.
enum { ACCESS_DEVICE = 1, ACCESS_HOST = 2 };

struct address_space {
  struct emu_window window; // its size is 0 if nothing could be reserved
  struct ranges regions;    // allocations and mappings, each with its memory_kind
  struct ranges heap;       // free addresses for cudaMalloc
  struct ranges reservable; // free addresses for cuMemAddressReserve
  struct ranges reserved;
  size_t used; // of MEMORY_CAPACITY
};

struct address_space *address_space_lock(void);
void address_space_unlock(void);

#endif
