// Everything that a program may do to its buffers and to the variables that name and size them, as a graph
// of events in which each call is written out. Every run is a path through it.
#ifndef ADSM_CONVERT_TRACE_H
#define ADSM_CONVERT_TRACE_H

#include "memory.h"

// A whole number as the program computes it. NULL stands for one that is not known.
struct term {
  enum { TERM_CONSTANT, TERM_LOAD, TERM_OPERATION } kind;
  long long value; // a constant, or the size of a load
  struct place place;
  struct event *after; // when the load happens
  const char *operation;
  const struct term *left, *right;
};

enum event_kind {
  EVENT_JOIN,
  EVENT_READ,
  EVENT_WRITE,
  EVENT_ALLOCATE,
  EVENT_FREE,
  EVENT_COPY,     // follows the reads and writes that it is made of
  EVENT_QUEUE,    // work that the host does not wait for
  EVENT_WAIT,     // for some of that work
  EVENT_WAIT_ALL, // for all that a blocking copy would wait for
  EVENT_SWITCH,   // the device is reset, or another is chosen
  EVENT_NULL,     // only a run in which the pointer at `place` is null comes this way
  EVENT_END,
};

// What a pointer variable holds.
enum binding { BINDING_NONE, BINDING_NULL, BINDING_BUFFER };

typedef LIST(struct event *) events;

struct event {
  enum event_kind kind;
  enum binding binding; // that a write gives a pointer
  size_t index;
  const struct node *node;
  const struct frame *frame;
  events next, previous;

  struct place place;
  long long size;            // negative if unknown
  const struct term *bytes;  // of an allocation, a copy or a fill
  const struct term *number; // that is written; for a struct, the load that it comes from
  struct event *part_of;     // a copy, or the allocation whose result is stored
  struct event *store;       // of an allocation's result
  struct pointers to, from;  // of a copy

  bool is_reachable;
  bool follows_work; // something queued may still be running
  bool on_device;
  bool is_certain; // no other place may be meant
  bool is_zeroed;  // of an allocation
  bool is_queued;  // of a copy
};

// A variable or member that is a std::vector, and what it may stand for somewhere in the trace.
struct vector_name {
  struct anchor declared;
  struct pointers vectors;
  bool is_reference;
};

typedef LIST(struct vector_name) vector_names;

struct trace {
  events events, entries;
  vector_names vector_names;
  const struct node *obstacle; // to following the program at all
  const char *why;
  bool has_independent_streams; // which a blocking copy does not wait for
  struct map by_site;
};
extern struct trace trace;

struct event *trace_add(struct event event);
void trace_link(struct event *from, struct event *to);
// Works out what depends on the whole graph.
void trace_finish(void);

// The allocations, frees, copies and uses of a name at one spot of the text, in every call and instantiation.
events trace_at(const struct node *node);

#endif
