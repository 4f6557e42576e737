// The counters that ADSM_STATS reports at exit. Their names are JSON keys, and so are fixed.
#ifndef ADSM_STATS_H
#define ADSM_STATS_H

#include <stddef.h>

enum counter { BYTES_TO_DEVICE, BYTES_TO_HOST, LAUNCHES, OBJECTS, MAPPED_OBJECTS, COUNTER_COUNT };

void stats_add(enum counter counter, size_t amount);

#endif
