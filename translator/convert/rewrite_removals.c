// Deletes calls with the checks of their status, and declarations that nothing uses any more.
#include <stdlib.h>
#include <string.h>

#include "quiet.h"
#include "rewrite.h"

const struct node *quiet_statement_around(const struct node *node, const struct map *gone) {
  const struct node *largest = NULL;
  for (; node->parent; node = node->parent) {
    if (!is_whole_statement(node)) continue;
    const bool declares = equal(node->name, "declarations");
    const struct stretch text = written_statement(node);
    if (text.file && (declares || !is_quiet(node, gone, NULL))) break;
    if (text.file) largest = node;
  }
  return largest;
}

static bool delete_statement(struct rewriting *rewriting, const struct node *statement) {
  return replace(rewriting, written_statement(statement), is_in_braces(statement) ? "" : "{}");
}

static bool is_read_later(const struct event *store, const struct node *test) {
  bool *is_seen = calloc(trace.events.count, sizeof *is_seen),
       is_read = !is_seen || store->place.object->has_escaped;
  events waiting = {0};
  EACH(next, store->next) PUSH(waiting, *next);
  while (waiting.count && !is_read) {
    const struct event *event = waiting.items[--waiting.count];
    if (is_seen[event->index]) continue;
    is_seen[event->index] = true;
    const bool is_same = event->place.object == store->place.object;
    is_read =
        is_same && event->kind == EVENT_READ && !(test && event->node && node_is_within(event->node, test));
    if (!(is_same && event->kind == EVENT_WRITE && event->is_certain))
      EACH(next, event->next) PUSH(waiting, *next);
  }
  free(is_seen);
  return is_read;
}

static bool is_needed_later(const struct node *target, const struct node *test) {
  const events stores = trace_at(target);
  const struct type *type = target->variable->type;
  if (type->kind != TYPE_INTEGER || type->spelling || target->variable->storage != STORAGE_LOCAL) return true;
  EACH(store, stores)
    if (is_read_later(*store, test)) return true;
  return false;
}

static const struct node *test_after(const struct node *statement, const struct variable *status) {
  if (!is_in_braces(statement) || statement == last_kid(statement->parent)) return NULL;
  const struct node *next = kid(statement->parent, statement->place + 1);
  if (equal(next->name, "declarations") || !written_statement(next).file || !is_quiet(next, NULL, status))
    return NULL;
  EACH_NODE(node, next)
    if (node->variable == status) return next;
  return NULL;
}

// For `status = call;` and the test that follows it. Returns whether the assignment went too.
static bool drop_status(struct rewriting *rewriting, const struct node *taker) {
  const struct node *target = taker->kind == NODE_ASSIGN ? strip(kid(taker, 0)) : taker;
  if (!target->variable || target->variable->storage >= STORAGE_STATIC) return false;
  const bool is_last = taker->kind == NODE_ASSIGN || taker == last_kid(taker->parent);
  const struct node *test =
      is_last ? test_after(taker->kind == NODE_ASSIGN ? taker : taker->parent, target->variable) : NULL;
  if (test) delete_statement(rewriting, test);
  return taker->kind == NODE_ASSIGN && !is_needed_later(target, test) && delete_statement(rewriting, taker);
}

bool drop(struct rewriting *rewriting, const struct node *node) {
  const struct node *taker = taker_of(node);
  const bool gives_pointer = node->type->kind == TYPE_POINTER && node->kind != NODE_ASSIGN;
  if (!has_quiet_operands(node) || (gives_pointer && !taker)) return false;
  if (gives_pointer && taker->kind == NODE_DECLARATION)
    return has_change_in(rewriting, CHANGE_UNDECLARE, name_token(taker->anchor))
               ? written_declaration(taker->anchor).whole.file != NULL
               : drop_initializer(rewriting, taker);
  if (gives_pointer && !is_quiet(kid(taker, 0), NULL, NULL)) return false;
  const struct node *statement = quiet_statement_around(node, &rewriting->gone);
  if (statement) return delete_statement(rewriting, statement);
  if (node->kind != NODE_CALL || node->type->kind != TYPE_INTEGER) return false;
  return (taker && drop_status(rewriting, taker)) ||
         replace(rewriting, written_call(node).whole, "cudaSuccess");
}

// A declaration that cannot go does no harm.
bool undeclare(struct rewriting *rewriting, const struct change *change) {
  const struct written_declaration text = written_declaration(change->anchor);
  if (!text.whole.file || !text.whole.file->may_edit) return true;
  size_t last_kept = SIZE_MAX;
  for (size_t i = 0; i < text.declarators.count; i++)
    if (!has_change_in(rewriting, CHANGE_UNDECLARE, text.declarators.items[i])) last_kept = i;
  const struct node *statement = change->node->kind == NODE_DECLARATION ? change->node->parent : NULL;
  const bool needs_statement = statement && !statement->is_holder && !is_in_braces(statement);
  if (last_kept == SIZE_MAX) return replace(rewriting, text.whole, needs_statement ? ";" : "");
  struct stretch own = text.declarators.items[text.own];
  if (text.own < last_kept)
    own.end++;
  else
    own.first--;
  return replace(rewriting, own, "");
}

static bool is_quoted(const patches *made, struct stretch scope, const char *name) {
  EACH(patch, *made) {
    const struct stretch own = patch->stretch;
    if (own.file == scope.file && own.end >= scope.first && own.first <= scope.end &&
        strstr(patch->text, name))
      return true;
  }
  return false;
}

static bool is_left_unused(const struct node *declaration, const patches *made) {
  const struct variable *variable = declaration->variable;
  const struct stretch scope = scope_stretch(declaration);
  if (variable->storage != STORAGE_LOCAL || variable->type->record || variable->type->is_volatile ||
      !scope.file || patches_discard(made, scope) || is_quoted(made, scope, variable->name))
    return false;
  bool was_used = false;
  for (size_t i = scope.first + 1; i < scope.end; i++) {
    if (!equal(token_text(scope, i), variable->name)) continue;
    if (!patches_discard(made, (struct stretch){scope.file, i, i + 1})) return false;
    was_used = true;
  }
  const nodes named = nodes_named(variable->name);
  EACH(use, named)
    if (*use != declaration && (*use)->variable == variable &&
        !patches_discard(made, name_token((*use)->anchor)))
      return false;
  return was_used;
}

static bool has_idle_initializer(const struct node *declaration, const changes *all) {
  EACH(change, *all)
    if (change->kind == CHANGE_UNDECLARE && change->node == declaration) return false;
  EACH(change, *all)
    if (change->kind == CHANGE_DROP && taker_of(change->node) == declaration) return true;
  return has_quiet_operands(declaration);
}

bool undeclare_unused(changes *all, const patches *made) {
  struct map is_done = {0};
  const size_t count = all->count;
  for (size_t i = 0; i < count; i++) {
    const struct function *function = function_around(all->items[i].node);
    void **slot = map_slot(&is_done, (const void *)&function, sizeof(const struct function *));
    if (*slot || !*function->name) continue;
    *slot = all;
    EACH_NODE(node, function->body)
      if (node->kind == NODE_DECLARATION && is_left_unused(node, made) && has_idle_initializer(node, all))
        PUSH(*all, (struct change){CHANGE_UNDECLARE, node, .anchor = node->anchor});
  }
  return all->count > count;
}
