// A local std::vector of plain data, for as long as it keeps the length that it was made with. It is followed
// as a pointer and then a count. Any other method makes it escape.
#include "walk.h"

static const struct type nothing = {.kind = TYPE_VOID},
                         pointer_type = {.kind = TYPE_POINTER, .size = sizeof(void *), .target = &nothing},
                         count_type = {
                             .kind = TYPE_INTEGER, .size = sizeof(size_t), .spelling = "unsigned long"};

bool is_iterator(const struct type *type) {
  return type->record && type->record->family == FAMILY_CXX && equal(type->record->name, "__normal_iterator");
}

static const struct type *plain_element_of(const struct type *type) {
  const struct record *record = type->record;
  if (!record || record->family != FAMILY_CXX || !equal(record->name, "vector") ||
      record->template_arguments.count != 2)
    return NULL;
  const struct type *element = record->template_arguments.items[0];
  const struct record *allocator = record->template_arguments.items[1]->record;
  const bool is_plain = element->record ? element->record->is_plain_data
                                        : !(element->spelling && equal(element->spelling, "bool"));
  return is_plain && !holds_pointers(element) && allocator && allocator->family == FAMILY_CXX &&
                 equal(allocator->name, "allocator")
             ? element
             : NULL;
}

bool declare_vector(struct object *object, const struct node *declaration) {
  const struct type *element = plain_element_of(declaration->variable->type);
  const struct node *made = strip_casts(last_kid(declaration));
  const struct type *first = made->kind == NODE_CALL ? parameter_type(made, 0) : NULL;
  if (!element || walk.on_device || !first || first->kind != TYPE_INTEGER || !made->function ||
      !made->function->is_constructor)
    return false;
  const struct term *count = value_of(kid(made, 0)).number;
  for (size_t i = 1; i < made->argument_count; i++) value_of(kid(made, i));
  object->is_vector = true;
  const struct value elements =
      allocate_buffer(declaration, ORIGIN_VECTOR, operation("*", count, constant(element->size)), true);
  if (made->argument_count > 2)
    record_access(elements.to, (struct event){EVENT_WRITE, .node = declaration, .size = -1});
  store(pointers_to(object), &pointer_type, elements, declaration);
  store(pointers_moved(pointers_to(object), sizeof(void *)), &count_type, (struct value){.number = count},
        NULL);
  return true;
}

// An iterator is followed as a pointer.
static bool call_on_iterator(const struct call *call, struct value *result) {
  const struct node *node = call->node;
  const bool copies = call->function->is_constructor && is_iterator(node->type) && call->arguments.count == 1;
  const bool moves = node->object && is_iterator(node->object->type) && is_iterator(node->type) &&
                     (equal(call->function->name, "operator+") || equal(call->function->name, "operator-"));
  if (copies || moves)
    result->to =
        pointers_anywhere(memory_load(copies ? call->arguments.items[0].to : call->self, sizeof(void *)));
  return copies || moves;
}

bool call_on_vector(const struct call *call, struct value *result) {
  const struct object *vector = call->node->object ? pointers_whole(call->self) : NULL;
  if (!vector || !vector->is_vector) return call_on_iterator(call, result);
  const char *name = call->function->name;
  const struct pointers elements = memory_load(call->self, sizeof(void *));
  const struct node *index = call->arguments.count ? kid(call->node, 0) : NULL;
  const bool is_start =
      index ? index->is_constant && !index->value : is_among(name, "data front begin cbegin");
  if (is_among(name, "data front back at operator[] begin cbegin end cend"))
    result->to = is_start ? elements : pointers_anywhere(elements);
  else if (equal(name, "size"))
    *result = load(pointers_moved(call->self, sizeof(void *)), &count_type, NULL);
  else
    return equal(name, "empty");
  return true;
}
