// The program that every seed starts from: rounds of filling, uploading, launching, downloading and checking.
#ifndef TEXTBOOK_H
#define TEXTBOOK_H

#include "program.h"

// It is well defined, and most of its pairs are plain.
void textbook_make(struct program *program, unsigned seed);

#endif
