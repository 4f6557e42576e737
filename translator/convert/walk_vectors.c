// A std::vector of plain data that is given its length once. It is followed as a pointer and then a count.
// Any method that is not here makes it escape.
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

bool is_vector(const struct type *type) { return plain_element_of(type) != NULL; }

void note_vector_name(const struct type *type, struct anchor declared, struct pointers vectors) {
  const bool is_reference = type->kind == TYPE_REFERENCE;
  if (walk.is_recording && vectors.count && is_vector(is_reference ? type->target : type))
    PUSH(trace.vector_names, (struct vector_name){declared, vectors, is_reference});
}

// A constructor, resize or assign, with a count and perhaps a value.
static bool give_length(const struct call *call, const struct type *element) {
  const struct node *node = call->node;
  const struct type *first = parameter_type(node, 0), *second = parameter_type(node, 1);
  if (!first || first->kind != TYPE_INTEGER || !pointers_only(call->self).object) return false;
  const struct term *count = call->arguments.items[0].number;
  const struct node *name = node->object ? strip(node->object) : context_of(node, NULL);
  const struct value elements =
      allocate_buffer(node, ORIGIN_VECTOR, operation("*", count, constant(element->size)), true);
  if (second && second->target && second->target->record == element->record) {
    use_on_host(call, 1, true, false);
    record_access(elements.to, (struct event){EVENT_WRITE, .node = node, .size = -1});
  }
  store(call->self, &pointer_type, elements, node->is_arrow ? node : name);
  store(pointers_moved(call->self, sizeof(void *)), &count_type, (struct value){.number = count}, NULL);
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
  const struct function *method = call->function;
  const struct type *element = plain_element_of(&(struct type){.record = (struct record *)method->class_of});
  if (!element) return call_on_iterator(call, result);
  if (method->is_constructor && !call->arguments.count) return true;
  if (method->is_constructor || is_among(method->name, "resize assign")) return give_length(call, element);

  const struct node *index = call->arguments.count ? kid(call->node, 0) : NULL;
  const bool is_start =
      index ? index->is_constant && !index->value : is_among(method->name, "data front begin cbegin");
  if (equal(method->name, "size")) {
    *result = load(pointers_moved(call->self, sizeof(void *)), &count_type, NULL);
  } else if (is_among(method->name, "data front back at operator[] begin cbegin end cend")) {
    const struct pointers elements = load(call->self, &pointer_type, strip(call->node->object)).to;
    result->to = is_start ? elements : pointers_anywhere(elements);
  } else {
    return equal(method->name, "empty");
  }
  return true;
}
