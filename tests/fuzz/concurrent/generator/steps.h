// A rule with its holes filled, and how it gets into a program.
#ifndef STEPS_H
#define STEPS_H

#include "rules.h"

struct step {
  const struct rule *rule;
  struct span target, source;
  int constant, number;
};

// The default stream, the thread's own, or one of those that all share.
int steps_any_stream(int thread);

struct step steps_choose(const struct rule *rule, struct place place);
void steps_obtain(const struct step *step, struct place place);
void steps_note(const struct step *step, int in_order);

// Fills in the text. The oracle's stream is NULL. The result lasts until the next call.
const char *steps_spell(const struct step *step, const char *text, const char *stream);

// Each adds one thing to the program, with the handovers that it needs.
void steps_add_any(void);
void steps_add_launch_beside_a_blocked_call(void);

#endif
