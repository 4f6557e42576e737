// Stage 4: a module to a C file, with the tables and the registration function that the library needs.
#ifndef PTX2C_EMIT_H
#define PTX2C_EMIT_H

#include "ptx.h"

#include <stdio.h>

// `module_id` is nvcc's name for a relocatable module (-rdc=true), or NULL for a whole one.
void emit_module(FILE *out, const struct module *module, const char *module_id);

#endif
