// The files that differ from the source's, each with its unified diff.
#ifndef ADSM_CHANGES_H
#define ADSM_CHANGES_H

#include "stage.h"

struct change {
  const struct entry *entry;
  struct text diff; // its names start with a/ and b/
  size_t lines_removed, lines_added;
};
typedef LIST(struct change) changes;

changes changes_find(void);

#endif
