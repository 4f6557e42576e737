/* The grammar of the generated programs. A rule says how to write one sort of phrase, as text with holes:

     $sort      a phrase of that sort, or a variable in scope that has the sort
     $^sort     the innermost variable of that sort
     $3..9      a number in that range
     @x         a fresh name, the same for the same letter throughout the rule
     @x=sort    writes nothing, and makes that name a variable of the sort until the enclosing brace closes
     $alone     hides the variables so far, until the enclosing brace closes
     $device    the same, and leaves out the rules that need the host

   The sorts are what keep a program valid, so each rule must keep their promises:

     value      an expression of type cell, which wraps. Like all down to `text`, it has no side effect
     place      an lvalue of type cell
     index      a number below WINDOW;  counter: a number below 8
     any        a pointer to at least WINDOW cells, private or shared
     pointer    the same, in shared memory;  lasting: the same, and alive to the program's end
     either     the same, but private as often as not
     array      a pointer to LARGE shared cells;  far: an index at least WINDOW from their end
     edge       an index near a block boundary, at least 3 * WINDOW from the end
     node       a pointer to a lasting shared Node;  record, pair: an lvalue Node or Pair, private or shared
     text       a shared string of 15 letters
     effect     a value that launches, and so stands only where its order is defined
     plain      one statement that launches nothing
     launch     statements that run kernels and wait for them
     statement  any statements;  block: a few of them, with launches in between */
#ifndef GRAMMAR_H
#define GRAMMAR_H

#include <stdbool.h>

// What a rule needs of the place where it is used.
enum { HOST = 1, ONLY_C = 2, CXX = 4, CXX14 = 8, CXX17 = 16, CXX20 = 32 };

struct rule {
  const char *sort;
  unsigned weight, needs;
  const char *text;
  const char *definition; // goes ahead of the function, and sees none of its variables
  const char *cuda;       // the same, in the CUDA file that goes with a C file
};

// Rules that can be left out together. The list ends with a rule that has no sort.
struct group {
  const char *name;
  unsigned needs;
  const struct rule *rules;
};

extern const struct group core_group, records_group, loops_group, libc_group, macros_group, launches_group,
    kernels_group, references_group, classes_group, conversions_group, virtuals_group, heap_group,
    templates_group, lambdas_group, ranges_group, exceptions_group, algorithms_group, strings_group,
    owners_group, containers_group;

// Returns false if no group has that name, or if programs cannot do without it.
bool grammar_leave_out(const char *name);
void grammar_print_groups(void);

// Fills in the rules of a sort whose needs are all met, and returns their number.
enum { MOST_RULES = 256 };
unsigned grammar_rules(const char *sort, unsigned met, const struct rule *found[MOST_RULES]);

#endif
