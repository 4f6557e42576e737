// Says what a function does with shared memory, where it is handed to a stream or a graph to call back.
//
//   cudaLaunchHostFunc(s, done, p)  ->  cudaLaunchHostFunc(s, ADSM_CALLBACK(ADSM_USES_ITS_DATA, done), p)
#include "plan.h"

static const struct function *function_given(const struct node *value) {
  const struct node *bare = strip_casts(value);
  while (bare->kind == NODE_ADDRESS || (bare->kind == NODE_UNARY && equal(bare->name, "+")) ||
         is_conversion_call(bare))
    bare = strip_casts(bare->kind == NODE_CALL ? bare->object : kid(bare, 0));
  return bare->kind == NODE_FUNCTION || bare->kind == NODE_LAMBDA ? bare->function : NULL;
}

static bool is_cudas(const struct type *type) {
  if (type->kind == TYPE_POINTER) type = type->target;
  return type->record && type->record->family == FAMILY_CUDA &&
         starts_with(type->record->name, "cudaHostNode");
}

// The argument of a call that queues it, or the function in a graph's host node.
static bool is_handed_over(const struct node *value) {
  const struct node *parent = value->parent;
  if (!parent) return false;
  if (parent->kind == NODE_CALL) return model_has(parent->function, TRAIT_CALLS_BACK);
  if (parent->kind == NODE_LIST) return !parent->is_holder && is_cudas(parent->type);
  const struct node *target =
      parent->kind == NODE_ASSIGN && value->place == 1 ? strip(kid(parent, 0)) : value;
  return target != value && target->kind == NODE_MEMBER && is_cudas(kid(target, 0)->type);
}

// The C++ library takes locks in more places than its models say, so only its output is known not to.
static bool may_wait(const struct function *function, struct map *seen) {
  void **slot = map_slot(seen, (const void *)&function, sizeof(const struct function *));
  if (*slot) return false;
  *slot = seen;
  EACH_NODE(node, function->body) {
    const struct function *callee = node->kind == NODE_CALL ? node->function : NULL;
    if (callee && callee->body ? may_wait(callee, seen) : hidden_effects(node) & EFFECT_WAITS) return true;
    if (callee && callee->family == FAMILY_CXX && !is_stream(node->type) && !is_accessor(node)) return true;
  }
  return false;
}

void plan_callback(struct plan *plan, const struct node *value) {
  static const struct {
    const char *name, *remark;
  } kinds[] = {{"ADSM_USES_ITS_DATA", "the object that its argument points to, if any"},
               {"ADSM_USES_ITS_DATA_AND_WAITS",
                "the object that its argument points to, and what waits behind it for long"},
               {"ADSM_USES_ANYTHING", "every object"}};
  if (value->type->kind != TYPE_POINTER || value->type->target->kind != TYPE_FUNCTION) return;
  const struct function *function = is_handed_over(value) ? function_given(value) : NULL;
  if (!function || !value->span.source || !*plan->function->name) return;
  const struct summary summary = summarise_kernel(function);
  const size_t kind =
      (summary.reads | summary.writes) & ANY_OBJECT ? 2 : may_wait(function, &(struct map){0});
  plan->function->is_edited = true;
  if (is_conversion_call(strip(value)) && function->type->parameters.count > 1)
    edit_wrap(value->span, LAYER_CONVERSION, "+(", ")");
  edit_choose(value->span, LAYER_POINTER, (struct choice){"callback", kind},
              format("ADSM_CALLBACK(%s, ", kinds[kind].name), ")");
  plan_remark(plan, value->span, "this callback maps %s%s%s", kinds[kind].remark,
              summary.why_open ? ": " : "", summary.why_open ? summary.why_open : "");
}
