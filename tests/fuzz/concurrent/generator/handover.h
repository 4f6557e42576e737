// Adds waits to a program, of every kind that CUDA has, until an earlier step precedes a place.
#ifndef HANDOVER_H
#define HANDOVER_H

#include "order.h"

void handover(int step, struct place place);

// The place's thread waits for its stream.
void handover_drain(struct place place);

#endif
