// The arguments that make libclang see a program as the real compiler does.
#ifndef ADSM_ARGUMENTS_H
#define ADSM_ARGUMENTS_H

#include "front.h"

// The value of a flag of the user's is always a word of its own.
strings arguments_for(const struct parse *parse);

#endif
