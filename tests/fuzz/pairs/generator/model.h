// Runs a program on every input, to tell whether it is well defined and whether a merge would show.
// It only steers the generator: what a program should print comes from compiling it.
#ifndef MODEL_H
#define MODEL_H

#include "program.h"

// It compiles, computes with nothing undefined or freed, stays in bounds, and has no race.
bool model_is_well_defined(const struct program *program);

// Whether two programs print the same, given that the first is well defined.
bool model_agree(const struct program *first, const struct program *second);

// Whether giving a pair one block, and leaving its copies out, changes the output for some input.
bool model_is_unsafe(const struct program *program, int pair);

#endif
