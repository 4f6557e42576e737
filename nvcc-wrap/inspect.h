// Reads what a link's inputs define and refer to, and whether they were translated.
#ifndef ADSM_INSPECT_H
#define ADSM_INSPECT_H

#include "translator/support.h"

struct symbol {
  const char *name;
  bool is_defined;
  bool can_hold_pointer; // a writable variable of at least that size
};

// An object, a member of an archive, or a shared library.
struct input {
  const char *name;
  bool is_readable, is_translated;
  LIST(struct symbol) symbols; // the global ones
  strings facts;               // the lines of adsm/unit.h
};
typedef LIST(struct input) inputs;

void inspect_file(const char *path, inputs *found);

#endif
