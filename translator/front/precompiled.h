// Spares libclang the libraries' headers. They are kept precompiled in two layers: what every file of a
// language gets, and on top of that the includes that a source begins with. No file of the user's is in
// either, so the translation is the same with them and without.
#ifndef ADSM_PRECOMPILED_H
#define ADSM_PRECOMPILED_H

#include "cursor.h"

// Makes what the cache lacks, and adds the arguments that use it. Returns NULL if nothing can be used.
const struct precompiled *precompiled_for(const struct request *request, strings *arguments);

// libclang does not list what is precompiled. Both take NULL.
const struct macro *precompiled_macro(const struct precompiled *precompiled, const char *name);
bool precompiled_holds(const struct precompiled *precompiled, CXFile file);

#endif
