// What a program must satisfy to compile, even in steps that never run.
#ifndef STRUCTURE_H
#define STRUCTURE_H

#include "program.h"

bool structure_is_sound(const struct program *program);

// The opener of the block that a jump from a place would leave or repeat, or one of these.
enum { LEAVES_PROGRAM = -1, NO_TARGET = -2 };
int structure_jump_target(const struct program *program, int at, enum jump jump);

bool structure_is_in_loop(const struct program *program, int at);

#endif
