// Thrust and CUB: which calls run on the device, and what their kernels can reach.
#ifndef ADSM_ALGORITHMS_H
#define ADSM_ALGORITHMS_H

#include "analyse.h"

// Whether the library follows the operand only on the device, or through copies that the hooks see.
bool is_left_to_device(const struct node *call, const struct node *operand);

// Whether it is an iterator of a device or universal vector, which touches no element by itself.
bool is_device_iterator(const struct type *type);

// Whether it is a call of an algorithm that launches kernels.
bool is_device_algorithm(const struct node *call);

// What its kernels do beyond what the algorithm itself does, through the user's functors and operators. Any
// bit but ANY_OBJECT stands for all that the arguments point to.
struct summary summarise_algorithm(const struct program *program, const struct node *call);

#endif
