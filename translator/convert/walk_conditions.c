// What an arm of a branch says about null pointers. Any other condition may go either way.
#include "quiet.h"
#include "spelling.h"
#include "walk.h"

static bool is_null(const struct node *node) {
  node = strip_casts(node);
  return node->kind == NODE_CONSTANT && !node->value;
}

static void assume_null(const struct node *pointer) {
  pointer = strip(pointer);
  if (pointer->type->kind != TYPE_POINTER || !path_text(pointer)) return;
  const struct place place = pointers_only(place_of(pointer));
  if (place.object) record((struct event){EVENT_NULL, .place = place, .size = sizeof(void *)});
}

static void assume_outcome(const struct node *condition, bool holds);

static void assume_either(const struct node *condition, bool holds) {
  struct event *start = walk.here, *end = new_join();
  EACH(operand, condition->kids) {
    walk.here = start;
    assume_outcome(*operand, holds);
    jump_to(end);
  }
  arrive_at(end);
}

static void assume_outcome(const struct node *condition, bool holds) {
  const struct node *node = strip(condition);
  if (node->kind == NODE_UNARY && equal(node->name, "!")) {
    assume_outcome(kid(node, 0), !holds);
  } else if (node->kind == NODE_LOGICAL && equal(node->name, holds ? "||" : "&&")) {
    assume_either(node, holds);
  } else if (node->kind == NODE_BINARY && equal(node->name, holds ? "==" : "!=")) {
    if (is_null(kid(node, 0)) || is_null(kid(node, 1))) assume_null(kid(node, is_null(kid(node, 0))));
  } else if (!holds) {
    assume_null(node);
  }
}

void assume(const struct node *condition, bool holds) {
  if (walk.is_recording && !walk.on_device && is_quiet(condition, NULL, NULL))
    assume_outcome(condition, holds);
}
