#include "plan.h"

#include <string.h>

static bool is_new(struct plan *plan, const char *key) {
  void **slot = map_slot(&plan->said, key, strlen(key));
  const bool is_first = !*slot;
  *slot = plan;
  return is_first;
}

void plan_remark(struct plan *plan, struct span span, const char *pattern, ...) {
  va_list values;
  va_start(values, pattern);
  const char *text = format_list(pattern, values);
  va_end(values);
  if (span.source && is_new(plan, format("%p %u %s", (void *)span.source, span.begin, text)))
    PUSH(plan->remarks, (struct remark){span, text});
}

void plan_fact(struct plan *plan, const char *pattern, ...) {
  va_list values;
  va_start(values, pattern);
  char *line = (char *)format_list(pattern, values);
  va_end(values);
  for (char *end; (end = strchr(line, '\n'));) *end = ' '; // a file's name may hold one
  if (is_new(plan, line)) PUSH(plan->facts, line);
}

void plan_map_everything(struct plan *plan, struct span span, const char *why, const char *advice) {
  if (!span.source && plan->function) span = plan->function->body->span;
  plan_remark(plan, span, "all shared memory is mapped: %s; %s", why, advice);
  plan_fact(plan, "maps - %s: %s; %s", span_site(span), why, advice);
}

static bool is_fragile(const struct node *literal) {
  if (literal->kind != NODE_COMPOUND_LITERAL || literal->use != USE_ADDRESS) return false;
  const struct node *context =
      context_of(literal->parent->kind == NODE_ADDRESS ? literal->parent : literal, NULL);
  const bool is_lent = context && context->kind == NODE_CALL && context->function &&
                       (context->function->family == FAMILY_C || model_is_foreign(context->function));
  return !is_lent || (context->type->kind == TYPE_POINTER && context->use != USE_PART);
}

bool has_fragile_literal(const struct plan *plan, const struct node *node) {
  if (plan->program->language != LANGUAGE_C) return false;
  EACH_NODE(inner, node)
    if (is_fragile(inner)) return true;
  return false;
}

static bool is_full_expression(const struct node *node) {
  return !is_statement(node) && (!node->parent || is_statement(node->parent));
}

// One text serves every instantiation of a template, so a member that is a bit-field in one is in all.
static void agree_on_bit_fields(const struct program *program) {
  struct map odd = {0};
  for (int pass = 0; pass < 2; pass++)
    EACH(function, program->functions)
      EACH_NODE(node, (*function)->body) {
        const size_t key[] = {(size_t)node->span.source, node->span.begin, node->span.end};
        if (node->kind != NODE_MEMBER || !node->span.source ||
            source_use_at(node->span.source, node->span.end - 1))
          continue;
        if (node->has_no_address) *map_slot(&odd, key, sizeof key) = node;
        node->has_no_address |= map_get(&odd, key, sizeof key) != NULL;
      }
}

static void plan_function(struct plan *plan) {
  plan_clauses(plan);
  EACH_NODE(node, plan->function->body) {
    if (is_shared_access(node) && !node->is_covered) plan_access(plan, node);
    if (is_full_expression(node) && plan->program->language != LANGUAGE_C) plan_building(plan, node);
    plan_callback(plan, node);
    plan_atomic_update(plan, node);
    if (node->kind == NODE_CALL)
      plan_call(plan, node);
    else
      plan_construct(plan, node);
  }
}

bool plan_loses_this(const struct plan *plan) {
  const struct record *owner = plan->function->class_of;
  if (plan->program->language != LANGUAGE_CUDA || !owner || !owner->is_closure) return false;
  EACH_NODE(node, plan->function->body)
    if (node->kind == NODE_THIS) return true;
  return false;
}

void plan_program(struct plan *plan) {
  agree_on_bit_fields(plan->program);
  plan_note_deduction(plan);
  plan_hoists(plan);
  plan_proposals(plan, propose_versions);
  plan_proposals(plan, propose_merges);
  EACH(function, plan->program->functions) {
    plan->function = *function;
    if (plan->function->on_host) plan_function(plan);
  }
  plan_proposals(plan, propose_inlining);
  plan_finish_launches(plan);
  plan_finish_told_calls(plan);
  EACH(function, plan->program->functions) {
    plan->function = *function;
    plan_definition(plan);
  }
  plan->function = NULL;
}
