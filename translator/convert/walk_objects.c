// How variables and objects begin and end. A class whose constructors or destructor would run with no call
// in the tree escapes.
#include "walk.h"

static void lose(struct pointers where, const struct type *type, const struct node *at) {
  memory_escape(where, at);
  loosen_methods(type);
}

static bool has_special_code(const struct type *type) {
  const struct record *record = element_type(type)->record;
  if (!record || record->is_plain_data || record->is_closure || record->family != FAMILY_USER) return false;
  return record->has_methods || record->base_count || holds_pointers(type);
}

static void write_blank(struct pointers where, long long size, enum binding binding, const struct node *at) {
  record_access(where, (struct event){EVENT_WRITE, .node = at, .size = size, .binding = binding});
}

static void initialize_by_default(struct pointers self, const struct field *field, const struct node *at) {
  const struct pointers place = pointers_moved(self, field->offset);
  if (!field->initializer) {
    if (has_special_code(field->type)) lose(self, field->type, at);
    return;
  }
  const struct pointers outer = walk.at.frame->self;
  walk.at.frame->self = self;
  initialize(place, field->type, field->initializer, at);
  walk.at.frame->self = outer;
}

// `body` holds the constructor's own initialisers, unless it is NULL.
void construct_parts(struct pointers self, const struct record *record, const struct node *body,
                     const struct node *at) {
  if (record->base_count)
    EACH(part, record->parts) lose(self, *part, at);
  for (size_t i = 0; body && i < body->kids.count; i++) {
    const struct node *holder = kid(body, i);
    if (holder->is_holder && !holder->field) {
      memory_escape(self, at);
      lose_operands(holder);
    }
  }
  EACH(field, record->fields) {
    const struct node *holder = NULL;
    for (size_t i = 0; body && i < body->kids.count; i++)
      if (kid(body, i)->is_holder && kid(body, i)->field && kid(body, i)->field == *field)
        holder = kid(body, i);
    if (holder)
      initialize(pointers_moved(self, (*field)->offset), (*field)->type, kid(holder, 0), at);
    else
      initialize_by_default(self, *field, at);
  }
}

// Designators and elided braces hide which part each element is for.
static bool matches_fields(const struct node *list, const struct record *record) {
  if (record->base_count || record->is_union || record->has_odd_fields ||
      list->kids.count > record->fields.count)
    return false;
  EACH(each, list->kids) {
    const struct type *given = (*each)->type, *wanted = record->fields.items[(*each)->place]->type;
    if (given->kind == TYPE_VOID || (is_aggregate(wanted) && given->size != wanted->size)) return false;
  }
  return true;
}

static void scatter(struct pointers where, const struct node *list) {
  EACH(each, list->kids) {
    const struct node *element = *each;
    if (element->kind == NODE_LIST) {
      scatter(where, element);
      continue;
    }
    if (has_special_code(element->type)) lose(where, element->type, list);
    store(pointers_anywhere(where), element->type, value_of(element), list);
  }
}

static void initialize_from_list(struct pointers where, const struct type *type, const struct node *list) {
  const struct record *record = type->record, *inner = element_type(type)->record;
  write_blank(where, type->size, BINDING_NULL, list);
  if (record && record->family == FAMILY_USER && matches_fields(list, record)) {
    for (size_t i = 0; i < record->fields.count; i++) {
      const struct field *field = record->fields.items[i];
      if (i < list->kids.count)
        initialize(pointers_moved(where, field->offset), field->type, kid(list, i), list);
      else
        initialize_by_default(where, field, list);
    }
  } else if (inner && (inner->has_references || (!inner->is_plain_data && holds_pointers(type)))) {
    lose(where, type, list);
    lose_operands(list);
  } else {
    scatter(where, list);
  }
}

void initialize(struct pointers where, const struct type *type, const struct node *initializer,
                const struct node *at) {
  if (type->kind == TYPE_REFERENCE) {
    store(where, type, (struct value){.to = place_of(initializer)}, at);
    return;
  }
  const struct node *inner = strip_casts(initializer);
  const bool is_same_type =
      is_aggregate(type) && inner->type->size == type->size && inner->type->record == type->record;
  if (is_same_type && inner->kind == NODE_LIST) {
    initialize_from_list(where, type, inner);
  } else if (is_same_type && inner->kind == NODE_CALL && inner->function && inner->function->is_constructor) {
    if (type->kind == TYPE_ARRAY && has_special_code(type)) lose(where, type, at);
    call(inner, where);
  } else {
    const struct value value = value_of(initializer);
    // The copy is elided, so the object may know an address that is not its own here.
    if (has_special_code(type) && type->record && type->record->has_methods) lose(where, type, at);
    store(where, type, value, at);
  }
}

