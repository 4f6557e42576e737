// A vector for a result is often declared just ahead of the download, after the kernel that needs its memory.
// Its declaration can move up to the device's allocation.
#include "quiet.h"
#include "rewrite.h"

// The statement of a block that holds the node, or NULL.
static const struct node *statement_in(const struct node *block, const struct node *node) {
  while (node && node->parent != block) node = node->parent;
  return node;
}

static bool is_written_between(const struct object *variable, const struct event *first,
                               const struct event *last) {
  EACH(event, variable->events)
    if ((*event)->kind == EVENT_WRITE && (*event)->index > first->index && (*event)->index < last->index)
      return true;
  return false;
}

// With no label in between, the events of those statements are the ones that were recorded in between.
static bool is_settled(const struct term *term, const struct event *first, const struct event *last) {
  if (!term || term->kind == TERM_CONSTANT) return term != NULL;
  if (term->kind == TERM_LOAD) return !is_written_between(term->place.object, first, last);
  return is_settled(term->left, first, last) && is_settled(term->right, first, last);
}

static bool has_room(const struct node *from, const struct node *statement, const char *name) {
  const struct stretch first = stretch_of(from->span), last = stretch_of(statement->span);
  const struct stretch between = {last.file, first.first, last.first};
  if (!last.file || first.file != last.file || stretch_has_directive(between) ||
      stretch_has_word(between, name))
    return false;
  for (size_t i = from->place; i < statement->place; i++)
    EACH_NODE(node, kid(statement->parent, i))
      if (node->kind == NODE_LABEL || (own_name(node) && equal(own_name(node), name))) return false;
  return true;
}

bool can_hoist(const struct pair *pair) {
  const struct event *vector = pair->object[HOST]->allocation, *device = pair->object[DEVICE]->allocation;
  const struct node *declaration = taker_of(vector->node);
  if (!declaration || declaration->kind != NODE_DECLARATION ||
      declaration->variable->storage != STORAGE_LOCAL || vector->node->argument_count > 2 ||
      vector->frame != device->frame || !has_quiet_operands(kid(vector->node, 0)))
    return false;
  const struct node *statement = declaration->parent, *from = statement_in(statement->parent, device->node);
  if (statement->kids.count != 1 || !is_in_braces(statement) || !from || from->place >= statement->place)
    return false;
  EACH_NODE(node, kid(vector->node, 0))
    if (node->kind == NODE_CALL || (node->kind == NODE_VARIABLE && !means_the_same_at(node, from)))
      return false;
  return has_room(from, statement, declaration->variable->name) && is_settled(vector->bytes, device, vector);
}

bool hoist_vector(struct rewriting *rewriting, const struct change *change) {
  const struct node *statement = taker_of(change->node)->parent;
  const struct stretch text = written_statement(statement),
                       from = written_statement(statement_in(statement->parent, change->model));
  if (!text.file || !from.file) return false;
  const char *moved = format("%s%s", patched_text(rewriting->made, text), statement_break(from));
  PUSH(*rewriting->made, (struct patch){{from.file, from.first, from.first}, moved, .leads = true});
  return reword(rewriting, text, "");
}
