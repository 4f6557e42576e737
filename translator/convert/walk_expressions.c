// The value of an expression, or the places that it names.
#include <string.h>

#include "walk.h"

struct pointers temporary(const struct node *node) {
  return pointers_to(object_for(walk.at.frame, node, ORIGIN_VARIABLE));
}

bool is_plain_read(const struct node *use) {
  const enum type_kind kind = use->type->kind;
  return use->kind == NODE_VARIABLE && use->use == USE_READ && !use->variable->is_alias &&
         (kind == TYPE_INTEGER || kind == TYPE_FLOATING);
}

static struct object *global_object(const struct variable *variable, const struct node *at) {
  static struct map names;
  const void *key = variable;
  if (variable->storage == STORAGE_EXTERNAL) {
    void **name = map_slot(&names, variable->identity, strlen(variable->identity));
    key = *name = *name ? *name : (void *)variable->identity;
  }
  struct object *object = object_for(NULL, key, ORIGIN_VARIABLE);
  const bool is_exported = variable->storage == STORAGE_EXTERNAL && project.is_open;
  if (!variable->is_declared || is_exported || ((walk.is_loose || walk.on_device) && !is_plain_read(at)))
    memory_escape(pointers_to(object), at);
  return object;
}

// Another function's local is one that a lambda has captured.
struct object *variable_object(const struct variable *variable, const struct node *at) {
  const bool is_static = variable->storage >= STORAGE_STATIC;
  const struct frame *owner = walk.at.frame;
  while (!is_static && owner && owner->function != variable->owner) owner = owner->caller;
  struct object *object =
      is_static ? global_object(variable, at) : object_for(owner, variable, ORIGIN_VARIABLE);
  object->variable = variable;
  if (!owner) memory_escape(pointers_to(object), at);
  return object;
}

static bool is_lvalue(const struct node *node) {
  switch (node->kind) {
  case NODE_PARENTHESES:
  case NODE_COMMA:
  case NODE_CHOICE: return node->kids.count && is_lvalue(last_kid(node));
  case NODE_CONDITIONAL: return is_lvalue(kid(node, 1)) && is_lvalue(last_kid(node));
  case NODE_ASSIGN:
  case NODE_STEP: return true;
  default: return names_memory(node);
  }
}

struct value lose_operands(const struct node *node) {
  EACH(each, node->kids) {
    if (is_statement(*each)) {
      run(*each);
      continue;
    }
    memory_escape(is_lvalue(*each) ? place_of(*each) : value_of(*each).to, node);
    loosen_methods((*each)->type);
  }
  return (struct value){.to = pointers_outside()};
}

static struct pointers indexed(struct pointers base, const struct type *element, const struct node *index,
                               long long sign) {
  enum { FARTHEST = 1 << 20 };
  const bool is_known = index->is_constant && index->has_value && index->value > -FARTHEST &&
                        index->value < FARTHEST && element && element->size > 0;
  return is_known ? pointers_moved(base, sign * index->value * element->size) : pointers_anywhere(base);
}

// The tree does not say where a base class lies in an object.
static struct pointers converted(struct pointers pointers, const struct type *from, const struct type *to) {
  const struct record *a = (from->target ? from->target : from)->record,
                      *b = (to->target ? to->target : to)->record;
  return a && b && a != b && (a->base_count || b->base_count) ? pointers_anywhere(pointers) : pointers;
}

static struct pointers member_place(const struct node *node) {
  const struct pointers base = node->is_arrow ? value_of(kid(node, 0)).to : place_of(kid(node, 0));
  const bool is_known = node->offset >= 0 && !node->has_no_address;
  const struct pointers place = is_known ? pointers_moved(base, node->offset) : pointers_anywhere(base);
  return node->is_alias ? load(place, node->field->type, node).to : place;
}

static struct pointers element_place(const struct node *node) {
  const struct node *base = kid(node, 0);
  const struct pointers start = base->type->kind == TYPE_POINTER ? value_of(base).to : place_of(base);
  value_of(kid(node, 1));
  return indexed(start, node->type, kid(node, 1), 1);
}

static struct pointers variable_place(const struct node *node) {
  const struct variable *variable = node->variable;
  if (variable->is_alias && variable->type->kind != TYPE_REFERENCE) return pointers_outside();
  const struct pointers own = pointers_to(variable_object(variable, node));
  return variable->is_alias ? memory_load(own, sizeof(void *)) : own;
}

