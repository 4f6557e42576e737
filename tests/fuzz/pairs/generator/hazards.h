// The changes that can make a pair unsafe to merge. To add one, add a function and its row.
#ifndef HAZARDS_H
#define HAZARDS_H

#include "edit.h"

typedef void hazard(struct edit *edit);

hazard *hazards_any(void);

#endif
