// From a seed to a program: a textbook one, with hazards for some pairs, and then disguised.
#ifndef COMPOSE_H
#define COMPOSE_H

#include "program.h"

// A subtle pair is not plain, yet no input shows its merge. A converter may merge it or keep it.
enum verdict { PLAIN, SUBTLE, UNSAFE, VERDICTS };

void compose_program(struct program *program, unsigned seed);
enum verdict compose_verdict(const struct program *program, int pair);

#endif
