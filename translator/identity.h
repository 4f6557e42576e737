// Makes libclang take the branches that the real compiler takes where the user's code asks which
// compiler it is. System headers must go on seeing clang, so the macros are renamed in the user's
// directives alone, to names of the same length, which keeps every offset.
#ifndef ADSM_IDENTITY_H
#define ADSM_IDENTITY_H

#include "tree.h"

bool identity_is_asked(const struct program *program);

// The -D flags that give the new names the real compiler's values.
strings identity_defines(const struct request *request);

struct text identity_rename(struct text contents);

#endif
