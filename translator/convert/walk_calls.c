// Calls of the program's own functions and kernels.
#include "walk.h"

static struct value result_of(const struct frame *frame, const struct node *at) {
  const struct type *type = frame->function->type->target;
  const struct pointers result = pointers_to(object_for(frame, frame->function->body, ORIGIN_VARIABLE));
  if (type->kind == TYPE_VOID) return (struct value){0};
  if (!is_aggregate(type)) return load(result, type, NULL);
  if (type->record && type->record->has_bookkeeping) {
    memory_escape(result, at);
    loosen_methods(type);
  }
  return (struct value){.to = result};
}

static void bind_parameters(const struct call *call, const struct function *function) {
  for (size_t i = 0; i < call->arguments.count; i++) {
    const struct value argument = call->arguments.items[i];
    if (i >= function->parameters.count) {
      memory_escape(argument.to, call->node);
      continue;
    }
    const struct variable *parameter = function->parameters.items[i];
    const struct pointers own = pointers_to(variable_object(parameter, call->node));
    store(own, parameter->type, (struct value){argument.to, argument.number, NULL}, NULL);
  }
}

struct value enter(struct frame *frame, const struct call *call) {
  const struct position outer = walk.at;
  const struct function *function = frame->function;
  // A lambda's `this` is another object's, which has escaped.
  frame->self = function->class_of && function->class_of->is_closure ? pointers_outside() : call->self;
  frame->end = new_join();
  frame->labels = (struct map){0};
  frame->cleanup_count = walk.cleanups.count;
  walk.at.frame = frame;
  bind_parameters(call, function);
  if (function->is_constructor) construct_parts(call->self, function->class_of, function->body, call->node);
  run(function->body);
  arrive_at(frame->end);
  walk.at = outer;
  return result_of(frame, call->node);
}

struct value unknown_result(const struct call *call, struct pointers may_be) {
  const struct node *node = call->node;
  const struct pointers anything = pointers_joined(pointers_anywhere(may_be), pointers_outside());
  if (is_pointer(node->type) || names_memory(node)) return (struct value){.to = anything};
  if (!is_aggregate(node->type)) return (struct value){0};
  const bool constructs = call->function && call->function->is_constructor;
  const struct pointers made = constructs ? call->self : temporary(node);
  if (holds_pointers(node->type)) memory_store(pointers_anywhere(made), anything, node);
  record_access(made, (struct event){EVENT_WRITE, .node = node, .size = node->type->size});
  return (struct value){.to = made};
}

struct value call_unseen(const struct call *call) {
  memory_escape(call->self, call->node);
  EACH(argument, call->arguments) memory_escape(argument->to, call->node);
  EACH(operand, call->node->kids) loosen_methods((*operand)->type);
  loosen_methods(call->node->type);
  const struct function *function = call->function;
  if (!function || (function->family != FAMILY_CXX && function->family != FAMILY_C))
    record((struct event){EVENT_QUEUE, .node = call->node});
  may_throw();
  return unknown_result(call, (struct pointers){0});
}

// A constructor, assignment or destructor that the compiler writes.
static struct value call_generated(const struct call *call) {
  const struct record *record = call->function->class_of;
  if (!record || call->arguments.count > 1 || record->base_count) return call_unseen(call);
  if (call->function->is_constructor && !call->arguments.count) {
    construct_parts(call->self, record, NULL, call->node);
    return (struct value){.to = call->self};
  }
  const bool copies = call->function->is_constructor || equal(call->function->name, "operator=");
  if (!copies || !call->arguments.count || record->has_bookkeeping || record->has_unseen_code)
    return call_unseen(call);
  store(call->self, parameter_type(call->node, 0)->target, call->arguments.items[0], call->node);
  return (struct value){.to = call->self};
}

static struct value call_function(const struct call *call) {
  struct function *function = call->function;
  const bool runs_lambda = function->class_of && function->class_of->is_closure && !function->is_constructor;
  if (call->node->is_dynamic || (runs_lambda && !is_followed_closure(call->self))) return call_unseen(call);
  if (function->is_generated && !is_iterator(call->node->type) && !is_vector(call->node->type))
    return call_generated(call);
  if (function->family != FAMILY_USER) return call_library(call);
  struct frame *frame = function->body ? frame_for(function, call->node, NULL) : NULL;
  if (frame) return enter(frame, call);
  loosen(function);
  return call_unseen(call);
}

static void touch_by_types(const struct call *call) {
  for (size_t i = 0; i < call->arguments.count; i++) {
    const struct type *type = parameter_type(call->node, i);
    touch_all_from(call->arguments.items[i].to, !type || !type->target || !type->target->is_const);
  }
}

static void launch(const struct call *call) {
  const bool was_on_device = walk.on_device;
  EACH(argument, call->arguments) // a struct is read as it is sent
    if (is_aggregate(kid(call->node, (size_t)(argument - call->arguments.items))->type))
      record_access(argument->to, (struct event){EVENT_READ, .node = call->node, .size = -1});
  walk.on_device = true;
  call_function(call);
  const functions forms = call->function->is_kernel ? device_forms_of(call->function) : (functions){0};
  EACH(form, forms) {
    struct call again = *call;
    again.function = *form;
    call_function(&again);
  }
  if (is_partly_unseen(call->function)) touch_by_types(call);
  walk.on_device = was_on_device;
  if (!was_on_device) queue_touches(call->node);
}

static struct value call_known(struct call call, struct function *function) {
  call.function = definition_of(function);
  // Only units with kernels are parsed for the device.
  if (walk.on_device && !function->body && has_skipped_code(call.function)) touch_by_types(&call);
  if (!call.node->configuration) return call_function(&call);
  launch(&call);
  return (struct value){0};
}

static struct value call_through(const struct call *call, struct pointers callees) {
  struct value result = {0};
  struct event *start = walk.here, *end = new_join();
  if (!callees.count) callees = pointers_outside();
  EACH(callee, callees) {
    struct function *function = callee->object->function;
    walk.here = start;
    // An edit cannot turn a call through a pointer into another call.
    const bool is_followed = function && function->family == FAMILY_USER;
    const struct value one = is_followed ? call_known(*call, function) : call_unseen(call);
    result = (struct value){pointers_joined(result.to, one.to), callees.count == 1 ? one.number : NULL, NULL};
    jump_to(end);
  }
  arrive_at(end);
  return result;
}

static struct pointers constructed(const struct node *node, struct pointers built) {
  if (built.count) return built;
  const struct record *record = element_type(node->type)->record;
  if (record && record->has_bookkeeping) {
    memory_escape(temporary(node), node);
    loosen_methods(node->type);
  }
  return temporary(node);
}

struct value call(const struct node *node, struct pointers built) {
  struct call call = {.node = node};
  const bool constructs = node->function && node->function->is_constructor;
  const struct pointers callees = node->through ? value_of(node->through).to : (struct pointers){0};
  if (node->object) call.self = node->is_arrow ? value_of(node->object).to : place_of(node->object);
  if (constructs) call.self = constructed(node, built);
  for (size_t i = 0; node->configuration && i < node->configuration->kids.count; i++)
    run(kid(node->configuration, i));
  for (size_t i = 0; i < node->argument_count; i++) {
    const struct value argument =
        binds_reference(node, i) ? (struct value){.to = place_of(kid(node, i))} : value_of(kid(node, i));
    PUSH(call.arguments, argument);
  }
  if (!node->function) return call_through(&call, callees);
  const struct value result = call_known(call, node->function);
  return constructs && is_aggregate(node->type) ? (struct value){.to = call.self} : result;
}
