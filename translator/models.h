// What library functions do with the pointers that they are given.
#ifndef ADSM_MODELS_H
#define ADSM_MODELS_H

#include "tree.h"

enum trait {
  TRAIT_WAITS = 1 << 0,           // it may wait for another thread or for the device
  TRAIT_LEAVES = 1 << 1,          // it may not return
  TRAIT_RETURNS_PRIVATE = 1 << 2, // its result never points to shared memory
  TRAIT_GIVES_PRIVATE = 1 << 3,   // nor does what it stores through its first argument
  TRAIT_RETURNS_CODE = 1 << 4,    // it gives out the address of an untranslated function
  TRAIT_COPIES = 1 << 5,          // it is memcpy or memmove
  TRAIT_FILLS = 1 << 6,           // it is memset
  TRAIT_CALLS_BACK = 1 << 7,      // it runs a host function in stream order
  TRAIT_UNHOOKED = 1 << 8,        // it queues device work that the runtime does not see
  TRAIT_TAKES_RANGE = 1 << 9,     // the row holds only where the first two parameters are a range
  TRAIT_ONLY_POINTS = 1 << 10,    // it does not look into what it takes by reference
};

// `arguments` has a word for each parameter. The last may start with ... and serves all the rest.
//
//   -   nothing is touched          k   the pointer is kept, so its object becomes mapped
//   .   whatever the type implies   f   it is handed to a function that the caller supplies
//   r   it is read                  p   the pointers in what it points to are followed too
//   w   it is read and written      %   as printf's or scanf's arguments: r%, w%
//   c   it is only copied: neither a pointer nor a view is followed
//
// After r or w comes how far: nothing for the whole object, `s` a string, `e` one pointer's worth, `+` to
// the object's end, `t` strtok's string, `2` as many bytes as argument 2 says (from 0), `1*2` a product.
struct model {
  const char *names; // a name that ends in * is a prefix
  const char *arguments;
  unsigned traits;
};

// NULL if the function is not a known library's. A function with no row gets its family's default.
const struct model *model_of(const struct function *function);
bool model_has(const struct function *function, enum trait trait);
const char *model_argument(const struct model *model, size_t index);

#endif
