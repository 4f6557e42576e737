// Replaces each use of the name that goes.
#include <string.h>

#include "merge.h"
#include "quiet.h"

static struct obstacle cannot(const struct node *at, const char *reason) {
  return (struct obstacle){CAUSE_TEXT, at, reason};
}

static void add(struct merge *merge, enum change_kind kind, const struct node *node, struct anchor anchor) {
  PUSH(merge->changes, (struct change){.kind = kind, .node = node, .anchor = anchor});
}

// Reading the whole of a struct reads the member that would no longer be set.
static struct obstacle claim_uses(const struct event *store, struct merge *merge) {
  const struct node *name = store->node;
  EACH(each, store->place.object->events) {
    const struct event *event = *each;
    const bool is_access = event->kind == EVENT_READ || event->kind == EVENT_WRITE;
    if (!is_access || !places_overlap(event->place, event->size, store->place, sizeof(void *))) continue;
    const bool is_by_name =
        event->node && own_name(event->node) && name_one_thing(event->node, name) && event->is_certain;
    const bool blanks_all = name->field && event->kind == EVENT_WRITE && event->binding != BINDING_BUFFER &&
                            !(event->node && event->node->kind == NODE_DEREFERENCE);
    if (!is_by_name && !blanks_all)
      return cannot(event->node, format("%s is also reached by its address", own_name(name)));
    claim(merge, event);
    if (!is_by_name || event->kind != EVENT_WRITE || event == store) continue;
    const struct node *assignment = context_of(event->node, NULL);
    if (event->node->kind == NODE_DECLARATION) {
      if (!has_quiet_operands(event->node))
        return cannot(event->node, "this initialiser does more than clear the pointer");
    } else {
      add(merge, CHANGE_DROP, assignment, assignment->anchor);
    }
  }
  return (struct obstacle){0};
}

// The tree leaves out the operands of sizeof and decltype.
static void rename_unevaluated(const struct node *declaration, nodes named, const char *text,
                               struct merge *merge) {
  const struct stretch scope = scope_stretch(declaration);
  const char *name = declaration->variable->name;
  for (size_t i = scope.first; i < scope.end; i++) {
    const struct token token = scope.file->source->tokens.items[i];
    if (!equal(token_text(scope, i), name) || is_among(token_text(scope, i - 1), ". -> ::") ||
        token.in_directive || is_in_tree(named, (struct stretch){scope.file, i, i + 1}))
      continue;
    const struct node *around = declaration;
    EACH_NODE(node, function_around(declaration)->body)
      if (node->span.source == declaration->span.source && node->span.begin <= token.begin &&
          token.end <= node->span.end)
        around = node;
    // A use in a block's own text is in a type, just ahead of the next statement.
    for (size_t at = 0; around->kind == NODE_BLOCK && at < around->kids.count; at++)
      if (kid(around, at)->span.end > token.begin) around = kid(around, at);
    if (local_named(name, around) == declaration->variable || around == declaration)
      PUSH(merge->changes, (struct change){CHANGE_RENAME, around, .text = text, .old_name = name,
                                           .anchor = {scope.file->source, token.begin, token.begin}});
  }
}

static bool is_ever_listed(const struct node *member) {
  const struct type *base = kid(member, 0)->type;
  const char *owner = (member->is_arrow ? base->target : base)->record->name;
  EACH(function, project.functions)
    EACH_NODE(node, (*function)->body) {
      const struct record *record = element_type(node->type)->record;
      const bool binds_parts = node->kind == NODE_DECLARATION && (!*own_name(node) || *own_name(node) == '[');
      if (binds_parts ||
          (node->kind == NODE_LIST && node->kids.count > 1 && record && holds_pointers(node->type) &&
           (equal(record->name, owner) || record->parts.count > node->kids.count || record->base_count ||
            record->fields.count < node->kids.count || node->type->kind == TYPE_ARRAY)))
        return true;
    }
  return false;
}

static struct obstacle rename_all(const struct node *name, const char *text, struct merge *merge) {
  const nodes named = nodes_named(own_name(name));
  bool member_stays = !name->field || name->field->initializer || project.is_open;
  EACH(each, named) {
    const struct node *use = *each;
    if (!name_one_thing(use, name)) continue;
    member_stays |= use->is_holder;
    if (use->kind == NODE_DECLARATION) {
      add(merge, CHANGE_UNDECLARE, use, use->anchor);
      if (!is_global(use)) rename_unevaluated(use, named, text, merge);
    } else if (!use->is_holder) {
      if (!trace_at(use).count)
        return cannot(use, format("%s is used here in a way that is not followed", own_name(name)));
      PUSH(merge->changes, (struct change){CHANGE_RENAME, use, .text = text, .old_name = own_name(use),
                                           .anchor = use->anchor});
    }
  }
  // A list in braces gives members by position.
  if (!member_stays && !is_ever_listed(name)) add(merge, CHANGE_UNDECLARE, name, name->field->anchor);
  return (struct obstacle){0};
}

struct obstacle renames_plan(const struct event *store, const char *text, struct merge *merge) {
  const struct obstacle found = claim_uses(store, merge);
  return found.cause ? found : rename_all(store->node, text, merge);
}

// A macro may print its argument's text. Checks do that only when they fail.
static bool is_printed(const struct node *use, const char *name) {
  const struct node *outermost = use;
  for (const struct node *node = use; node && node->span.begin == use->span.begin; node = node->parent) {
    if (node->kind == NODE_CALL &&
        (node->configuration || (node->function && starts_with(node->function->name, "cu"))))
      return false;
    outermost = node;
  }
  if (equal(token_text(stretch_of(use->span), stretch_of(use->span).first), "assert")) return false;
  EACH_NODE(node, outermost->parent && !is_statement(outermost->parent) ? outermost->parent : outermost)
    if (node->kind == NODE_STRING && strstr(node->name, name) && node->span.begin == use->span.begin)
      return true;
  return false;
}

static bool is_hoisted_over(const struct node *declaration, const struct node *use) {
  return node_is_within(use, declaration->parent->parent) && use->span.begin < declaration->span.begin &&
         !local_named(declaration->variable->name, use);
}

struct obstacle renames_check(const struct naming *naming, const struct change *first,
                              const struct change *end, const patches *made) {
  for (const struct change *change = first; change < end; change++) {
    const struct node *use = change->node;
    const struct stretch token = name_token(change->anchor);
    if (change->kind != CHANGE_RENAME) continue;
    const bool is_gone = patches_discard(made, token),
               is_use = use->anchor.name == change->anchor.name && own_name(use);
    if (is_gone && is_use) continue;
    if (is_use && (!equal(token_text(token, token.first), own_name(use)) || is_printed(use, own_name(use))))
      return cannot(use, "a macro spells the name that would go");
    const bool is_member = is_use && use->field;
    // A hoisted vector is in scope for whatever follows the allocation in its block.
    if (naming->is_hoisted && !is_gone && is_hoisted_over(naming->path, use)) continue;
    if (!is_gone && (!is_member || strip(kid(use, 0))->kind == NODE_THIS) &&
        !(is_member ? !local_named(naming->path->name, use) : means_the_same_at(naming->path, use)))
      return cannot(use, format("%s is not in scope here", naming->text));
  }
  return (struct obstacle){0};
}
