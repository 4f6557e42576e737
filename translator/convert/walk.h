// What the walk_*.c files share while they go through a program from main, entering each call anew. They go
// round until memory.h has nothing more to learn, and then once more to record the trace.
#ifndef ADSM_CONVERT_WALK_H
#define ADSM_CONVERT_WALK_H

#include "project.h"
#include "trace.h"

// Builds `trace` from `project`.
void walk_program(void);

// That of a struct is its address.
struct value {
  struct pointers to;
  const struct term *number;
  struct event *allocation; // that has just made it
};

struct frame {
  struct function *function;
  const struct frame *caller;
  struct pointers self;
  struct event *end;
  struct map labels;
  size_t cleanup_count; // at its start
};

// Where a break or a continue leads.
struct exit {
  struct event *event;
  size_t cleanup_count;
};

struct cleanup {
  const struct node *scope;
  struct object *object;
  const struct type *type;
};

struct touch {
  struct object *object;
  bool reads, writes;
};

// The part that a call saves and restores.
struct position {
  struct frame *frame;
  struct exit on_break, on_continue;
  struct event *switch_head, *handler;
  unsigned try_depth;
  bool is_repeated;
};

struct walk {
  bool is_recording;
  bool is_loose; // in code that may run at any time, such as a callback
  bool on_device;
  struct event *here;
  struct position at;
  LIST(struct cleanup) cleanups;
  LIST(struct touch) touches; // of the work that is being queued
};
extern struct walk walk;

// walk_roots.c
void loosen(struct function *function);
// For a type whose constructors, destructors and operators may run with no call in the tree.
void loosen_methods(const struct type *type);
struct pointers function_address(struct function *function);
// NULL if the call is recursive, or the program is too large to write out.
struct frame *frame_for(struct function *function, const void *call, const void *variant);
void give_up(const struct node *at, const char *why);

// walk_events.c. Events are NULL unless the trace is being recorded.
struct event *record(struct event event);
struct event *new_join(void);
void flow_to(struct event *join);   // as one way on
void jump_to(struct event *join);   // as the only way on
void arrive_at(struct event *join); // and go on from there
void may_throw(void);
const struct term *constant(long long value);
const struct term *operation(const char *name, const struct term *left, const struct term *right);
struct value load(struct pointers where, const struct type *type, const struct node *at);
void store(struct pointers where, const struct type *type, struct value value, const struct node *at);
// Records a read or write with the details of `event`, at each of the places.
void record_access(struct pointers where, struct event event);
void touch(struct pointers where, bool reads, bool writes);
void touch_all_from(struct pointers where, bool writes_first);
void queue_touches(const struct node *at);

// walk_expressions.c
struct value value_of(const struct node *node);
struct pointers place_of(const struct node *node);
struct pointers temporary(const struct node *node);
struct object *variable_object(const struct variable *variable, const struct node *at);
bool is_plain_read(const struct node *use);
// Gives up on whatever the node's kids lead to.
struct value lose_operands(const struct node *node);

// walk_lambdas.c
struct value lambda_value(const struct node *node);
bool is_followed_closure(struct pointers closure);

// walk_conditions.c. The walk goes on along the paths on which the condition may have this outcome.
void assume(const struct node *condition, bool holds);

// walk_statements.c
void run(const struct node *node);

// walk_objects.c
void declare(const struct node *declaration);
void initialize(struct pointers where, const struct type *type, const struct node *initializer,
                const struct node *at);
void construct_parts(struct pointers self, const struct record *record, const struct node *body,
                     const struct node *at);
void destroy(struct pointers where, const struct type *type, const struct node *at);
void clean_up_to(size_t count, const struct node *at);
struct value new_object(const struct node *node);
void delete_object(const struct node *node);

// walk_calls.c
struct call {
  const struct node *node;
  struct function *function;
  struct pointers self;
  LIST(struct value) arguments;
};
// `built` is where a constructor works. A reference comes back as an address.
struct value call(const struct node *node, struct pointers built);
struct value enter(struct frame *frame, const struct call *call);
struct value call_unseen(const struct call *call);
struct value unknown_result(const struct call *call, struct pointers may_be);

// walk_library.c
struct value call_library(const struct call *call);
bool may_hold_pointers(const struct node *argument);
void use_on_host(const struct call *call, size_t index, bool reads, bool writes);

// walk_buffers.c. The first returns whether the call is one of those that make, copy or free buffers.
bool call_on_buffers(const struct call *call, struct value *result);
struct value allocate_buffer(const struct node *node, enum origin origin, const struct term *bytes,
                             bool is_zeroed);
void free_buffer(struct pointers buffer, const struct node *at);

// walk_vectors.c. The last returns whether it knew what to do.
bool is_iterator(const struct type *type);
bool is_vector(const struct type *type);
void note_vector_name(const struct type *type, struct anchor declared, struct pointers vectors);
bool call_on_vector(const struct call *call, struct value *result);

static inline bool is_pointer(const struct type *type) {
  return type->kind == TYPE_POINTER || type->kind == TYPE_REFERENCE || is_iterator(type);
}
static inline bool is_aggregate(const struct type *type) {
  return type->kind == TYPE_ARRAY || (type->kind == TYPE_RECORD && !is_iterator(type));
}

#endif
