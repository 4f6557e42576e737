// A lambda that captures only by reference is followed as a struct with the addresses of its body and of what
// it uses, which escape if it does. Those of any other lambda escape at once.
#include "spelling.h"
#include "walk.h"

static bool is_outer(const struct variable *variable) {
  for (const struct frame *frame = walk.at.frame; frame; frame = frame->caller)
    if (variable->storage < STORAGE_STATIC && frame->function == variable->owner) return true;
  return false;
}

static struct pointers with_captures(struct pointers all, const struct function *body,
                                     const struct node *lambda) {
  EACH_NODE(node, body->body) {
    if (node->kind == NODE_THIS) memory_escape(walk.at.frame->self, lambda);
    if (node->kind == NODE_LAMBDA && node->function && node->function->body)
      all = with_captures(all, node->function, lambda);
    if (node->kind == NODE_VARIABLE && is_outer(node->variable) && !is_plain_read(node))
      all = pointers_joined(all, pointers_to(variable_object(node->variable, node)));
  }
  return all;
}

// The tree shows no copy of an array or a class, so the brackets are read.
static bool captures_only_references(const struct node *lambda) {
  const struct stretch text = stretch_of(lambda->span);
  if (lambda->kids.count || !equal(token_text(text, text.first), "[")) return false;
  for (size_t i = text.first + 1; i + 1 < past_brackets(text.file, text.first); i++)
    if (!is_among(token_text(text, i), "& ,") && !equal(token_text(text, i - 1), "&")) return false;
  return true;
}

// A generic lambda's bodies are found by where they stand.
struct value lambda_value(const struct node *node) {
  const bool has_body = node->function && node->function->body;
  struct pointers captures =
      has_body ? with_captures((struct pointers){0}, node->function, node) : (struct pointers){0};
  EACH(operand, node->kids)
    if (!(*operand)->is_capture) memory_escape(place_of(*operand), node);
  EACH(function, project.functions) {
    const struct span span = (*function)->span;
    if (span.source && span.begin >= node->span.begin && span.end <= node->span.end &&
        file_of(span.source) == file_of(node->span.source))
      captures = with_captures(captures, *function, node);
  }
  if (!has_body || walk.on_device || !captures_only_references(node)) {
    memory_escape(captures, node);
    return (struct value){.to = pointers_outside()};
  }
  memory_store(pointers_anywhere(temporary(node)),
               pointers_joined(captures, function_address(node->function)), node);
  return (struct value){.to = temporary(node)};
}

bool is_followed_closure(struct pointers closure) {
  const struct pointers held = memory_load(closure, -1);
  EACH(place, held)
    if (place->object->origin == ORIGIN_OUTSIDE) return false;
  return held.count && !walk.on_device;
}
