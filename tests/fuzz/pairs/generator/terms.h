// The expressions of generated programs. Each row has its text beside its meaning, which the model follows.
//
// A program has a length `n`, a multiple of 64, and an `input` below INPUTS that no compiler can know. `pass`
// counts the rounds of the innermost loop. The model has CELLS cells in place of n elements: in each half the
// first, the odd ones, the even ones, and the last.
#ifndef TERMS_H
#define TERMS_H

#include <stdbool.h>

enum { INPUTS = 8, CELLS = 8 };

enum extent_name { WHOLE, LOWER, UPPER, BUT_FIRST, BUT_LAST, COUNTED, EVEN, EXTENTS };

// In the texts, $0 is the variable COUNT.
extern const struct extent {
  unsigned cells;
  const char *loop, *test;
  const char *offset, *length; // NULL if it has gaps
} extents[EXTENTS];

enum formula_name { FILL, UPDATE, MAP, COMBINE, ACCUMULATE, SOMETIMES, REVERSE, BROADCAST, FORMULAS };
enum source { SAME_CELL, MIRRORED_CELL, FIRST_CELL };

// In the text, $0 is the output, $1 and $2 are the inputs, and $3 is a constant.
extern const struct formula {
  const char *name, *text;
  int inputs;
  bool keeps_old; // the result depends on what the output held
  enum source source;
} formulas[FORMULAS];

enum { CONDITIONS = 9, TRIP_COUNTS = 5 };

extern const struct condition {
  const char *text;
  unsigned holds_for; // a bit for each input, or for each pass
  bool is_of_pass;
} conditions[CONDITIONS];

extern const struct trip_count {
  const char *text;
  int trips[INPUTS];
} trip_counts[TRIP_COUNTS];

#endif
