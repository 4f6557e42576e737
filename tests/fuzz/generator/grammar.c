#include "grammar.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

static const struct group *const groups[] = {
    &core_group,       &records_group,    &loops_group,      &libc_group,    &macros_group,
    &launches_group,   &kernels_group,    &references_group, &classes_group, &conversions_group,
    &virtuals_group,   &heap_group,       &templates_group,  &lambdas_group, &ranges_group,
    &exceptions_group, &algorithms_group, &strings_group,    &owners_group,  &containers_group,
};
enum { GROUPS = sizeof groups / sizeof *groups, FIRST_OPTIONAL = 1 };
static bool is_left_out[GROUPS];

bool grammar_leave_out(const char *name) {
  for (unsigned i = FIRST_OPTIONAL; i < GROUPS; i++)
    if (strcmp(groups[i]->name, name) == 0) return is_left_out[i] = true;
  return false;
}

void grammar_print_groups(void) {
  for (unsigned i = FIRST_OPTIONAL; i < GROUPS; i++) puts(groups[i]->name);
}

unsigned grammar_rules(const char *sort, unsigned met, const struct rule *found[MOST_RULES]) {
  unsigned count = 0;
  for (unsigned i = 0; i < GROUPS; i++) {
    if (is_left_out[i] || groups[i]->needs & ~met) continue;
    for (const struct rule *rule = groups[i]->rules; rule->sort; rule++) {
      if (rule->needs & ~met || strcmp(rule->sort, sort) != 0) continue;
      assert(count < MOST_RULES);
      found[count++] = rule;
    }
  }
  return count;
}
