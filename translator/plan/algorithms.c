// Tells the runtime what the kernels of a Thrust or CUB call can touch. They are open otherwise.
//
//   thrust::sort(thrust::device, p, p + n)
//     ->  ADSM_VOID_CALL(ADSM_LAUNCHES, 2, thrust::sort(thrust::device, ADSM_TELL(ADSM_DATA, p), ...))
#include "../analyse/algorithms.h"

#include "plan.h"

static struct telling tell(const struct node *call, const struct node *argument, bool functors_write) {
  const struct type *type = strip(argument)->type;
  if (!holds_pointers(type) && type->kind != TYPE_ARRAY) return (struct telling){0};
  const bool is_only_read =
      !functors_write && ((type->target && element_type(type->target)->is_const) ||
                          (type->record && type->record->family == FAMILY_USER) ||
                          model_argument(call->function, argument->place).action == ACTION_READ);
  return is_only_read ? (struct telling){"ADSM_DATA | ADSM_ONLY_READ", NULL, 1}
                      : (struct telling){"ADSM_DATA", NULL, 2};
}

static struct telling tell_by_model(const struct node *call, const struct node *argument) {
  return tell(call, argument, false);
}

static struct telling tell_all_written(const struct node *call, const struct node *argument) {
  return tell(call, argument, true);
}

static const char *why_open(const struct plan *plan, const struct node *call, struct summary summary) {
  if ((summary.reads | summary.writes) & ANY_OBJECT) return summary.why_open;
  if (summary.runs_users_code && (plan->device_programs.count || plan->device_side_is_unknown))
    return "the device compiles another version of this file";
  if (!plan_can_tell(call)) return "its arguments cannot be told apart";
  EACH(argument, call->kids)
    if ((*argument)->span.source && is_braced(*argument)) return "an argument is a braced list";
  return NULL;
}

void plan_algorithm(struct plan *plan, const struct node *call) {
  if (!is_device_algorithm(call)) {
    plan_leave_untold(plan, call);
    return;
  }
  const struct summary summary = summarise_algorithm(plan->program, call);
  const char *name = call->function->name, *why = why_open(plan, call, summary);
  if (summary.waits)
    plan_map_everything(plan, call->span, format("a functor of %s polls memory", name), "poll in a kernel");
  if (why) {
    plan_leave_untold(plan, call);
    plan_remark(plan, call->span, "%s runs on the device and may write any object: %s", name, why);
    return;
  }
  plan_tell(plan, call, "ADSM_LAUNCHES", summary.writes ? tell_all_written : tell_by_model);
  plan_remark(plan, call->span, "%s runs on the device, on what its arguments point to", name);
}