static const struct node *scope_of(const struct node *declaration) {
  const struct node *scope = declaration->parent;
  return equal(scope->name, "declarations") ? scope->parent : scope;
}

static bool has_destructor(const struct type *type) {
  const struct record *record = element_type(type)->record;
  if (!record || !record->has_bookkeeping || record->family != FAMILY_USER) return false;
  EACH(part, record->parts)
    if (has_destructor(*part)) return true;
  return record->destructor != NULL;
}

static void declare_static(const struct node *node, struct pointers own) {
  const bool is_local = *walk.at.frame->function->name;
  struct event *end = new_join();
  if (is_local) flow_to(end);
  if (node->has_initializer) initialize(own, node->variable->type, last_kid(node), node);
  arrive_at(end);
  if (has_destructor(node->variable->type)) lose(own, node->variable->type, node);
}

void declare(const struct node *node) {
  const struct variable *variable = node->variable;
  const struct type *type = variable->type;
  struct object *object = variable_object(variable, node);
  const struct pointers own = pointers_to(object);
  for (size_t i = 0; i + node->has_initializer < node->kids.count; i++) run(kid(node, i));
  if (!variable->is_alias) note_vector_name(type, node->anchor, own);
  if (variable->storage >= STORAGE_STATIC) {
    declare_static(node, own);
    return;
  }
  if (!node->has_initializer || is_aggregate(type)) write_blank(own, type->size, BINDING_NONE, node);
  if (node->has_initializer) initialize(own, type, last_kid(node), node);
  if (!*variable->name || *variable->name == '[') memory_escape(own, node); // bindings name its parts

  const struct record *record = element_type(type)->record;
  if (!record || !record->has_bookkeeping) return;
  if (walk.at.try_depth && !is_vector(type)) lose(own, type, node);
  PUSH(walk.cleanups, (struct cleanup){scope_of(node), object, type});
}

void destroy(struct pointers where, const struct type *type, const struct node *at) {
  const struct record *record = element_type(type)->record;
  if (!record || !record->has_bookkeeping) return;
  if (is_vector(type)) free_buffer(memory_load(where, sizeof(void *)), at);
  if (record->family != FAMILY_USER) return;
  struct function *destructor = record->destructor ? definition_of(record->destructor) : NULL;
  const struct place only = pointers_only(where);
  const void *variant = where.count ? (const char *)where.items[0].object + (only.offset & 63) : NULL;
  struct frame *frame = destructor && destructor->body ? frame_for(destructor, at, variant) : NULL;
  if (type->kind == TYPE_ARRAY || record->base_count || (destructor && (!frame || destructor->is_virtual))) {
    lose(where, type, at);
    return;
  }
  if (frame) enter(frame, &(struct call){.node = at, .function = destructor, .self = where});
  for (size_t i = record->fields.count; i--;)
    destroy(pointers_moved(where, record->fields.items[i]->offset), record->fields.items[i]->type, at);
}

void clean_up_to(size_t count, const struct node *at) {
  for (size_t i = walk.cleanups.count; i-- > count;) {
    const struct cleanup cleanup = walk.cleanups.items[i];
    destroy(pointers_to(cleanup.object), cleanup.type, at);
  }
}

static bool ends_in_bracket(struct span span) {
  return span.source && span.end && span.source->parsed.bytes[span.end - 1] == ']';
}

// An array's length comes ahead of the initialiser. Plain data has one only if it is to be zeroed, or a
// constructor that does nothing.
struct value new_object(const struct node *node) {
  const struct type *type = node->type->target;
  const struct record *record = element_type(type)->record;
  const bool has_length = node->kids.count && node->is_array && kid(node, 0)->type->kind == TYPE_INTEGER &&
                          (kid(node, 0)->type != type || node->kids.count > 1 || ends_in_bracket(node->span));
  const struct node *initializer = node->kids.count > has_length ? last_kid(node) : NULL;
  const bool is_plain = !record || record->is_plain_data;
  if (node->is_placed || node->has_own_allocator || node->kids.count > has_length + 1U ||
      (has_length && !is_plain)) {
    loosen_methods(type);
    return lose_operands(node);
  }
  const struct term *count = has_length ? value_of(kid(node, 0)).number : constant(1);
  const bool is_blank = !initializer || (is_plain && !strip(initializer)->kids.count && has_length);
  struct value made =
      allocate_buffer(node, ORIGIN_NEW, operation("*", count, constant(type->size)), initializer != NULL);
  if (!is_blank) initialize(made.to, has_length ? initializer->type : type, initializer, node);
  may_throw();
  return made;
}

void delete_object(const struct node *node) {
  const struct node *operand = last_kid(node);
  const struct pointers object = value_of(operand).to;
  if (operand->type->target) destroy(object, operand->type->target, node);
  free_buffer(object, node);
}
