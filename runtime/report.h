// The runtime's two ways to speak, and the one place where running out of memory is handled.
#ifndef ADSM_REPORT_H
#define ADSM_REPORT_H

#include <stddef.h>

#include "for_hooks.h"

// One line on stderr.
void report_notice(const char *format, ...) __attribute__((format(printf, 1, 2)));

// For a failure inside a host access, which has no way to return an error and must not go on.
_Noreturn void report_fatal(const char *format, ...) __attribute__((format(printf, 1, 2)));

void *report_if_null(void *allocation) FOR_HOOKS(report_if_null);

// Returns `items` with room for one more than `count`.
void *report_grow(void *items, size_t count, size_t *capacity, size_t item_size);

#define LIST(type)                                                                                           \
  struct {                                                                                                   \
    type *items;                                                                                             \
    size_t count, capacity;                                                                                  \
  }
#define LIST_PUSH(list, ...)                                                                                 \
  ((list).items = report_grow((list).items, (list).count, &(list).capacity, sizeof *(list).items),           \
   (list).items[(list).count++] = (__VA_ARGS__))

static inline size_t smaller(size_t a, size_t b) { return a < b ? a : b; }
static inline size_t larger(size_t a, size_t b) { return a > b ? a : b; }

#endif
