// Describes the bytes that an access touches over a whole loop, as an origin plus multiples of counters.
#ifndef ADSM_AFFINE_H
#define ADSM_AFFINE_H

#include "loops.h"

struct range {
  const char
      *array; // if the access is one element, or array[counter] and no more; `arguments` are then its bounds
  const char *arguments; // of adsmAcquireGrid, after the mode
  const char *guard;     // a condition under which the arguments may be evaluated, or NULL
  bool is_complete;      // every byte described is accessed, unless the loop is left early
  bool follows_counter;  // just the first axis moves with the loop's own counter
};

// Returns why the access has no such description ahead of the loop, or NULL.
const char *affine_range(const struct loop *loop, const struct node *access, struct range *range);

// A condition under which the loop is sure to reach the node: empty if it always does, and NULL if there is
// none.
const char *affine_guard(const struct loop *loop, const struct node *node);

#endif
