// Marks the host's atomic updates, which the runtime keeps apart from a kernel's.
//
//   __atomic_fetch_add(p, 1, order)  ->  __atomic_fetch_add(ADSM_UPDATE_AT(ADSM_WRITE_AT(p)), 1, order)
#include <string.h>

#include "plan.h"

static bool names_update(const char *name) {
  return strstr(name, "fetch") || strstr(name, "exchange") || strstr(name, "and_set") ||
         strstr(name, "and_swap") ||
         is_among(name, "operator++ operator-- operator+= operator-= operator&= operator|= operator^=");
}

static bool is_atomic_function(const struct function *function) {
  if (function->family == FAMILY_USER || function->family == FAMILY_UNKNOWN) return false;
  return function->class_of ? strstr(function->class_of->name, "atomic") != NULL
                            : is_among(function->name, "__sync_* __atomic_* __c11_atomic_* atomic_*");
}

static void mark_pointer(struct plan *plan, const struct node *update, const struct node *pointer) {
  if (!is_data_pointer(pointer->type) || value_is_private(pointer) || has_fragile_literal(plan, update))
    return;
  plan_wrap(plan, pointer, LAYER_UPDATE, "ADSM_UPDATE_AT", NULL);
  plan_end_holds(plan, update);
  plan_fact(plan, "updates atomically");
}

static void mark_object(struct plan *plan, const struct node *call) {
  const struct record *record = call->is_arrow ? NULL : strip(call->object)->type->record;
  const bool is_reference = record && strstr(record->name, "atomic_ref");
  if (call->is_arrow) mark_pointer(plan, call, call->object);
  if (call->is_arrow || (!is_reference && place_is_private(call->object))) return;
  plan_wrap(plan, call->object, LAYER_UPDATE, is_reference ? "ADSM_UPDATE_THROUGH" : "ADSM_UPDATE", NULL);
  plan_fact(plan, "updates atomically");
}

void plan_atomic_update(struct plan *plan, const struct node *node) {
  const struct function *function = node->kind == NODE_CALL ? node->function : NULL;
  if (node->kind == NODE_ATOMIC ? !names_update(node->name)
                                : !function || !is_atomic_function(function) || !names_update(function->name))
    return;
  const struct node *target = node->object ? node->object : node->kids.count ? kid(node, 0) : NULL;
  if (!target || !target->span.source) return;
  if (node->object)
    mark_object(plan, node);
  else
    mark_pointer(plan, node, target);
}
