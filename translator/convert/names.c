// Finds the name that can serve for both buffers.
#include "merge.h"

static const struct type *own_type(const struct node *node) {
  return node->kind == NODE_DECLARATION ? node->variable->type : node->type;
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
  const struct obstacle none = {CAUSE_TEXT, buffer->allocation->node,
                                "no name of one buffer is at hand where the other is allocated"};
  if (!other || !other->node || (way.renames && !can_go(other, buffer))) return none;
  const struct event *kept = find_kept(pair, way);
  if (!kept) return none;
  const char *suffix = is_vector_name(kept->node) ? ".data()" : "", *path = path_text(kept->node);
  *naming = (struct naming){.kept = kept->place,
                            .path = kept->node,
                            .text = format(*path == '*' && *suffix ? "(%s)%s" : "%s%s", path, suffix)};
  naming->is_hoisted = *suffix && way.allocates == DEVICE;
  if (!way.renames) {
    naming->text = alias_text(kept, other, naming->text);
    return naming->text ? (struct obstacle){0} : none;
  }
  naming->dropped = other->place;
  return renames_plan(other, other->node->field ? format("%s%s", kept->node->name, suffix) : naming->text,
                      merge);
}
