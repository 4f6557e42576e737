#include "spots.h"

#include "extents.h"
#include "print.h"

static const struct spot nowhere;

bool frame_owns(const struct frame *frame, const struct variable *variable) {
  if (variable->storage >= STORAGE_STATIC) return false;
  return frame->caller ? variable->owner == frame->function : loop_declaration(frame->loop, variable) != NULL;
}

const char *frame_name_for(const struct frame *frame, const struct node *mention) {
  if (frame->caller || frame_owns(frame, mention->variable)) return NULL;
  if (mention->variable->storage < STORAGE_STATIC) return mention->variable->name;
  return mention->span.source && !source_use_at(mention->span.source, mention->span.begin) &&
                 has_clear_edges(mention)
             ? span_spelling(mention->span)
             : NULL;
}

static const struct record *class_in(const struct type *type) {
  return type->kind == TYPE_POINTER ? type->target->record : type->record;
}

// NULL for a conversion to a base, which lies at an offset that is not known here.
static const struct node *unconverted(const struct node *node) {
  return class_in(strip(node)->type) == class_in(node->type) ? strip(node) : NULL;
}

static const struct node *argument_for(const struct frame *frame, const struct variable *parameter) {
  for (size_t i = 0;
       frame->caller && i < frame->call->argument_count && i < frame->function->parameters.count; i++)
    if (frame->function->parameters.items[i] == parameter) return kid(frame->call, i);
  return NULL;
}

static bool stays_the_same(const struct frame *frame, const struct variable *pointer) {
  if (pointer->is_alias || pointer->is_exposed || pointer->storage >= STORAGE_STATIC) return false;
  EACH_NODE(node, frame->caller ? frame->function->body : frame->loop->node)
    if (is_store(node) && root_variable(node) == pointer) return false;
  return true;
}

static struct spot whole(const char *object, const struct type *type) {
  return (struct spot){.object = object, .path = object, .object_size = type->size};
}

static struct spot spot_of_target(const struct frame *frame, const struct node *pointer);

static struct spot spot_of_this(const struct frame *frame, const struct node *this) {
  if (class_in(this->type) != frame->function->class_of) return nowhere;
  if (!frame->caller) return whole("*this", this->type->target);
  if (!frame->call->object) return nowhere;
  return (frame->call->is_arrow ? spot_of_target : spot_of)(frame->caller, frame->call->object);
}

static struct spot spot_of_target(const struct frame *frame, const struct node *pointer) {
  pointer = unconverted(pointer);
  if (pointer && pointer->kind == NODE_THIS) return spot_of_this(frame, pointer);
  if (pointer && pointer->kind == NODE_ADDRESS) return spot_of(frame, kid(pointer, 0));
  if (!pointer || pointer->kind != NODE_VARIABLE || pointer->type->kind != TYPE_POINTER ||
      !stays_the_same(frame, pointer->variable))
    return nowhere;
  const struct node *argument = argument_for(frame, pointer->variable);
  if (argument) return spot_of_target(frame->caller, argument);
  if (frame->caller || frame_owns(frame, pointer->variable)) return nowhere;
  struct spot spot = whole(format("*%s", pointer->variable->name), pointer->type->target);
  spot.is_behind_pointer = true;
  return spot;
}

static struct spot spot_of_variable(const struct frame *frame, const struct node *mention) {
  const struct variable *variable = mention->variable;
  const struct node *argument = variable->is_alias ? argument_for(frame, variable) : NULL;
  if (argument) return spot_of(frame->caller, argument);
  struct spot spot = whole(frame_name_for(frame, mention), mention->type);
  spot.is_named = !variable->is_alias;
  return spot;
}

// A callee may name members that its caller may not.
static struct spot spot_of_member(const struct frame *frame, const struct node *member) {
  const struct node *base = kid(member, 0);
  if (member->offset < 0 || (!member->is_arrow && strip(base)->is_alias)) return nowhere;
  struct spot spot = (member->is_arrow ? spot_of_target : spot_of)(frame, base);
  spot.offset += member->offset;
  spot.path = spot.path && !frame->caller ? format("%s.%s", as_operand(spot.path), member->name) : NULL;
  return spot;
}

struct spot spot_of(const struct frame *frame, const struct node *place) {
  place = unconverted(place);
  switch (place ? place->kind : NODE_UNKNOWN) {
  case NODE_VARIABLE: return spot_of_variable(frame, place);
  case NODE_MEMBER: return spot_of_member(frame, place);
  case NODE_DEREFERENCE: return spot_of_target(frame, kid(place, 0));
  default: return nowhere;
  }
}
