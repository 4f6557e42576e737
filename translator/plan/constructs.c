// Constructs that reach memory with no access or call of their own in the tree, and what the link must
// know about each function.
#include "plan.h"

static const char use_pointers[] = "use plain pointers and indices there";

static bool takes_pointers(const struct function *function) {
  if (function->class_of || function->type->is_variadic || opens_side_door(function)) return true;
  EACH(parameter, function->type->parameters)
    if (holds_pointers(*parameter) && !((*parameter)->target && is_stream((*parameter)->target))) return true;
  return false;
}

static bool touches_nothing(const struct function *function) {
  const struct model *model = model_of(function);
  if (!model) return false;
  const bool is_all_none =
      model->rest.action == ACTION_NONE && !model->by_position.count && !model->by_name.count;
  return is_all_none || is_among(function->name, "cudaFree adsmFree");
}

// Once a function's address is taken, any call through a pointer may end up in it.
static void plan_function_address(struct plan *plan, const struct node *node) {
  const struct function *function = node->function;
  const struct node *context = context_of(node, NULL);
  // qsort calls it on what it holds, and does not keep it.
  if (context && context->kind == NODE_CALL && model_of(context->function) &&
      equal(context->function->name, "qsort"))
    return;
  if (model_of(function)) plan_traits(plan, node);
  if (model_of(function) && model_of(function)->tells_runtime &&
      model_argument(function, 0).action != ACTION_FREED)
    plan_fact(plan, "hides handles");
  if (!function->is_kernel && !function->body && takes_pointers(function) && !touches_nothing(function))
    plan_fact(plan, "takes %s", function->symbol);
}

static void plan_atomic(struct plan *plan, const struct node *node) {
  EACH(operand, node->kids) {
    if (!is_data_pointer((*operand)->type) || value_is_private(*operand)) continue;
    const bool is_fragile = has_fragile_literal(plan, node);
    plan_wrap(plan, *operand, LAYER_POINTER, is_fragile ? "ADSM_MAPPED" : "ADSM_WRITE_AT", NULL);
    if (!is_fragile) plan_end_holds(plan, node);
  }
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

// Only the object's own bytes are written, unless it is an array, whose length may be anything.
static void plan_placement(struct plan *plan, const struct node *node) {
  const struct node *where = kid(node, 0);
  const struct type *type = node->type->target;
  if (value_is_private(where)) return;
  if (element_type(type)->record && element_type(type)->record->has_bookkeeping)
    plan_wrap(plan, where, LAYER_POINTER, "ADSM_KEEP_BOOKS", NULL);
  if (node->is_array || type->size < 0 || !where->span.source || is_conversion_call(strip(where))) {
    plan_wrap(plan, where, LAYER_POINTER, "ADSM_INOUT", "ADSM_REST");
    return;
  }
  plan->function->is_edited = true;
  edit_choose(where->span, LAYER_POINTER, (struct choice){"placement", (unsigned long long)type->size},
              format("ADSM_INOUT(%lld, ", type->size), ")");
}

// g++ 12 copies the index into both arms of (c ? p : q)[i], and leaves its temporaries unset in the
// second. A wrapper in the index may add one, so the choice is hidden behind another.
static void plan_subscript(struct plan *plan, const struct node *node) {
  const struct node *base = strip_casts(kid(node, 0));
  while (base->kind == NODE_COMMA) base = strip_casts(last_kid(base));
  if (plan->program->language == LANGUAGE_C || base->kind != NODE_CONDITIONAL) return;
  EACH_NODE(part, kid(node, 1))
    if (part->kind == NODE_CALL || (is_shared_access(part) && !part->is_covered)) {
      plan_wrap(plan, kid(node, 0), LAYER_ACCESS, "ADSM_READ", NULL);
      return;
    }
}

static void plan_caught(struct plan *plan, const struct node *declaration) {
  if (declaration->parent && equal(declaration->parent->name, "catch") &&
      reach_of(declaration->variable->type) & REACH_OWNS)
    plan_map_everything(plan, declaration->span, "this handler copies a shared container",
                        "catch by reference");
}

void plan_construct(struct plan *plan, const struct node *node) {
  switch (node->kind) {
  case NODE_FUNCTION: plan_function_address(plan, node); break;
  case NODE_MEMBER: // p->reference loads the reference from *p
    if (node->is_alias && node->is_arrow && !value_is_private(kid(node, 0)))
      plan_wrap(plan, kid(node, 0), LAYER_POINTER, "ADSM_READ_AT", NULL);
    break;
  case NODE_SUBSCRIPT: plan_subscript(plan, node); break;
  case NODE_ATOMIC: plan_atomic(plan, node); break;
  case NODE_ASM: plan_asm(plan, node); break;
  case NODE_DECLARATION: plan_caught(plan, node); break;
  case NODE_RANGE_FOR: plan_range_for(plan, node); break;
  case NODE_NEW:
    if (node->is_placed) plan_placement(plan, node);
    break;
  case NODE_CAST: // dynamic_cast reads the table of virtual functions
    if (node->is_dynamic && node->type->kind == TYPE_POINTER && !value_is_private(last_kid(node)))
      plan_wrap(plan, last_kid(node), LAYER_POINTER, "ADSM_READ_AT", NULL);
    break;
  case NODE_LIST:
  case NODE_LAMBDA: plan_hidden_constructors(plan, node); break;
  case NODE_UNKNOWN:
    plan_map_everything(plan, node->span, format("this %s is not followed", node->name),
                        "write it in a simpler way");
    break;
  default: break;
  }
}

// Where a reference is loaded with no text of its own, the function that returns it does the check.
static void check_results(struct plan *plan) {
  const struct function *function = plan->function;
  const bool is_read_unseen =
      function->is_conversion || equal(function->name, "operator->") ||
      (equal(function->name, "operator()") &&
       map_get(&plan->read_results, (const void *)&function->class_of, sizeof(const struct record *)));
  const struct type *result = function->type->target;
  if (!is_read_unseen || result->kind != TYPE_REFERENCE || result->target->size <= 0) return;
  EACH_NODE(node, function->body)
    if (node->kind == NODE_RETURN && node->kids.count && !place_is_private(kid(node, 0)))
      plan_wrap_place(plan, kid(node, 0), "ADSM_SHOW");
}

void plan_definition(struct plan *plan) {
  const struct function *function = plan->function;
  if (!*function->name || (!function->on_host && !function->is_kernel)) return;
  if (function->on_host) plan_allocator(plan);
  if (function->on_host) check_results(plan);
  if (!function->is_visible) return;
  if (takes_pointers(function) || is_allocator(function) || equal(function->symbol, "main"))
    plan_fact(plan, "defines %s", function->symbol);
  if (!function->is_inline || !function->is_edited) return;
  plan_fact(plan, "edits %s", function->symbol);
  EACH(symbol, function->other_symbols) plan_fact(plan, "edits %s", *symbol);
}
