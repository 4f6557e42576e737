// Edits of the user's text that keep its comments and its layout.
#ifndef ADSM_CONVERT_PATCHES_H
#define ADSM_CONVERT_PATCHES_H

#include "spelling.h"

struct patch {
  struct stretch stretch; // an empty one stands for the spot after the token ahead of it
  const char *text;
  bool leads;       // an insertion goes ahead of the next token instead
  bool keeps_names; // they live on in some patch's text
};
typedef LIST(struct patch) patches;

// Puts them in order, and drops those that are repeated or lie inside another. Returns one that is at odds
// with another or in a file that may not change, or NULL.
const struct patch *patches_settle(patches *all);

// Whether the token is replaced along with others.
bool patches_discard(const patches *all, struct stretch token);

// The tokens on one line, with the patches of single tokens made.
const char *patched_text(const patches *all, struct stretch stretch);

// What starts another statement beside the one at the stretch.
const char *statement_break(struct stretch statement);

// The files that change. Each gets <adsm.h> if it needs it. The patches must be settled.
replacements patches_apply(const patches *all);

#endif