static struct pointers named_place(const struct node *node) {
  const struct pointers place = node->variable ? variable_place(node) : member_place(node);
  if (node->variable) note_vector_name(node->variable->type, node->variable->anchor, place);
  if (node->field) note_vector_name(node->field->type, node->field->anchor, place);
  return place;
}

static struct value arithmetic(const char *name, struct value left, struct value right,
                               const struct node *node) {
  const struct node *a = kid(node, 0), *b = last_kid(node);
  if (is_pointer(node->type)) {
    const bool is_reversed = !is_pointer(a->type);
    const struct pointers base = is_reversed ? right.to : left.to;
    return (struct value){.to =
                              indexed(base, node->type->target, is_reversed ? a : b, *name == '-' ? -1 : 1)};
  }
  // Two buffers that become one would compare as equal.
  EACH(one, left.to)
    EACH(other, right.to)
      if (one->object != other->object) one->object->comparison = other->object->comparison = node;
  return (struct value){
      .number = node->type->kind == TYPE_INTEGER ? operation(name, left.number, right.number) : NULL};
}

static struct pointers assign(const struct node *node, struct value *stored) {
  const struct node *target = kid(node, 0);
  const bool is_step = node->kind == NODE_STEP;
  struct value value = is_step ? (struct value){0} : value_of(kid(node, 1));
  const struct pointers place = place_of(target);
  if (!equal(node->name, "=")) {
    const struct value old = load(place, target->type, strip(target));
    value = is_step ? (struct value){.to = pointers_anywhere(old.to)}
                    : arithmetic(copy_of(node->name, strlen(node->name) - 1), old, value, node);
  }
  store(place, target->type, value, strip(target));
  *stored = (struct value){.to = is_step ? pointers_anywhere(value.to) : value.to};
  return place;
}

static struct pointers one_of(const struct node *node, size_t first, bool wants_place) {
  struct pointers result = {0};
  struct event *start = walk.here, *end = new_join();
  for (size_t i = first; i < node->kids.count; i++) {
    walk.here = start;
    result = pointers_joined(result, wants_place ? place_of(kid(node, i)) : value_of(kid(node, i)).to);
    jump_to(end);
  }
  arrive_at(end);
  return result;
}

static bool keeps_place(const struct node *conversion) {
  const struct type *from = kid(conversion, 0)->type, *to = conversion->type;
  return from->kind == to->kind && (is_aggregate(to) || from->size == to->size);
}

static const struct node *after_commas(const struct node *node) {
  for (size_t i = 0; i + 1 < node->kids.count; i++) run(kid(node, i));
  return last_kid(node);
}

static struct pointers materialized(const struct node *node) {
  const struct value value = value_of(node);
  if (is_aggregate(node->type) || node->type->kind == TYPE_FUNCTION) return value.to;
  store(temporary(node), node->type, value, NULL);
  return temporary(node);
}

struct pointers place_of(const struct node *node) {
  struct value stored = {0};
  switch (node->kind) {
  case NODE_VARIABLE:
  case NODE_MEMBER: return named_place(node);
  case NODE_SUBSCRIPT: return element_place(node);
  case NODE_DEREFERENCE: return value_of(kid(node, 0)).to;
  case NODE_MEMBER_POINTER: return lose_operands(node).to;
  case NODE_REINTERPRET: return converted(place_of(last_kid(node)), last_kid(node)->type, node->type);
  case NODE_CALL: return names_memory(node) ? call(node, (struct pointers){0}).to : materialized(node);
  case NODE_PARENTHESES: return place_of(kid(node, 0));
  case NODE_COMMA: return place_of(after_commas(node));
  case NODE_CHOICE: return one_of(node, 0, true);
  case NODE_CONDITIONAL: value_of(kid(node, 0)); return one_of(node, 1, true);
  case NODE_ASSIGN:
  case NODE_STEP: return assign(node, &stored);
  case NODE_CONVERSION:
    return keeps_place(node) ? converted(place_of(kid(node, 0)), kid(node, 0)->type, node->type)
                             : materialized(node);
  case NODE_COMPOUND_LITERAL:
    if (node->kids.count) initialize(temporary(node), node->type, kid(node, 0), node);
    return temporary(node);
  default: return materialized(node);
  }
}

static struct value named_value(const struct node *node) {
  const struct pointers place = place_of(node);
  if (is_aggregate(node->type) || node->type->kind == TYPE_FUNCTION) return (struct value){.to = place};
  return load(place, node->type, node);
}

