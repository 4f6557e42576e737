// What each pointer may point to, at any time. An object stands for a variable or an allocation in one chain
// of calls. Whatever code out of sight may reach has escaped, and a pointer from such code is to `outside`.
#ifndef ADSM_CONVERT_MEMORY_H
#define ADSM_CONVERT_MEMORY_H

#include "../tree.h"

enum origin {
  ORIGIN_OUTSIDE,
  ORIGIN_VARIABLE, // or a temporary
  ORIGIN_FUNCTION,
  // The rest are buffers.
  ORIGIN_MALLOC,
  ORIGIN_NEW,
  ORIGIN_PINNED,
  ORIGIN_VECTOR,
  ORIGIN_DEVICE,
  ORIGIN_SHARED,
};

enum { ANYWHERE = -1 };

struct place {
  struct object *object;
  long long offset; // or ANYWHERE
};

// Never changed once made. A null pointer has no places.
struct pointers {
  const struct place *items;
  size_t count;
};

struct slot {
  long long offset;
  struct pointers held;
};

struct object {
  enum origin origin;
  struct place start;
  const struct variable *variable;
  struct function *function;
  LIST(struct slot) slots;
  bool has_escaped;
  bool is_repeated; // several may exist at once
  const struct node *escape, *comparison;

  struct event *allocation;
  LIST(struct event *) events;
};

// Forgets every object.
void memory_reset(void);
// Grows whenever something new is learnt.
size_t memory_knowledge(void);

// The same keys give the same object.
struct object *object_for(const void *owner, const void *key, enum origin origin);
static inline bool is_buffer(const struct object *object) { return object->origin >= ORIGIN_MALLOC; }

struct pointers pointers_outside(void);
struct pointers pointers_to(const struct object *object);
struct pointers pointers_at(struct place place);
struct pointers pointers_joined(struct pointers a, struct pointers b);
struct pointers pointers_moved(struct pointers pointers, long long bytes);
struct pointers pointers_anywhere(struct pointers pointers);
// The one place, if it is known exactly; otherwise one with no object.
struct place pointers_only(struct pointers pointers);
// The object whose start is the one place, or NULL.
struct object *pointers_whole(struct pointers pointers);

// The pointers in `size` bytes from `where`; a negative size stands for the whole object.
struct pointers memory_load(struct pointers where, long long size);
void memory_store(struct pointers where, struct pointers what, const struct node *at);
void memory_copy(struct pointers to, struct pointers from, long long size, const struct node *at);
void memory_escape(struct pointers pointers, const struct node *at);

bool places_overlap(struct place a, long long a_size, struct place b, long long b_size);

#endif
