#include "scope.h"

#include <assert.h>
#include <string.h>

static struct variable variables[MOST_VARIABLES];
static struct scope outer[MOST_LEVELS];

void scope_open(struct scope *scope) {
  assert(scope->level < MOST_LEVELS);
  outer[scope->level] = *scope;
  scope->level++;
}

void scope_close(struct scope *scope) {
  assert(scope->level > 0);
  *scope = outer[scope->level - 1];
}

void scope_declare(struct scope *scope, struct variable variable) {
  assert(scope->count < MOST_VARIABLES);
  variables[scope->count++] = variable;
}

const char *scope_find(const struct scope *scope, const char *sort, unsigned skipped) {
  for (unsigned i = scope->count; i-- > scope->first;)
    if (strcmp(variables[i].sort.text, sort) == 0 && !skipped--) return variables[i].name.text;
  return NULL;
}

unsigned scope_count(const struct scope *scope, const char *sort) {
  unsigned count = 0;
  while (scope_find(scope, sort, count)) count++;
  return count;
}
