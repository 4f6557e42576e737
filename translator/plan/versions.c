// Gives a loop that is checked on each access a second version with no checks, for private memory.
//
//   while (n--) *p++ = 0;
//     ->  { ADSM_IF_PRIVATE(ADSM_PRIVATE(p), while (n--) *p++ = 0;) while (n--) ADSM_WRITE(*p++) = 0; }
#include <string.h>

#include "confine.h"
#include "extents.h"
#include "plan.h"

// In a longer loop the checks count for less, and the copy makes the text hard to read.
enum { MAX_COPIED_TOKENS = 400, MAX_MACRO_DEPTH = 16 };

// The copy stands on one line.
static bool depends_on_place(const struct program *program, const char *token, unsigned depth) {
  if (is_among(token, "__LINE__ __COUNTER__ __builtin_LINE _Pragma") || strchr(token, '\n')) return true;
  const struct macro *macro = program->find_macro(token);
  if (!macro) return false;
  EACH(inner, macro->body)
    if (!equal(*inner, token) && (depth == MAX_MACRO_DEPTH || depends_on_place(program, *inner, depth + 1)))
      return true;
  return false;
}

static const char *copy_of_loop(const struct program *program, struct span extent) {
  const size_t first = source_token_at(extent.source, extent.begin),
               end = source_token_at(extent.source, extent.end);
  if (end - first > MAX_COPIED_TOKENS) return NULL;
  for (size_t at = first; at < end; at++)
    if (depends_on_place(program, source_token_text(extent.source, at), 0)) return NULL;
  return span_spelling(extent);
}

static const char *all_of(const strings *tests) {
  struct text text = {0};
  EACH(test, *tests) text_print(&text, "%s%s", text.size ? " && " : "", *test);
  return text_string(&text);
}

static bool propose_version(const struct plan *plan, const struct node *loop, proposals *all) {
  struct confinement found;
  struct span extent;
  bool has_pragma = false;
  if (!confine_loop(plan->function, loop_of(plan->program, loop), &found) ||
      !(found.has_checks || found.calls_for_checks) || !has_clear_edges(loop) ||
      loop_extent(loop, &extent, &has_pragma) || has_pragma)
    return false;
  struct proposal proposal = {extent, LAYER_STATEMENT, "{ ADSM_UNCHECKED(); ", " }",
                              .remark =
                                  "this loop cannot meet shared memory, and the optimiser drops its checks"};
  if (found.tests.count) {
    const char *copy = copy_of_loop(plan->program, extent), *tests = all_of(&found.tests);
    if (!copy) return false;
    proposal.before = format("{ ADSM_IF_PRIVATE(%s, %s%s) ", tests,
                             found.calls_for_checks ? "ADSM_UNCHECKED(); " : "", copy);
    proposal.remark = format("this loop runs with no checks if %s", tests);
  }
  PUSH(*all, proposal);
  return true;
}

void propose_versions(const struct plan *plan, proposals *all) {
  const struct node *body = plan->function->body;
  if (plan->function->is_constexpr) return;
  for (const struct node *node = body; node;)
    node = is_loop(node) && propose_version(plan, node, all) ? node_after(node, body) : node_next(node, body);
}