// A size that does not fit in an int is too wrong already to be worth telling from its low bits.
static struct value cast_value(const struct node *node) {
  const struct node *operand = after_commas(node);
  struct value value = value_of(operand);
  const struct type *from = operand->type, *to = node->type;
  if (is_pointer(to) || is_aggregate(to) || to->kind == TYPE_FUNCTION) {
    const bool is_null = operand->is_constant && !operand->value;
    if (from->kind == TYPE_INTEGER)
      return (struct value){.to = is_null ? (struct pointers){0} : pointers_outside()};
    value.to = converted(value.to, from, to);
    return value;
  }
  const bool is_test = to->kind == TYPE_VOID || (to->spelling && is_among(to->spelling, "bool _Bool"));
  if (!is_test) memory_escape(value.to, node);
  const bool keeps_number =
      to->kind == TYPE_INTEGER && (to->size >= (long long)sizeof(int) || to->size == from->size);
  return (struct value){.number = keeps_number && !is_test ? value.number : NULL};
}

static struct value binary_value(const struct node *node) {
  const struct value left = value_of(kid(node, 0)), right = value_of(kid(node, 1));
  return arithmetic(node->name, left, right, node);
}

static struct value unary_value(const struct node *node) {
  const struct value operand = value_of(kid(node, 0));
  if (is_pointer(node->type)) return operand;
  return (struct value){.number = operation(format("unary %s", node->name), operand.number, constant(0))};
}

static struct value logical_value(const struct node *node) {
  const struct pointers first = value_of(kid(node, 0)).to;
  struct event *end = new_join();
  flow_to(end);
  const struct pointers either = pointers_joined(first, value_of(kid(node, 1)).to);
  arrive_at(end);
  return (struct value){.to = is_pointer(node->type) || is_aggregate(node->type) ? either
                                                                                 : (struct pointers){0}};
}

static struct value operands_value(const struct node *node) {
  if (equal(node->name, "delete")) {
    delete_object(node);
    return (struct value){0};
  }
  const bool has_statements = node->kids.count && is_statement(kid(node, 0));
  if (has_statements && (is_pointer(node->type) || is_aggregate(node->type)))
    give_up(node, "a statement expression gives a pointer");
  return lose_operands(node);
}

static struct value built_value(const struct node *node) {
  if (!is_aggregate(node->type))
    return node->kids.count ? value_of(after_commas(node)) : (struct value){.number = constant(0)};
  initialize(temporary(node), node->type, node, node);
  return (struct value){.to = temporary(node)};
}

static struct value computed_value(const struct node *node) {
  struct value value = {0};
  switch (node->kind) {
  case NODE_CALL: return call(node, (struct pointers){0});
  case NODE_PARENTHESES:
  case NODE_COPY:
  case NODE_COMMA: return value_of(after_commas(node));
  case NODE_CONVERSION:
  case NODE_CAST: return cast_value(node);
  case NODE_CHOICE: return (struct value){.to = one_of(node, 0, false)};
  case NODE_CONDITIONAL: value_of(kid(node, 0)); return (struct value){.to = one_of(node, 1, false)};
  case NODE_CONSTANT: return (struct value){.to = is_aggregate(node->type) ? pointers_outside() : value.to};
  case NODE_FUNCTION: return (struct value){.to = function_address(node->function)};
  case NODE_THIS: return (struct value){.to = walk.at.frame->self};
  case NODE_ADDRESS: return (struct value){.to = place_of(kid(node, 0))};
  case NODE_UNARY: return unary_value(node);
  case NODE_BINARY: return binary_value(node);
  case NODE_LOGICAL: return logical_value(node);
  case NODE_ASSIGN:
  case NODE_STEP: assign(node, &value); return value;
  case NODE_LIST: return built_value(node);
  case NODE_COMPOUND_LITERAL: return named_value(node);
  case NODE_LAMBDA: return lambda_value(node);
  case NODE_NEW: return new_object(node);
  case NODE_OPERANDS: return operands_value(node);
  case NODE_THROW:
    lose_operands(node);
    jump_to(walk.at.handler);
    return value;
  case NODE_UNKNOWN: give_up(node, format("the code has an %s", node->name)); return lose_operands(node);
  default: return lose_operands(node);
  }
}

struct value value_of(const struct node *node) {
  if (node->is_constant && node->has_value) return (struct value){.number = constant(node->value)};
  return names_memory(node) ? named_value(node) : computed_value(node);
}
