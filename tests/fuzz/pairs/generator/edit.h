// A random change to a program, aimed at one pair, and the random places and steps that changes are made of.
// A change may leave the program in any state: its maker asks the model, and drops what is not well defined.
#ifndef EDIT_H
#define EDIT_H

#include "program.h"

struct edit {
  struct program program;
  int pair;
  variable_set disturbed; // those that are no longer used in the textbook way
};

struct range {
  int from, to;
};

// Notes that the steps of a range may now run at other times, or not at all.
void edit_disturb(struct edit *edit, struct range range);
void edit_insert(struct edit *edit, int at, struct step step);

int edit_own_variable(const struct edit *edit);
// Another variable on the same side, or the same one if there is none.
int edit_other_variable(const struct edit *edit, int variable);

// A step that names the pair and has one of these kinds, or -1.
#define KIND(kind) (1U << (kind))
int edit_own_step(const struct edit *edit, unsigned kinds);
// A place next to one of the pair's steps.
int edit_place(const struct edit *edit);
// Whole statements of one block that contain a step, and at most `most` of them.
struct range edit_range_around(const struct edit *edit, int at, int most);

// A step that stores into a variable's buffer, from the side that owns it.
struct step edit_any_write(const struct edit *edit, int variable);

#endif
