// Follows a place in an inlined callee, or in a loop, back to an object that has a name ahead of the loop.
#ifndef ADSM_SPOTS_H
#define ADSM_SPOTS_H

#include "loops.h"

// The loop itself, or a call that it leads to.
struct frame {
  const struct loop *loop;
  const struct function *function;
  const struct frame *caller; // NULL in the loop
  const struct node *call;    // in the caller
  unsigned depth;
};

struct spot {
  const char *object; // NULL if the place cannot be followed
  const char *path;   // to the place, if the loop could write it; or NULL
  long long offset, object_size;
  bool is_named, is_behind_pointer; // the object is a variable; a pointer leads to it, and not a reference
};

// Whether the variable comes to life inside the frame.
bool frame_owns(const struct frame *frame, const struct variable *variable);

// How the variable is written ahead of the loop, or NULL.
const char *frame_name_for(const struct frame *frame, const struct node *mention);

struct spot spot_of(const struct frame *frame, const struct node *place);

#endif
