// Telling whether a file or a text is the one that was seen before.
#ifndef ADSM_STAMP_H
#define ADSM_STAMP_H

#include "support.h"

// One word that changes whenever the file is written or replaced.
const char *stamp_of(const char *path);

unsigned long checksum_of(struct text text);

#endif
