// Calls of functions that have no model. One whose body is here needs nothing. Any other may be
// untranslated, which only the running program can tell: then what it is given becomes mapped.
//
//   fill(p, n)  ->  fill(ADSM_PASS("fill", p), n)
#include "plan.h"

// A number that is, or may be, an address in disguise.
static bool is_cast_pointer(const struct node *operand) {
  return operand->type->kind == TYPE_INTEGER && operand->type->size == sizeof(void *) &&
         strip_casts(operand)->type->kind == TYPE_POINTER;
}

static bool leads_further(const struct node *operand) {
  const struct type *type = strip_casts(operand)->type;
  if (operand->use == USE_ADDRESS || (type->kind != TYPE_POINTER && type->kind != TYPE_ARRAY))
    return holds_pointers(type);
  return type->target->kind == TYPE_VOID || holds_pointers(type->target);
}

// Whether a store through a value of the type can leave a pointer where its giver finds it.
static bool has_room_for_pointer(const struct type *type) {
  const struct type *target =
      type->kind == TYPE_POINTER || type->kind == TYPE_REFERENCE ? type->target : NULL;
  return target && !target->is_const && target->size > 0 && !is_stream(target) && holds_pointers(target);
}

// Behind more pointers than this lies something that holds data pointers too.
enum { MAX_DEPTH = 2 };

static bool may_be_polymorphic(const struct record *record) {
  return record->family == FAMILY_USER && record->has_bookkeeping && record->has_methods;
}

static bool leads_to_code(const struct type *type, unsigned depth);

static bool can_give_pointer(const struct type *function, unsigned depth) {
  bool gives =
      function->is_variadic || holds_pointers(function->target) || leads_to_code(function->target, depth);
  EACH(each, function->parameters) {
    const struct type *target = (*each)->kind == TYPE_POINTER ? (*each)->target : NULL;
    gives |= has_room_for_pointer(*each) ||
             (target && (target->kind == TYPE_FUNCTION || (target->kind == TYPE_VOID && !target->is_const)));
  }
  return gives;
}

// Whether whoever has the value can call a function that hands it a shared pointer.
static bool leads_to_code(const struct type *type, unsigned depth) {
  if (type->kind == TYPE_FUNCTION) return can_give_pointer(type, depth);
  if (type->kind == TYPE_ARRAY) return leads_to_code(type->target, depth);
  if (type->kind == TYPE_POINTER || type->kind == TYPE_REFERENCE)
    return depth < MAX_DEPTH && leads_to_code(type->target, depth + 1);
  if (type->kind != TYPE_RECORD) return false;
  if (may_be_polymorphic(type->record)) return true;
  EACH(part, type->record->parts)
    if (leads_to_code(*part, depth)) return true;
  return false;
}

static bool holds_code(const struct type *type, unsigned depth) {
  if (type->kind == TYPE_FUNCTION) return true;
  if (type->kind == TYPE_ARRAY) return holds_code(type->target, depth);
  if (type->kind == TYPE_POINTER || type->kind == TYPE_REFERENCE)
    return depth <= MAX_DEPTH && holds_code(type->target, depth + 1);
  if (type->kind != TYPE_RECORD ||
      (type->record->family != FAMILY_USER && type->record->family != FAMILY_UNKNOWN))
    return false;
  if (may_be_polymorphic(type->record)) return true;
  EACH(part, type->record->parts)
    if (holds_code(*part, depth)) return true;
  return false;
}

// Whether the caller may come by addresses of the callee's code: a function, a table of them, or an object
// with virtual ones.
static bool gives_code(const struct function *function) {
  bool gives = holds_code(function->type->target, 0) ||
               (function->is_constructor && function->member_of && may_be_polymorphic(function->member_of));
  EACH(parameter, function->type->parameters) {
    const struct type *target = is_data_pointer(*parameter) ? (*parameter)->target : NULL;
    gives |= target && !target->is_const && holds_code(target, 1);
  }
  return gives;
}

bool opens_side_door(const struct function *function) {
  bool opens = has_room_for_pointer(function->type->target) || gives_code(function);
  EACH(parameter, function->type->parameters) opens |= leads_to_code(*parameter, 0);
  return opens;
}

