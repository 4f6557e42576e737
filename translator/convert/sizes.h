// Tells whether two sizes are the same, whatever the program's input.
#ifndef ADSM_CONVERT_SIZES_H
#define ADSM_CONVERT_SIZES_H

#include "trace.h"

// They are the same only as long as none of the events that this adds to `sources` happens again.
bool sizes_equal(const struct term *a, const struct term *b, events *sources);

#endif
