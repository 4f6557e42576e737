// What the rewrite*.c files share while they turn changes into patches. Each function returns whether the
// text allowed it.
#ifndef ADSM_CONVERT_REWRITE_H
#define ADSM_CONVERT_REWRITE_H

#include "merge.h"

struct rewriting {
  const changes *changes;
  patches *made;
  struct map gone; // nodes
};

// rewrite.c
bool replace(struct rewriting *rewriting, struct stretch stretch, const char *text);
// For a text that is made of the same names.
bool reword(struct rewriting *rewriting, struct stretch stretch, const char *text);
bool has_change_in(const struct rewriting *rewriting, enum change_kind kind, struct stretch stretch);
// The assignment or declaration that takes an expression's value, or NULL.
const struct node *taker_of(const struct node *node);

// rewrite_removals.c
bool drop(struct rewriting *rewriting, const struct node *node);
// The largest statement around the node that does nothing without it, or NULL.
const struct node *quiet_statement_around(const struct node *node, const struct map *gone);
bool undeclare(struct rewriting *rewriting, const struct change *change);

// rewrite_allocations.c
bool drop_initializer(struct rewriting *rewriting, const struct node *declaration);
bool share_allocation(struct rewriting *rewriting, const struct change *change);
bool alias_allocation(struct rewriting *rewriting, const struct change *change);
bool share_free(struct rewriting *rewriting, const struct change *change);

// rewrite_vectors.c
bool rebind_vector(struct rewriting *rewriting, const struct change *change);
bool retype_vector(struct rewriting *rewriting, const struct change *change);

// hoisting.c
bool hoist_vector(struct rewriting *rewriting, const struct change *change);

#endif
