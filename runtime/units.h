// What the translated files and the link say about the program (adsm/unit.h), and what follows from it.
#ifndef ADSM_UNITS_H
#define ADSM_UNITS_H

#include <stdbool.h>

// Maps everything if code that was not translated can reach shared memory unseen. It is cheap
// unless a unit has been loaded since the last call.
void units_review(void);

// Whether a kernel may have come from elsewhere than a translated file, perhaps under the name of one.
bool units_hide_kernels(void);
// Whether a library's handle may be used out of sight: given a stream, or asked for what it keeps.
bool units_hide_handles(void);

#endif
