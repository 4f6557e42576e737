// Finds the tests that, made ahead of a loop, show that it cannot meet shared memory.
//
// The loop and its callees must be simple enough to list every way by which they come by an address: a
// variable from outside, or a pointer at a fixed place in an object. If each of those is private, so is every
// address that is computed from them, wherever it is then kept.
#ifndef ADSM_CONFINE_H
#define ADSM_CONFINE_H

#include "loops.h"

struct confinement {
  strings tests;         // each may count on those ahead of it
  bool has_checks;       // of its own
  bool calls_for_checks; // its callees have some
};

// Returns false if there are no such tests.
bool confine_loop(const struct function *function, const struct loop *loop, struct confinement *confinement);

#endif
