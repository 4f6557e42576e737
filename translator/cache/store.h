// A folder of large files that are costly to make, shared by any number of processes. An entry is found only
// while its key, its bytes and every file that it was made from are as they were. Nothing here can fail a
// build: whatever goes wrong is a miss.
#ifndef ADSM_STORE_H
#define ADSM_STORE_H

#include <time.h>

#include "../support.h"

enum shelf {
  SHELF_WATCHED, // the files and folders that the entry was made from
  SHELF_SOUGHT,  // names that were looked up on the include path
  SHELF_MACROS,
  SHELF_COUNT,
};

struct cache_entry {
  const char *payload; // no other entry ever has this path; NULL records that none can be made
  strings shelves[SHELF_COUNT];
};

bool store_find(const char *folder, const char *key, struct cache_entry *entry);

// The sole right to make an entry.
struct claim {
  const char *folder, *key;
  const char *payload; // where to write it
  struct timespec start;
  int lock;
};

// Does not wait: returns false if another process is making the entry.
bool store_claim(const char *folder, const char *key, struct claim *claim);

// Ends the claim. Returns whether the entry was stored; there may be none.
bool store_finish(const struct claim *claim, const struct cache_entry *entry);

#endif
