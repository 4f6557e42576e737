// Whether a statement does nothing once some of its calls are gone, as a check of their status does.
#ifndef ADSM_CONVERT_QUIET_H
#define ADSM_CONVERT_QUIET_H

#include "project.h"

// A call in `gone` gives cudaSuccess, which `status` holds too unless it is NULL.
bool is_quiet(const struct node *node, const struct map *gone, const struct variable *status);
bool has_quiet_operands(const struct node *node);

#endif
