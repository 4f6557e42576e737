// What names mean, and where. A name is a node for a variable, a member or a declaration.
#ifndef ADSM_CONVERT_SCOPES_H
#define ADSM_CONVERT_SCOPES_H

#include "spelling.h"

// NULL if the node is no name.
const char *own_name(const struct node *node);
bool is_global(const struct node *name);
bool name_one_thing(const struct node *a, const struct node *b);
// Whether one of the names is written at the token.
bool is_in_tree(nodes named, struct stretch token);

// The local or parameter that a word stands for at a node, or NULL.
const struct variable *local_named(const char *name, const struct node *at);
// From the name to the end of its block.
struct stretch scope_stretch(const struct node *declaration);

// The name that a path (see path_text) starts with.
const struct node *root_of(const struct node *path);
bool means_the_same_at(const struct node *path, const struct node *at);

#endif
