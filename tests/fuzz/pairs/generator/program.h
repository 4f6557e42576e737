// A two-buffer program as a flat list of steps, which is easy to change at random and to undo by a copy.
#ifndef PROGRAM_H
#define PROGRAM_H

#include <stdbool.h>

#include "terms.h"

// Pair P has the variables 2P, on the host, and 2P + 1. There is no pair 0: COUNT is an integer that can
// stand where a length does.
enum { NONE, COUNT, FIRST_PAIR = 1, PAIR_LIMIT = 7, VARIABLE_LIMIT = 2 * PAIR_LIMIT };
enum { MOST_STEPS = 200, MOST_OPERANDS = 3, STREAMS = 3 };

typedef unsigned variable_set;

enum kind {
  ALLOCATE,
  RELEASE,
  COPY,    // to, from
  CLEAR,   // a memset
  COMPUTE, // out, and the formula's inputs
  REPORT,  // prints a checksum
  WAIT,
  SWAP,
  ASSIGN, // to, from
  RESIZE, // sets COUNT to the length of the extent
  JUMP,
  CLEANUP, // the label

  // These open a block, which END closes. OTHERWISE parts the first three in two.
  BRANCH,
  SWITCH,
  GUARD, // the first part is a destructor, which runs when the second is left
  LOOP,
  SHADOW, // declares its operand anew
  HELPER,
  TWICE, // a helper that is called again, with its two operands in each other's place
  LAMBDA,
  ALIAS, // reaches its operand by another name
  OTHERWISE,
  END,
};

enum jump { NO_JUMP, BREAK, CONTINUE, RETURN, GOTO };

struct step {
  enum kind kind;
  int operands[MOST_OPERANDS];
  enum extent_name extent;
  enum formula_name formula;
  enum jump jump;
  int constant; // of a formula
  int choice;   // a row of `conditions`, or for a loop of `trip_counts`
  int stream;   // 0 is the default stream, where copies block
  bool is_kernel;
  bool is_shifted; // a copy of one half comes from the other
  bool falls_through;
  bool exchanges_pairs; // the other sides of the operands change places too
};

enum allocator { MALLOC, CALLOC, PINNED, NEW, VECTOR, DEVICE, SHARED };
enum home { LOCAL, GLOBAL, FIELD, SLOT };
enum role { INPUT, OUTPUT, IN_PLACE, HOST_ONLY, DEVICE_ONLY };

struct pair {
  enum role role;
  enum allocator allocator; // of the host's side
  enum home home;
  bool is_plain;  // used in the textbook way only, so a converter should merge it
  bool is_merged; // both variables get one block, and the copies between them are left out
};

struct program {
  unsigned seed;
  bool is_c; // it keeps to what a C programmer would write
  int pair_limit, length;
  struct pair pairs[PAIR_LIMIT];
  struct step steps[MOST_STEPS];
};

static inline int host_of(int pair) { return 2 * pair; }
static inline int device_of(int pair) { return 2 * pair + 1; }
static inline int pair_of(int variable) { return variable / 2; }
static inline int other_side(int variable) { return variable ^ 1; }
static inline bool is_device(int variable) { return variable % 2; }
static inline variable_set only(int variable) { return variable ? 1U << variable : 0; }
static inline variable_set both_of(int pair) { return only(host_of(pair)) | only(device_of(pair)); }
static inline bool opens_block(const struct step *step) {
  return step->kind >= BRANCH && step->kind <= ALIAS;
}
static inline bool has_both_sides(const struct pair *pair) { return pair->role < HOST_ONLY; }

enum allocator program_allocator(const struct program *program, int variable);
// Whether a step is the release of a merged pair, or a copy that the merge removes.
bool program_omits(const struct program *program, const struct step *step);

// The variable that stands for another in the second call of a TWICE.
int program_exchanged(const struct step *step, int variable);

void program_insert(struct program *program, int at, struct step step);
void program_append(struct program *program, struct step step);
void program_remove(struct program *program, int at);
void program_wrap(struct program *program, int from, int to, struct step opener);

// The index after a step, or after the END of the block that it opens.
int program_after(const struct program *program, int at);
// The index of a block's OTHERWISE, or of its END if it has one part.
int program_middle(const struct program *program, int opener);
// The opener of the innermost block around a place, or -1.
int program_enclosing(const struct program *program, int at);
// The index of the first step of a kind in a range, or -1.
int program_find(const struct program *program, int from, int to, enum kind kind);

// Of the variables declared outside a range: those it names, and those it gives another value.
variable_set program_uses(const struct program *program, int from, int to);
variable_set program_assigns(const struct program *program, int from, int to);

#endif
