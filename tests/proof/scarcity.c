// Makes the runtime's Nth allocation fail, where N is FAIL_ALLOCATION, and says so on stderr.
#define DEFINING_SCARCE_CALLS
#include "scarcity.h"

#include <errno.h>
#include <pthread.h>
#include <search.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static bool is_to_fail(const char *name) {
  static atomic_long calls;
  const char *chosen = getenv("FAIL_ALLOCATION");
  if (!chosen || ++calls != strtol(chosen, NULL, 10)) return false;
  fprintf(stderr, "scarcity: failing %s\n", name);
  errno = ENOMEM;
  return true;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the lists come with their own
#define DEFINE(type, name, parameters, arguments, failure)                                                   \
  type scarce_##name parameters;                                                                             \
  type scarce_##name parameters { return is_to_fail(#name) ? (failure) : name arguments; }
// NOLINTEND(bugprone-macro-parentheses)
SCARCE_CALLS(DEFINE)
