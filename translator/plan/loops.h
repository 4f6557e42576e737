// What is known about a loop: how it counts, and what stays the same inside it.
#ifndef ADSM_LOOPS_H
#define ADSM_LOOPS_H

#include "../tree.h"

// for (counter = start; counter < bound; counter += step), or any of its relatives.
struct counting {
  const struct variable *counter; // NULL if the loop is not of this kind
  const struct node *start, *bound;
  long long step;
  bool includes_bound;
  bool is_exact; // the counter takes every such value, unless the body jumps out
};

struct loop {
  const struct program *program;
  const struct node *node;
  struct counting counting;
  unsigned effects;
  bool jumps, may_end_early;
  LIST(const struct node *) changes;      // places that it stores to or takes the address of
  LIST(const struct node *) declarations; // inside it
  const char *obstacle;                   // why no acquire can go around it, or NULL
};

struct loop *loop_of(const struct program *program, const struct node *node);
// The nearest loop around the node, or NULL.
const struct node *loop_around(const struct node *node);

// Whether the expression has the same value ahead of the loop as everywhere in it. `*may_trap` is set if
// it loads or divides, and so must not be evaluated unless the program would have.
bool loop_keeps(const struct loop *loop, const struct node *node, bool *may_trap);

// NULL unless the variable is declared in the loop.
const struct node *loop_declaration(const struct loop *loop, const struct variable *variable);

// The value of a variable that is declared in the loop and never changed, or NULL.
const struct node *loop_definition(const struct loop *loop, const struct variable *variable);

#endif
