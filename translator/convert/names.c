// Finds the name that can serve for both buffers, and the uses of the name that goes.
#include <string.h>

#include "merge.h"
#include "quiet.h"

static struct obstacle cannot(const struct node *at, const char *reason) {
  return (struct obstacle){CAUSE_TEXT, at, reason};
}

static const char *own_name(const struct node *node) {
  return node->variable ? node->variable->name : node->field ? node->field->name : NULL;
}

static const struct type *own_type(const struct node *node) {
  return node->kind == NODE_DECLARATION ? node->variable->type : node->type;
}

static bool is_global(const struct node *node) {
  return node->variable && node->variable->storage >= STORAGE_STATIC && !node->variable->is_declared_in_class;
}

static bool name_one_thing(const struct node *a, const struct node *b) {
  if (a->field || b->field) return a->field && b->field && equal(a->field->identity, b->field->identity);
  return a->variable == b->variable ||
         (a->variable->storage == STORAGE_EXTERNAL && b->variable->storage == STORAGE_EXTERNAL &&
          equal(a->variable->identity, b->variable->identity));
}

static bool same_targets(const struct type *a, const struct type *b) {
  a = a->target;
  b = b->target;
  if (!a || !b || a->kind != b->kind || a->size != b->size || a->is_const != b->is_const ||
      a->is_volatile != b->is_volatile)
    return false;
  if (a->record) return equal(a->record->name, b->record->name);
  if (a->kind == TYPE_INTEGER)
    return a == b || (a->spelling && b->spelling && equal(a->spelling, b->spelling));
  return !a->target || same_targets(a, b);
}

static size_t count_writes(struct place name, enum binding least) {
  size_t count = 0;
  EACH(each, name.object->events)
    count += (*each)->kind == EVENT_WRITE && (*each)->binding >= least &&
             places_overlap((*each)->place, (*each)->size, name, sizeof(void *));
  return count;
}

static bool names_only(const struct event *event, const struct object *buffer) {
  return event && event->node && event->is_certain && !event->place.object->is_repeated &&
         pointers_whole(memory_load(pointers_at(event->place), sizeof(void *))) == buffer &&
         count_writes(event->place, BINDING_BUFFER) == 1;
}

static const struct event *use_in(const struct node *node, const struct frame *frame) {
  const events uses = trace_at(node);
  EACH(use, uses)
    if ((*use)->node == node && (*use)->frame == frame) return *use;
  return NULL;
}

// Every pointer on the way must be set once and for all.
static bool is_steady(const struct node *path, const struct frame *frame) {
  if (path->kind == NODE_VARIABLE || path->kind == NODE_DECLARATION) return true;
  const struct node *base = strip(kid(path, 0));
  if (base->kind == NODE_THIS) return true;
  if (base->type->kind != TYPE_POINTER) return is_steady(base, frame);
  const struct event *use = base->kind == NODE_VARIABLE ? use_in(base, frame) : NULL;
  return use && use->is_certain && base->variable->storage < STORAGE_STATIC &&
         count_writes(use->place, BINDING_NONE) <= 1;
}

static const struct node *root_of(const struct node *path) {
  while (path->kind == NODE_MEMBER || path->kind == NODE_DEREFERENCE) {
    if (strip(kid(path, 0))->kind == NODE_THIS) return path;
    path = strip(kid(path, 0));
  }
  return path;
}

static bool has_field(const struct record *record, const char *name) {
  if (!record) return false;
  EACH(field, record->fields)
    if (equal((*field)->name, name)) return true;
  return record->base_count > 0;
}

static bool is_declared_by(const struct node *global, const struct node *at) {
  const nodes named = nodes_named(own_name(global));
  bool is_seen = false;
  EACH(each, named) {
    if ((*each)->kind != NODE_DECLARATION || !is_global(*each)) continue;
    if (!name_one_thing(*each, global)) return false;
    is_seen |= file_of((*each)->anchor.source) != file_of(at->anchor.source)
                   ? global->variable->storage == STORAGE_EXTERNAL
                   : (*each)->anchor.name < at->anchor.name;
  }
  return is_seen;
}

static bool means_the_same_at(const struct node *path, const struct node *at) {
  const struct node *root = root_of(path);
  const struct variable *local = local_named(own_name(root), at);
  if (root->field) return !local;
  if (!is_global(root)) return local == root->variable;
  return !local && !has_field(function_around(at)->member_of, own_name(root)) && is_declared_by(root, at);
}

static bool is_vector_name(const struct node *path) { return own_type(path)->kind == TYPE_RECORD; }

static bool points_like(const struct node *path, const struct type *type) {
  const struct type *own = own_type(path);
  const struct type data = {.target = is_vector_name(path) ? own->record->template_arguments.items[0] : NULL};
  return same_targets(is_vector_name(path) ? &data : own, type);
}

// `other` is the store of the allocation whose name is to be replaced or set.
static bool can_stand_for(const struct event *kept, const struct event *other, bool renames) {
  const struct node *path = kept->node, *name = other->node;
  if (!path_text(path) || !is_steady(path, kept->frame)) return false;
  const bool is_at_hand = kept->frame == other->frame || is_global(root_of(path));
  if (!renames) return is_at_hand && means_the_same_at(path, other->part_of->node);
  if (!points_like(path, own_type(name)) || *path_text(path) == '*') return false;
  if (name->field)
    return path->field && kept->place.object == other->place.object &&
           kept->place.offset - path->field->offset == other->place.offset - name->field->offset &&
           !name_one_thing(path, name);
  return is_global(name) ? is_global(path) : is_at_hand;
}

