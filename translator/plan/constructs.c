// Constructs that reach memory with no access or call of their own in the tree, and what the link must
// know about each function.
#include "../models.h"
#include "plan.h"

static const char use_pointers[] = "use plain pointers and indices there";

static bool takes_pointers(const struct function *function) {
  if (function->class_of || function->type->is_variadic) return true;
  EACH(parameter, function->type->parameters)
    if (holds_pointers(*parameter) && !((*parameter)->target && is_stream((*parameter)->target))) return true;
  return false;
}

static bool touches_nothing(const struct function *function) {
  const struct model *model = model_of(function);
  return model && (equal(model->arguments, "...-") || is_among(function->name, "cudaFree adsmFree"));
}

// Once a function's address is taken, any call through a pointer may end up in it.
static void plan_function_address(struct plan *plan, const struct node *node) {
  const struct function *function = node->function;
  const struct node *context = context_of(node, NULL);
  // qsort calls it on what it holds, and does not keep it.
  if (context && context->kind == NODE_CALL && model_of(context->function) &&
      equal(context->function->name, "qsort"))
    return;
  if (function->is_kernel)
    plan_kernel_mention(plan, function, node->span);
  else if (!function->body && takes_pointers(function) && !touches_nothing(function))
    plan_fact(plan, "takes %s", function->symbol);
}

static void hold_pointer_operands(struct plan *plan, const struct node *node, size_t count,
                                  const char *extent) {
  for (size_t i = 0; i < count; i++) {
    const struct node *operand = kid(node, i);
    if (!is_data_pointer(operand->type) || value_is_private(operand)) continue;
    const bool is_fragile = has_fragile_literal(plan, node);
    plan_wrap(plan, operand, LAYER_ARGUMENT,
              is_fragile ? "ADSM_MAPPED"
              : extent   ? "ADSM_INOUT"
                         : "ADSM_WRITE_AT",
              is_fragile ? NULL : extent);
    if (!is_fragile) plan_end_holds(plan, node);
  }
}

static void plan_atomic(struct plan *plan, const struct node *node) {
  hold_pointer_operands(plan, node, node->kids.count, NULL);
}

static void plan_asm(struct plan *plan, const struct node *node) {
  if (!*node->name) return; // only a barrier to the optimiser
  EACH(operand, node->kids) {
    if (names_memory(strip(*operand)) && strip(*operand)->use == USE_UPDATE) {
      if (holds_pointers((*operand)->type))
        plan_map_everything(plan, node->span, "asm changes a pointer", use_pointers);
    } else if (is_data_pointer((*operand)->type)) {
      plan_escape(plan, node, *operand, NULL);
    }
  }
}

// The loop's own code calls begin and end, and copies each element unless its variable is a reference.
static void plan_range_for(struct plan *plan, const struct node *loop) {
  const struct node *range = kid(loop, loop->kids.count - 2), *declaration = kid(loop, loop->kids.count - 3);
  const struct type *type = range->type;
  const bool copies = !declaration->variable || declaration->variable->type->kind != TYPE_REFERENCE ||
                      declaration->variable->type->target->is_const; // which may bind to a converted copy
  const bool is_list =
      type->record && type->record->family == FAMILY_CXX && equal(type->record->name, "initializer_list");
  if (owns_private_memory(type) || is_list) return;
  const bool holds_elements =
      type->kind == TYPE_ARRAY ||
      (type->record && type->record->family == FAMILY_CXX && equal(type->record->name, "array"));
  if (holds_elements && (!copies || place_is_private(range))) return;
  if (holds_elements && range->span.source) {
    plan_remark(plan, range->span, "the object is mapped: a range-for copies its elements; index it instead");
    plan->function->is_edited = true;
    edit_wrap(range->span, LAYER_ARGUMENT, "*ADSM_MAPPED(&(", "))");
  } else if (copies || !type->record || type->record->family != FAMILY_USER) {
    plan_map_everything(plan, range->span, "a range-for over this class is not followed", use_pointers);
  }
}

void plan_construct(struct plan *plan, const struct node *node) {
  switch (node->kind) {
  case NODE_FUNCTION: plan_function_address(plan, node); break;
  case NODE_MEMBER: // p->reference loads the reference from *p
    if (node->is_alias && node->is_arrow && !value_is_private(kid(node, 0)))
      plan_wrap(plan, kid(node, 0), LAYER_ARGUMENT, "ADSM_READ_AT", NULL);
    break;
  case NODE_ATOMIC: plan_atomic(plan, node); break;
  case NODE_ASM: plan_asm(plan, node); break;
  case NODE_RANGE_FOR: plan_range_for(plan, node); break;
  case NODE_NEW:
    if (node->is_placed) hold_pointer_operands(plan, node, 1, "ADSM_REST");
    break;
  case NODE_UNKNOWN:
    plan_map_everything(plan, node->span, format("this %s is not followed", node->name),
                        "write it in a simpler way");
    break;
  default: break;
  }
}

// Constructors and containers fill fresh memory with no check, taking it to be private.
static void check_allocator(struct plan *plan) {
  const struct function *function = plan->function;
  const bool replaces_heap = starts_with(function->name, "operator new") ||
                             (function->has_c_linkage && is_among(function->name, "malloc calloc realloc"));
  if (!replaces_heap && !(function->class_of && is_among(function->name, "allocate do_allocate"))) return;
  EACH_NODE(node, function->body)
    if (node->kind == NODE_RETURN && node->kids.count && !value_is_private(kid(node, 0)))
      plan_map_everything(
          plan, node->span,
          format("%s may return shared memory, whose construction is not followed", function->name),
          "allocate with adsmMalloc and construct with placement new");
}

void plan_definition(struct plan *plan) {
  const struct function *function = plan->function;
  if (!*function->name || (!function->on_host && !function->is_kernel)) return;
  if (function->on_host) check_allocator(plan);
  if (!function->is_visible) return;
  if (takes_pointers(function) || equal(function->symbol, "main"))
    plan_fact(plan, "defines %s", function->symbol);
  if (!function->is_inline || !function->is_edited) return;
  plan_fact(plan, "edits %s", function->symbol);
  EACH(symbol, function->other_symbols) plan_fact(plan, "edits %s", *symbol);
}
