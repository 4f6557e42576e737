// Writes the result: to OUT, or over the source.
#ifndef ADSM_DELIVER_H
#define ADSM_DELIVER_H

#include "translator/support.h"

// Ends the program if the result or a report would have nowhere to go. It is for before the work.
void delivery_check(void);
void deliver(void);

// `path` is - for standard output.
void deliver_report(const char *path, struct text contents);

#endif
