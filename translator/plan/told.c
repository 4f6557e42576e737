// A call that the runtime must know about in full before it is made, though its arguments are evaluated in
// any order. Each argument that matters reports when it has its value, and the last one to do so sets things
// up.
//
//   cublasSscal(h, n, &two, x, 1)
//     ->  ADSM_CALL(ADSM_ON_DEVICE, 2, cublasSscal(ADSM_TELL(ADSM_HANDLE, h), n, &two, ADSM_TELL(ADSM_DATA,
//     x), 1))
#include "plan.h"

// One call in the text. An argument reports in every instantiation of a template if it must in any.
struct told_call {
  const struct node *node;
  const char *kind;
  struct map reporting;
};

// One that fetches or waits must be done before the states change.
static bool is_busy(const struct node *argument) {
  EACH_NODE(node, argument)
    if (node->kind == NODE_CALL || is_shared_access(node) || hidden_effects(node)) return true;
  return false;
}

// The members of a pack share one text.
static bool shares_text(const struct node *call, size_t index) {
  const struct span span = kid(call, index)->span;
  const size_t next = source_token_at(span.source, span.end);
  return next < span.source->tokens.count && equal(source_token_text(span.source, next), "...");
}

bool plan_can_tell(const struct node *call) {
  for (size_t i = 0; i < call->argument_count; i++) {
    const struct node *argument = kid(call, i);
    if (!argument->span.source ? argument->kind != NODE_CONSTANT
                               : shares_text(call, i) || (is_braced(argument) && is_busy(argument)))
      return false;
  }
  return call->span.source && !call->is_implicit;
}

// A wrapper would make an integer of a null pointer constant.
bool is_told_nothing(const struct node *argument) {
  const struct node *bare = strip(argument);
  const bool is_null = bare->type->kind != TYPE_POINTER && bare->type->kind != TYPE_ARRAY &&
                       argument->type->kind == TYPE_POINTER &&
                       (bare->is_constant || bare->kind == NODE_CONSTANT);
  return !argument->span.source || is_braced(argument) || is_null;
}

static void report(struct told_call *told, const struct node *argument, struct telling telling) {
  const struct node *bare = strip(argument);
  const bool is_converted = is_conversion_call(bare),
             is_plain = is_converted && telling.role && bare->type->kind != TYPE_RECORD;
  const bool is_object = !is_plain && (is_converted || bare->type->record || argument->use == USE_ADDRESS);
  const char *role = telling.role ? telling.role : "ADSM_NOTHING";
  if (is_plain) edit_wrap(argument->span, LAYER_CONVERSION, "+(", ")");
  edit_choose(argument->span, LAYER_TELL, (struct choice){"tell", 2ULL * telling.rank + is_object + 1},
              is_object      ? format("ADSM_TELL_OBJECT(%s, ", role)
              : telling.size ? format("ADSM_TELL_SIZED(%s, %s, ", role, telling.size)
                             : format("ADSM_TELL(%s, ", role),
              ")");
  *map_slot(&told->reporting, &argument->place, sizeof argument->place) = told;
}

static void **slot_for(struct map *calls, const struct node *call) {
  const size_t key[] = {(size_t)call->span.source, call->span.begin, call->span.end};
  return map_slot(calls, key, sizeof key);
}

void plan_leave_untold(struct plan *plan, const struct node *call) {
  *slot_for(&plan->untold_calls, call) = plan;
}

void plan_tell(struct plan *plan, const struct node *call, const char *kind, tell_function *tell) {
  void **slot = slot_for(&plan->told_calls, call);
  if (!*slot) PUSH(plan->told_list, *slot = NEW(struct told_call));
  struct told_call *told = *slot;
  told->node = call;
  told->kind = !told->kind || equal(told->kind, kind) ? kind : "ADSM_ON_DEVICE | ADSM_OPEN";
  plan->function->is_edited = true;
  for (size_t i = 0; i < call->argument_count; i++) {
    const struct node *argument = kid(call, i);
    const struct telling telling = tell(call, argument);
    if (!is_told_nothing(argument) && (telling.role || is_busy(argument))) report(told, argument, telling);
  }
  if (call->type->kind == TYPE_VOID) plan_hide_comma(call);
}

void plan_finish_told_calls(struct plan *plan) {
  EACH(each, plan->told_list) {
    const struct told_call *told = *each;
    const char *macro = told->node->type->kind == TYPE_VOID ? "ADSM_VOID_CALL" : "ADSM_CALL";
    const char *doubt = *slot_for(&plan->untold_calls, told->node) ? " | ADSM_OPEN" : "";
    edit_wrap(told->node->span, LAYER_CALL,
              format("%s(%s%s, %zu, ", macro, told->kind, doubt, told->reporting.count), ")");
  }
}
