// What the translated files and the link say about the program (adsm/unit.h), and what follows from it.
#ifndef ADSM_UNITS_H
#define ADSM_UNITS_H

// Maps everything if code that was not translated can reach shared memory unseen. It is cheap
// unless a unit has been loaded since the last call.
void units_review(void);

#endif
