// Tells a loop that may wait for a value in memory from one whose length is settled when it starts.
#include "analyse.h"

static bool reads_memory(const struct node *root) {
  EACH_NODE(node, root) {
    const struct variable *variable = is_access(node) ? root_variable(node) : NULL;
    const bool is_plain = variable && !node->type->is_volatile;
    if (node->kind == NODE_CALL || node->kind == NODE_ATOMIC || (is_access(node) && !is_plain)) return true;
  }
  return false;
}

static bool is_changed_in(const struct node *loop, const struct variable *variable) {
  EACH_NODE(node, loop)
    if (names_memory(node) && root_variable(node) == variable && (is_store(node) || node->use == USE_ADDRESS))
      return true;
  return false;
}

// i++ or i += stride, in every iteration.
static bool is_steady_step(const struct node *loop, const struct node *target) {
  const struct node *step = context_of(target, NULL);
  for (const struct node *outer = step->parent; outer != loop; outer = outer->parent)
    if (outer->kind != NODE_BLOCK && outer->kind != NODE_COMMA) return false;
  const bool starts_loop = loop->kind == NODE_FOR && node_is_within(step, kid(loop, 0));
  if (starts_loop || step->kind != NODE_ASSIGN) return starts_loop || step->kind == NODE_STEP;
  EACH_NODE(node, kid(step, 1))
    if (node->kind == NODE_VARIABLE && is_changed_in(loop, node->variable)) return false;
  return !reads_memory(kid(step, 1));
}

static const struct node *condition_of(const struct node *loop) {
  if (loop->kind == NODE_FOR) return kid(loop, 1);
  if (loop->kids.count != 2 || !*loop->name) return NULL;
  return kid(loop, equal(loop->name, "do"));
}

bool loop_may_spin(const struct node *loop) {
  const struct node *condition = condition_of(loop);
  if (loop_may_end_early(loop)) return true;
  if (loop->kind == NODE_RANGE_FOR || (condition && condition->has_value && !condition->value)) return false;
  if (!condition || reads_memory(condition)) return true;
  bool advances = false;
  EACH_NODE(tested, condition)
    EACH_NODE(node, loop) {
      if (tested->kind != NODE_VARIABLE || !names_memory(node) || root_variable(node) != tested->variable)
        continue;
      if (node->use == USE_ADDRESS || (is_store(node) && !is_steady_step(loop, node))) return true;
      advances |= is_store(node);
    }
  return !advances;
}
