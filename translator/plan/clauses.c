// The expressions in OpenMP's clauses. libclang does not show them, so they are judged by their tokens.
#include "plan.h"

static const char touch_nothing[] = "shared depend aligned uniform";
static const char name_variables[] = "private firstprivate lastprivate linear copyin copyprivate";

// A variable or a member of `this` that the function knows by the name, or NULL.
static const struct node *named_in(const struct function *function, const char *name) {
  EACH_NODE(node, function->body) {
    const bool is_own_member = node->kind == NODE_MEMBER && strip(kid(node, 0))->kind == NODE_THIS;
    if (is_own_member ? equal(node->name, name)
                      : node->kind == NODE_VARIABLE && equal(node->variable->name, name))
      return node;
  }
  return NULL;
}

static bool may_touch_shared(const struct function *function, const struct source *source, size_t at,
                             const char *clause) {
  const char *before = source_token_text(source, at - 1), *after = source_token_text(source, at + 1);
  const struct node *named = named_in(function, source_token_text(source, at));
  if (named && !place_is_private(named)) return true;
  if (is_among(clause, name_variables)) return false;
  const bool is_dereferenced =
      equal(before, "*") && is_among(source_token_text(source, at - 2), "( , : + - < > == !");
  if (named && is_data_pointer(named->type)) return !value_is_private(named);
  return (is_among(after, "[ ->") || is_dereferenced) && (!named || holds_pointers(named->type)) &&
         !equal(source_token_text(source, at), ":");
}

static bool starts_directive(const struct source *source, size_t at) {
  return equal(source_token_text(source, at), "#");
}

static void check_directive(struct plan *plan, struct source *source, size_t first) {
  const char *clause = "";
  unsigned depth = 0;
  for (size_t at = first;
       at < source->tokens.count && source->tokens.items[at].in_directive && !starts_directive(source, at);
       at++) {
    const char *token = source_token_text(source, at);
    depth -= depth && equal(token, ")");
    if (!depth && !equal(token, "(")) clause = token;
    if (depth && !is_among(clause, touch_nothing) && may_touch_shared(plan->function, source, at, clause)) {
      const struct token culprit = source->tokens.items[at];
      plan_map_everything(plan, (struct span){source, culprit.begin, culprit.end},
                          format("OpenMP's %s clause may touch shared memory", clause),
                          "give it a local variable");
      return;
    }
    depth += equal(token, "(");
  }
}

void plan_clauses(struct plan *plan) {
  const struct span body = plan->function->body->span;
  if (!plan->program->uses_openmp || !body.source) return;
  for (size_t at = source_token_at(body.source, body.begin), end = source_token_at(body.source, body.end);
       at < end; at++)
    if (body.source->tokens.items[at].in_directive && equal(source_token_text(body.source, at), "omp"))
      check_directive(plan, body.source, at + 1);
}