static const struct event *find_kept(const struct pair *pair, struct way way) {
  const struct object *buffer = pair->object[way.named];
  const struct event *own = buffer->allocation->store,
                     *other = pair->object[other_side(way.named)]->allocation->store;
  if (names_only(own, buffer) && can_stand_for(own, other, way.renames)) return own;
  if (way.allocates != way.named) return NULL;
  EACH(copy, pair->copies) {
    const struct node *operand = strip_casts(kid((*copy)->node, pointers_whole((*copy)->from) == buffer));
    while (operand->kind == NODE_ADDRESS || (operand->kind == NODE_CALL && operand->object))
      operand = strip(operand->object ? operand->object : kid(operand, 0)); // of a vector
    const struct event *use = own_name(operand) ? use_in(operand, (*copy)->frame) : NULL;
    if (names_only(use, buffer) && can_stand_for(use, other, way.renames)) return use;
  }
  return NULL;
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

static bool is_in_tree(nodes named, struct stretch token) {
  EACH(each, named) {
    const struct stretch own = name_token((*each)->anchor);
    if (own.file == token.file && own.first == token.first) return true;
  }
  return false;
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

static struct obstacle rename_uses(const struct node *name, const char *text, struct merge *merge) {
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

static bool can_go(const struct event *store, const struct object *buffer) {
  const struct node *name = store->node;
  if (!own_name(name) || name->is_alias || !names_only(store, buffer)) return false;
  return name->field ||
         (!name->variable->is_alias && (name->variable->storage == STORAGE_LOCAL || is_global(name)));
}

static const char *alias_text(const struct event *kept, const struct event *other, const char *text) {
  const struct node *name = other->node;
  if (name->kind != NODE_CALL && points_like(kept->node, own_type(name))) return text;
  const struct node *allocation = other->part_of->node;
  const struct node *address = allocation->argument_count == 2 ? strip_casts(kid(allocation, 0)) : NULL;
  if (name->kind == NODE_CALL && address && address->type->target &&
      points_like(kept->node, address->type->target))
    return text;
  if (language_of(function_around(allocation)) == LANGUAGE_C) return format("(void *)%s", text);
  const char *path = path_text(name);
  return path && *path != '*' ? format("(decltype(%s))%s", path, text) : NULL;
}

struct obstacle names_plan(const struct pair *pair, struct way way, struct merge *merge,
                           struct naming *naming) {
  const struct object *buffer = pair->object[other_side(way.named)];
  const struct event *other = buffer->allocation->store;
  const struct obstacle none =
      cannot(buffer->allocation->node, "no name of one buffer is at hand where the other is allocated");
  if (!other || !other->node || (way.renames && !can_go(other, buffer))) return none;
  const struct event *kept = find_kept(pair, way);
  if (!kept) return none;
  const char *suffix = is_vector_name(kept->node) ? ".data()" : "", *path = path_text(kept->node);
  *naming = (struct naming){.kept = kept->place,
                            .path = kept->node,
                            .text = format(*path == '*' && *suffix ? "(%s)%s" : "%s%s", path, suffix)};
  if (!way.renames) {
    naming->text = alias_text(kept, other, naming->text);
    return naming->text ? (struct obstacle){0} : none;
  }
  naming->dropped = other->place;
  const struct obstacle found = claim_uses(other, merge);
  return found.cause
             ? found
             : rename_uses(other->node,
                           other->node->field ? format("%s%s", kept->node->name, suffix) : naming->text,
                           merge);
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

struct obstacle names_check(const struct naming *naming, const struct change *first, const struct change *end,
                            const patches *made) {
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
    if (!is_gone && (!is_member || strip(kid(use, 0))->kind == NODE_THIS) &&
        !(is_member ? !local_named(naming->path->name, use) : means_the_same_at(naming->path, use)))
      return cannot(use, format("%s is not in scope here", naming->text));
  }
  return (struct obstacle){0};
}

static bool is_skipped_in(const struct source *source, struct span within, const char *name) {
  const nodes named = nodes_named(name);
  EACH(span, source->skipped) {
    const struct stretch skipped = stretch_of(*span);
    if (within.source && (within.source != source || span->end < within.begin || span->begin > within.end))
      continue;
    for (size_t i = skipped.first; i < skipped.end; i++)
      if (equal(token_text(skipped, i), name) && !is_in_tree(named, (struct stretch){skipped.file, i, i + 1}))
        return true;
  }
  return false;
}

static bool is_skipped(const struct node *use) {
  const struct span within = use->field || is_global(use) ? (struct span){0} : function_around(use)->span;
  const nodes named = within.source ? (nodes){&use, 1, 1} : nodes_named(own_name(use));
  const struct source *last = NULL;
  EACH(each, named) {
    const struct source *source = (*each)->anchor.source;
    if (source && source != last && name_one_thing(*each, use) &&
        is_skipped_in(last = source, within, own_name(use)))
      return true;
  }
  return false;
}

// Other flags would compile that code, which nothing has been proved about.
struct obstacle names_check_skipped(const struct pair *pair) {
  nodes uses = {0};
  for (enum side side = HOST; side < SIDE_COUNT; side++) {
    const struct event *store = pair->object[side]->allocation->store;
    if (store && store->node) PUSH(uses, store->node);
    EACH(copy, pair->copies) PUSH(uses, strip_casts(kid((*copy)->node, side)));
  }
  EACH(use, uses)
    if (own_name(*use) && is_skipped(*use))
      return (struct obstacle){CAUSE_UNSEEN, *use,
                               format("code that these flags leave out uses %s", own_name(*use))};
  return (struct obstacle){0};
}
