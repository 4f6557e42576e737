// What the C++ library can get at through an object, and what it may allocate for it. It never follows a
// raw pointer in one of the user's classes, unless the class hands it out: only the user's code does, and
// that is translated.
//
// Destructors count for nothing here. They touch only bookkeeping, which the runtime keeps (shadow.h).
#ifndef ADSM_REACH_H
#define ADSM_REACH_H

#include "../tree.h"

enum reach {
  REACH_POINTS = 1 << 0, // it can give out addresses in shared memory

  // The library may follow it...
  REACH_BYTES = 1 << 1, // to the objects whose addresses it holds
  REACH_NODES = 1 << 2, // along the nodes of a container
  REACH_DEEP = 1 << 3,  // to any object
  REACH_LENDS = 1 << 4, // to any object, by calling the user's methods, as of an iterator
  REACH_FOLLOWS = REACH_BYTES | REACH_NODES | REACH_DEEP | REACH_LENDS,

  REACH_WRITES = 1 << 5,      // and store there even if it is const, as through a span
  REACH_OWNS = 1 << 6,        // and does so to copy it
  REACH_MOVE_COPIES = 1 << 7, // and even to move it

  // An allocator may give it shared memory, for...
  BUILDS_DATA = 1 << 8,
  BUILDS_CLASSES = 1 << 9,
  BUILDS_NODES = 1 << 10,
  BUILDS_FOREIGN = 1 << 11, // anything: the allocator is not translated
  BUILDS_ANY = BUILDS_DATA | BUILDS_CLASSES | BUILDS_NODES | BUILDS_FOREIGN,
};

unsigned reach_of(const struct type *type);

// The part of that which one library call uses, for an operand of the type. Here REACH_WRITES says that
// the call may store there.
unsigned reach_in_call(const struct node *call, const struct node *operand, const struct type *type);

// What a call, a new-expression, a braced list or a lambda's captures may allocate.
unsigned builds_of(const struct node *node);

#endif
