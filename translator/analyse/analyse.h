// Facts about the tree. Run the three passes in this order before asking anything else.
#ifndef ADSM_ANALYSE_H
#define ADSM_ANALYSE_H

#include "../tree.h"
#include "reach.h"
#include "standard.h"

// Sets each node's `use`.
void analyse_uses(const struct program *program);

// device_pointers.c. Returns warnings.
strings analyse_device_pointers(const struct program *program);
// Sets each variable's `is_exposed` and `may_be_shared`.
void analyse_privacy(const struct program *program);
// Sets each function's `effects`.
void analyse_effects(const struct program *program);

// Whether the memory that a node names, or that its value points to, provably is not shared.
bool place_is_private(const struct node *node);
bool value_is_private(const struct node *node);
// The same for the elements of an array or a container.
bool elements_are_private(const struct node *range);
// Whether it is main's argv or envp, which lead to nothing shared however far they are followed.
bool is_program_arguments(const struct node *node);
// Whether the node reads or writes memory that may be shared.
bool is_shared_access(const struct node *node);

enum effect {
  EFFECT_WAITS = 1 << 0,    // launches, or waits for the device or for another thread
  EFFECT_STORES = 1 << 1,   // to memory that a caller can see
  EFFECT_ACCESSES = 1 << 2, // memory that may be shared
  EFFECT_LEAVES = 1 << 3,   // by an exception, a long jump or the end of the program
  EFFECT_ALL = (1 << 4) - 1,
};

// What the node does beyond its own access and its kids: mostly, what the function it calls does.
unsigned hidden_effects(const struct node *node);

// Whether how long a loop runs may depend on what it reads.
bool loop_may_spin(const struct node *loop);

// What a kernel may do to the objects that its parameters point to: a bit for each parameter.
#define ANY_OBJECT ((uint64_t)1 << 63)
struct summary {
  uint64_t reads, writes, polls;
  uint64_t updates; // by atomic operations that the host's may meet
  bool waits;       // for the host, perhaps
  bool runs_users_code;
  const char *why_open;
};
// It serves any function that is called from out of sight. A method's own pointers count as a parameter's.
struct summary summarise_kernel(const struct function *kernel);
void summary_merge(struct summary *into, struct summary other);

#endif
