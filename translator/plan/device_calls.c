// Calls into a library whose kernels the hooks do not see, such as cuBLAS: what each argument is to the
// device, and what is left of its model for the host.
#include "plan.h"

static bool is_handle(const struct type *type) {
  return type->kind == TYPE_POINTER && type->target->record && !type->target->record->is_complete;
}

static bool is_cuda_stream(const struct type *type) {
  return is_handle(type) && equal(type->target->record->name, "CUstream_st");
}

static const struct type *type_passed(const struct node *call, const struct node *argument) {
  const struct type *declared = parameter_type(call, argument->place);
  return declared ? declared : argument->type;
}

static bool is_for_data(enum action action) {
  return action == ACTION_AUTO || action == ACTION_KEPT || action >= ACTION_DEVICE;
}

// A word that serves many arguments means something for the pointers to data. For the others, the type
// decides.
static struct word settled_word(const struct node *call, const struct node *argument) {
  const struct word word = model_argument(call->function, argument->place);
  const struct type *type = type_passed(call, argument);
  const bool on_device = model_has(call->function, TRAIT_DEVICE), is_unknown = word.action == ACTION_UNKNOWN;
  if (!model_of(call->function)->tells_runtime || !is_for_data(word.action)) return word;
  if (is_handle(type) && !on_device) return (struct word){.action = ACTION_NONE};
  if (is_cuda_stream(type)) return (struct word){.action = ACTION_STREAM};
  if (is_handle(type)) return (struct word){.action = is_unknown ? ACTION_KEEPER : ACTION_HANDLE};
  if (!holds_pointers(type)) return (struct word){.action = ACTION_AUTO};
  if (is_unknown && type->kind == TYPE_POINTER && is_handle(type->target))
    return (struct word){.action = ACTION_NEW_DESCRIPTOR};
  return word.action == ACTION_AUTO && on_device ? (struct word){.action = ACTION_DEVICE} : word;
}

struct word host_word(const struct node *call, const struct node *argument) {
  const struct word word = settled_word(call, argument);
  switch (word.action) {
  case ACTION_NEW_HANDLE:
  case ACTION_NEW_HOST_HANDLE:
  case ACTION_NEW_DESCRIPTOR: return (struct word){.action = ACTION_WRITE, .extent = EXTENT_POINTER};
  case ACTION_EITHER: return (struct word){.action = ACTION_HOST, .extent = word.extent};
  case ACTION_UNKNOWN: return (struct word){.action = ACTION_AUTO};
  default: return word.action < ACTION_STREAM ? word : (struct word){.action = ACTION_NONE};
  }
}

static struct telling role_of(const char *role, bool is_only_read, const char *size) {
  return (struct telling){is_only_read ? format("%s | ADSM_ONLY_READ", role) : role, size,
                          is_only_read ? 1 : 2};
}

// The parameter may be a void pointer where the argument still shows an array of pointers.
static struct telling tell_data(const struct node *argument, const struct type *type, struct word word) {
  if (type->kind != TYPE_POINTER) return role_of("ADSM_ANYTHING", false, NULL);
  const struct type *given = strip_casts(argument)->type;
  const struct type *target = type->target->kind == TYPE_VOID && given->target ? given->target : type->target;
  const bool is_said = word.action == ACTION_DEVICE_READ || word.action == ACTION_DEVICE_WRITE;
  const bool is_only_read = is_said ? word.action == ACTION_DEVICE_READ : type->target->is_const;
  if (word.action == ACTION_DEVICE_FOLLOW && target->size > 0)
    return role_of("ADSM_STORED", false, format("%lld", target->size));
  if (is_data_pointer(target) && !holds_pointers(target->target))
    return role_of("ADSM_POINTERS", is_said ? is_only_read : target->target->is_const, NULL);
  if (holds_pointers(target) || word.action == ACTION_DEVICE_FOLLOW)
    return role_of("ADSM_ANYTHING", is_said && is_only_read, NULL);
  if (value_is_private(argument)) return (struct telling){0};
  if (word.action == ACTION_KEPT || word.action == ACTION_UNKNOWN)
    return role_of(word.extent == EXTENT_LATEST ? "ADSM_KEPT_LATEST" : "ADSM_KEPT", is_only_read, NULL);
  if (word.action == ACTION_BY_HANDLE) return role_of("ADSM_BY_HANDLE", is_only_read, NULL);
  return role_of("ADSM_DATA", is_only_read, word.extent == EXTENT_OBJECT ? NULL : extent_text(word.extent));
}

static struct telling tell(const struct node *call, const struct node *argument) {
  static const char *const roles[] = {[ACTION_STREAM] = "ADSM_STREAM",
                                      [ACTION_KEEPER] = "ADSM_KEEPER",
                                      [ACTION_NEW_HANDLE] = "ADSM_NEW_HANDLE",
                                      [ACTION_NEW_HOST_HANDLE] = "ADSM_NEW_HOST_HANDLE",
                                      [ACTION_NEW_DESCRIPTOR] = "ADSM_NEW_DESCRIPTOR",
                                      [ACTION_FREED] = "ADSM_FREED",
                                      [ACTION_HANDLE] = "ADSM_HANDLE"};
  const struct word word = settled_word(call, argument);
  const struct type *type = type_passed(call, argument);
  if (word.action < ACTION_STREAM) return (struct telling){0};
  if (is_for_data(word.action)) return tell_data(argument, type, word);
  const bool is_made = word.action >= ACTION_NEW_HANDLE && word.action <= ACTION_NEW_DESCRIPTOR;
  if (!is_made) return role_of(roles[word.action], is_handle(type) && type->target->is_const, NULL);
  if (type->kind != TYPE_POINTER || type->target->size <= 0) return (struct telling){0};
  return role_of(roles[word.action], false, format("%lld", type->target->size));
}

static bool is_on_stream_zero(const struct node *call) {
  for (size_t i = 0; i < call->argument_count; i++) {
    const struct node *argument = kid(call, i);
    if (settled_word(call, argument).action == ACTION_STREAM && is_told_nothing(argument)) return true;
  }
  return false;
}

static const char *kind_of(const struct node *call) {
  static const struct {
    enum trait trait;
    const char *name;
  } kinds[] = {{TRAIT_OPEN, "ADSM_OPEN"},
               {TRAIT_BLOCKS, "ADSM_BLOCKS"},
               {TRAIT_GROUPED, "ADSM_GROUPED"},
               {TRAIT_OPENS_GROUP, "ADSM_OPENS_GROUP"},
               {TRAIT_CLOSES_GROUP, "ADSM_CLOSES_GROUP"}};
  struct text kind = {0};
  text_put(&kind, model_has(call->function, TRAIT_DEVICE) ? "ADSM_ON_DEVICE" : "ADSM_ON_HOST");
  for (size_t i = 0; i < COUNT_OF(kinds); i++)
    if (model_has(call->function, kinds[i].trait)) text_print(&kind, " | %s", kinds[i].name);
  if (is_on_stream_zero(call)) text_put(&kind, " | ADSM_DEFAULT_STREAM");
  return kind.bytes;
}

void plan_device_call(struct plan *plan, const struct node *call) {
  const char *name = call->function->name;
  if (!plan_can_tell(call)) {
    plan_map_everything(plan, call->span, format("the arguments of %s cannot be told apart", name),
                        "write each of them out");
    return;
  }
  plan_tell(plan, call, kind_of(call), tell);
  if (model_has(call->function, TRAIT_DEVICE))
    plan_remark(plan, call->span, "%s runs on the device, by its model", name);
}