// Pointers can also reach the callee later: from a function that it is given, or in memory that it returns.
static bool has_side_door(const struct node *call) {
  const bool is_systems = call->function && call->function->family != FAMILY_USER;
  bool has = !is_systems && call->signature && has_room_for_pointer(call->signature->target);
  for (size_t i = 0; i < call->argument_count; i++) {
    const struct node *bare = strip_casts(kid(call, i));
    const bool is_kernel = bare->kind == NODE_FUNCTION && bare->function->is_kernel;
    has |= bare->kind != NODE_CONSTANT && !is_kernel && leads_to_code(bare->type, 0);
  }
  return has;
}

static bool is_harmless(const struct node *operand) {
  const struct node *bare = strip_casts(operand);
  if (bare->is_constant || bare->kind == NODE_CONSTANT || is_program_arguments(bare)) return true;
  if (bare->kind == NODE_ADDRESS && bare->type->target->kind == TYPE_POINTER) {
    const struct variable *variable = root_variable(kid(bare, 0)); // MPI_Init(&argc, &argv)
    return variable && variable->storage == STORAGE_PARAMETER &&
           equal(variable->owner ? variable->owner->symbol : "", "main");
  }
  return operand->type->kind == TYPE_POINTER && !is_data_pointer(bare->type) &&
         bare->type->kind == TYPE_POINTER;
}

static const char *callee_name(const struct node *call) {
  return call->function && !call->is_dynamic ? call->function->name : "the function called";
}

static void trust(struct plan *plan, const struct node *call, const char *callee) {
  if (!callee) {
    plan_map_everything(plan, call->span, "stored pointers are handed to code that keeps or follows them",
                        "pass plain arrays");
    return;
  }
  plan_remark(plan, call->span,
              "all shared memory is mapped unless %s is translated: it can reach any object from here",
              callee_name(call));
  plan_fact(plan, "trusts %s %s", callee, span_site(call->span));
}

static bool is_library_handle(const struct type *type) {
  while (type->kind == TYPE_POINTER) type = type->target;
  return type->record && type->record->header && models_follow_handles(type->record->header);
}

void plan_escape(struct plan *plan, const struct node *call, const struct node *operand, const char *callee) {
  // The link looks into the user's own inputs.
  if (call->function && call->function->family == FAMILY_UNKNOWN &&
      is_library_handle(strip_casts(operand)->type))
    plan_fact(plan, "hides handles");
  if (is_harmless(operand)) return;
  const bool is_bound = operand->use == USE_ADDRESS;
  if (leads_further(operand) || (is_bound && !place_is_private(operand))) {
    trust(plan, call, callee);
    return;
  }
  if (is_bound || (operand->type->kind != TYPE_POINTER && !is_cast_pointer(operand)) ||
      value_is_private(operand))
    return;
  if (operand->kind == NODE_DEFAULT_ARGUMENT || !operand->span.source) {
    trust(plan, call, callee);
  } else if (callee) {
    plan_remark(plan, operand->span, "the object is mapped unless %s is translated", callee_name(call));
    plan_wrap(plan, operand, LAYER_POINTER, "ADSM_PASS", quoted(callee));
  } else {
    plan_remark(plan, operand->span,
                "the object is mapped: the pointer is kept or used out of sight; pass a private copy");
    plan_wrap(plan, operand, LAYER_POINTER, "ADSM_MAPPED", NULL);
  }
}

// Whether the function hands its variable arguments on, and if so, whether only to be printed.
static bool forwards_arguments(const struct function *function, bool *only_prints) {
  if (!function || !function->body) return true;
  bool forwards = false;
  *only_prints = true;
  EACH_NODE(node, function->body) {
    const struct record *record =
        node->type->kind == TYPE_ARRAY ? node->type->target->record : node->type->record;
    if (node->kind != NODE_VARIABLE || !record || !is_among(record->name, "__va_list*")) continue;
    const struct node *call = context_of(node, NULL);
    const char *name = call->function ? call->function->name : "";
    if (call->kind == NODE_OPERANDS || is_among(name, "__builtin_va_start __builtin_va_end")) continue;
    forwards = true;
    *only_prints &= call->function && !call->function->body && ends_with(name, "printf");
  }
  return forwards;
}

