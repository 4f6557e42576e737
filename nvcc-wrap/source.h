// Translates one source of the command, as its compiler will see it.
#ifndef ADSM_WRAP_SOURCE_H
#define ADSM_WRAP_SOURCE_H

#include "command.h"

// A source that --adsm-emit wrote comes back as it is.
struct translation translate_source(const struct command *command, const struct argument *source);

#endif
