// Lets device work write a block while the host holds it. A twin is the device's copy from just
// before the work; whatever differs from it afterwards is the work's doing, and goes to the host byte
// by byte. A correct program never has both sides store to one byte at once, so neither loses a store.
#ifndef ADSM_TWIN_H
#define ADSM_TWIN_H

#include "object.h"

void twin_add(struct blocks run);
bool twin_any(void);

// Call this after the uploads and before the work.
void twin_take_copies(void);

// Call this after the work has finished.
void twin_merge(void);

// Stores on the host just the bytes in which `after` differs from `before`.
void twin_apply(volatile char *host, const char *before, const char *after, size_t size);

#endif