// Pointers in a va_list reach vprintf or vscanf unseen, so they are held from the start of the call.
static void hold_variable_arguments(struct plan *plan, const struct node *call) {
  bool only_prints = false;
  const size_t named = call->signature->parameters.count;
  if (!named || named >= call->argument_count || !forwards_arguments(call->function, &only_prints)) return;
  for (size_t i = named; i < call->argument_count; i++) {
    const struct node *argument = kid(call, i);
    if (!is_data_pointer(argument->type) || value_is_private(argument)) continue;
    if (has_fragile_literal(plan, call)) {
      plan_escape(plan, call, argument, NULL);
      continue;
    }
    const bool is_printed_text = only_prints && argument->type->target->size == 1;
    plan_wrap(plan, argument, LAYER_POINTER, is_printed_text ? "ADSM_IN" : "ADSM_INOUT",
              is_printed_text ? "ADSM_STRING" : "ADSM_REST");
    plan_end_holds(plan, call);
  }
}

static void check_library_allocator(struct plan *plan, const struct node *call) {
  const struct record *record = call->type->record;
  if (is_stream(call->type) && allocator_of(record))
    plan_map_everything(plan, call->span, "this stream has an allocator of its own",
                        "use std::allocator for it");
  EACH(argument, record->template_arguments) {
    const struct record *inner = (*argument)->record;
    if (!inner || inner->family != FAMILY_CCCL) continue;
    // thrust::universal_vector fills and moves its elements on the device.
    if (equal(record->name, "vector_base") && equal(inner->name, "stateless_resource_allocator")) continue;
    bool is_shared = is_among(inner->name, "universal* managed*");
    EACH(resource, inner->template_arguments)
      is_shared |=
          (*resource)->record && is_among((*resource)->record->name, "cuda_memory_resource universal*");
    if (is_shared)
      plan_map_everything(plan, call->span, "a library allocates shared memory for this container",
                          "use adsmMalloc");
  }
}

void plan_call(struct plan *plan, const struct node *call) {
  const struct function *function = call->function;
  if (call->type->record) check_library_allocator(plan, call);
  if (call->configuration) plan_launch(plan, call);
  if (model_of(function) && !call->configuration) {
    plan_library_call(plan, call);
    return;
  }
  if (call->signature && call->signature->is_variadic) hold_variable_arguments(plan, call);
  // The table of virtual functions is found through the object.
  if (call->is_dynamic && call->object->span.source &&
      (call->is_arrow ? !value_is_private(call->object) : !place_is_private(call->object)))
    plan_wrap(plan, call->object, call->is_arrow ? LAYER_POINTER : LAYER_ACCESS,
              call->is_arrow ? "ADSM_READ_AT" : "ADSM_READ", NULL);
  // A lambda takes its captures for variables, so its closure is held for it.
  if (function && call->object && function->class_of->is_closure && !call->is_arrow &&
      !place_is_private(call->object))
    plan_wrap_place(plan, call->object, function->is_const ? "ADSM_SHOW" : "ADSM_WRITE");
  if (function && function->body && !call->is_dynamic) return;
  // A library's kernel is launched by code that is compiled here, with the hooks.
  if (call->configuration && function && function->family != FAMILY_USER) return;

  // A library's virtual function may run the library's own code, whatever the link holds.
  const bool is_named = function && (!call->is_dynamic || function->family == FAMILY_UNKNOWN);
  const char *callee = is_named ? function->symbol : "*";
  EACH(operand, call->kids)
    if (*operand != call->through && *operand != call->configuration)
      plan_escape(plan, call, *operand, callee);
  if (!call->configuration && has_side_door(call)) trust(plan, call, callee);
  if (call->through && strip(call->through)->kind == NODE_MEMBER_POINTER) trust(plan, call, "*");
  if (is_named && gives_code(function)) plan_fact(plan, "takes %s", function->symbol);
}
