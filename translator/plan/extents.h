// Where a statement begins and ends in the text. libclang leaves out its last semicolon, and the pragmas
// that belong to it and must stay directly ahead of it.
#ifndef ADSM_EXTENTS_H
#define ADSM_EXTENTS_H

#include "../tree.h"

// Returns why nothing can go around the loop, or NULL.
const char *loop_extent(const struct node *node, struct span *extent, bool *has_pragma);

// Returns false unless the statement stands under `#pragma omp atomic` and can be wrapped.
bool atomic_extent(const struct node *statement, struct span *extent);

#endif
