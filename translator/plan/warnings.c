// A hold changes the shape of its expression, which can lose it an exemption from a compiler's warning.
//
//   if ((p->next = q))  ->  if (((void)0, (ADSM_WRITE(p->next) = q)))       in CUDA
//   x && (*p = 1);      ->  (void)(x && (ADSM_HOLD(ADSM_WRITE(*p) = 1)));   in C
#include "plan.h"

static bool is_followed_by(const struct node *node, const char *token) {
  const struct source *source = node->span.source;
  const size_t next = source_token_at(source, node->span.end);
  return next < source->tokens.count && equal(source_token_text(source, next), token);
}

// nvcc drops the parentheses that mark one as meant, if it has a temporary in it.
static bool is_tested_assignment(const struct node *whole) {
  const struct node *statement = whole->parent, *bare = strip(whole);
  if (bare->kind != NODE_ASSIGN || !equal(bare->name, "=") || bare->span.begin == whole->span.begin)
    return false;
  if (statement->kind == NODE_FOR) return whole->place == 1;
  return (statement->kind == NODE_BRANCH || statement->kind == NODE_LOOP) && is_followed_by(whole, ")");
}

static bool is_discarded_test(const struct node *whole) {
  const struct node *statement = whole->parent;
  const bool may_give_value = statement->kind == NODE_RETURN || statement->kind == NODE_DECLARATION ||
                              (statement->kind == NODE_FOR && whole->place == 1) ||
                              (statement->parent && !is_statement(statement->parent));
  return strip(whole)->kind == NODE_LOGICAL && strip(last_kid(strip(whole)))->kind == NODE_ASSIGN &&
         !may_give_value && is_followed_by(whole, ";");
}

void plan_keep_quiet(const struct plan *plan, const struct node *holder) {
  const struct node *whole = holder;
  while (whole->parent && !is_statement(whole->parent)) whole = whole->parent;
  if (!whole->parent || !whole->span.source) return;
  // A header may be emitted once for every language.
  const bool is_header = whole->span.source != plan->program->sources.items[0];
  if ((is_header || plan->program->language == LANGUAGE_CUDA) && is_tested_assignment(whole))
    edit_wrap(whole->span, LAYER_RESTORE, "((void)0, ", ")");
  if ((is_header || plan->program->language == LANGUAGE_C) && is_discarded_test(whole))
    edit_wrap(whole->span, LAYER_RESTORE, "(void)(", ")");
}
