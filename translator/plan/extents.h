// Where a statement begins and ends in the text. libclang leaves out its last semicolon, and the pragmas
// that belong to it and must stay directly ahead of it.
#ifndef ADSM_EXTENTS_H
#define ADSM_EXTENTS_H

#include "../tree.h"

// Whether an edit can go around the node with no macro written out for it.
bool has_clear_edges(const struct node *node);

// Returns why nothing can go around the loop, or NULL.
const char *loop_extent(const struct node *node, struct span *extent, bool *has_pragma);

// Returns false unless the statement stands under `#pragma omp atomic` and can be wrapped.
bool atomic_extent(const struct node *statement, struct span *extent);

// These return false if the text has no such place. The first takes a loop's pragmas in; the second is of a
// declaration outside any function.
bool statement_extent(const struct node *statement, struct span *extent);
bool global_extent(const struct node *declaration, struct span *extent);

// A range-for's declaration, attributes included, and all that follows its closing parenthesis.
bool range_for_extents(const struct node *loop, struct span *declaration, struct span *body);

#endif
