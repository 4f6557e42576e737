// Decides how each host access is covered, and records that as edits, remarks and facts for the link.
#ifndef ADSM_PLAN_H
#define ADSM_PLAN_H

#include "../analyse/analyse.h"
#include "../edits.h"

struct remark {
  struct span span;
  const char *text;
};

struct plan {
  const struct program *program;
  LIST(const struct program *) device_programs; // parses of the device's side, if that differs
  bool device_side_is_unknown;

  struct function *function; // being planned
  LIST(struct remark) remarks;
  strings facts; // lines for ADSM_UNIT
  struct map said, launches;
  LIST(struct launch *) launch_list;
};

// Fills in the plan, and adds the edits to the sources.
void plan_program(struct plan *plan);

// ---- For the files of plan/ ----

void plan_remark(struct plan *plan, struct span span, const char *pattern, ...) PRINTF_LIKE(3);
void plan_fact(struct plan *plan, const char *pattern, ...) PRINTF_LIKE(2);

// The last rung, for what cannot be tied to an object: all shared memory becomes mapped.
void plan_map_everything(struct plan *plan, struct span span, const char *why, const char *advice);

// Puts `macro(` and `)` around a node, or `macro(argument, ` if there is an argument.
void plan_wrap(struct plan *plan, const struct node *node, enum layer layer, const char *macro,
               const char *argument);
// Makes the holds taken inside a store or call end with it, which C++ does by itself.
void plan_end_holds(struct plan *plan, const struct node *expression);
// Whether C's wrappers, which are blocks, would end the life of a compound literal in the node too soon.
bool has_fragile_literal(const struct plan *plan, const struct node *node);

void plan_access(struct plan *plan, const struct node *access);     // access.c
void plan_construct(struct plan *plan, const struct node *node);    // constructs.c
void plan_definition(struct plan *plan);                            // constructs.c
void plan_call(struct plan *plan, const struct node *call);         // calls.c
void plan_library_call(struct plan *plan, const struct node *call); // library.c
void plan_launch(struct plan *plan, const struct node *launch);     // launches.c
void plan_kernel_mention(struct plan *plan, const struct function *kernel, struct span span);
void plan_finish_launches(struct plan *plan);
void plan_clauses(struct plan *plan); // clauses.c
void plan_hoists(struct plan *plan);  // hoist.c

// Hands an argument to code that may be untranslated. `callee` is a symbol, "*", or NULL for "surely is".
void plan_escape(struct plan *plan, const struct node *call, const struct node *operand, const char *callee);

#endif
