// Finds the host and device buffers that are copied to each other, and what plainly keeps them apart.
#include "merge.h"

const char *cause_text(enum cause cause) {
  static const char *const texts[] = {
      [CAUSE_NONE] = "",
      [CAUSE_HOST_DIFFERS] = "the host needs its own values",
      [CAUSE_DEVICE_DIFFERS] = "the device needs its own values",
      [CAUSE_PARTIAL] = "a copy may be partial",
      [CAUSE_SEVERAL] = "a pointer has several targets",
      [CAUSE_UNSEEN] = "code that is not followed has it",
      [CAUSE_NOT_ALLOCATED] = "the host's side is not an allocation",
      [CAUSE_HOLDS_POINTERS] = "it holds pointers",
      [CAUSE_TAKEN] = "one side is merged with another buffer",
      [CAUSE_LIFETIME] = "the lifetimes do not fit",
      [CAUSE_SHARED_CODE] = "its code serves other buffers too",
      [CAUSE_TEXT] = "the text cannot be edited",
      [CAUSE_PROGRAM] = "the program cannot be followed",
  };
  return texts[cause];
}

static const char *name_of(const struct object *object, const struct node *operand) {
  const struct event *store = object->allocation ? object->allocation->store : NULL;
  const char *name = store && store->node ? path_text(store->node) : NULL;
  if (object->variable) name = object->variable->name;
  if (!name || *name == '*') name = path_text(strip_casts(operand));
  const struct written_call call = written_call(operand->parent);
  if (!name && operand->place < call.arguments.count)
    name = patched_text(&(patches){0}, call.arguments.items[operand->place]);
  return name ? name : "a buffer";
}

static void add_copy(pairs *all, struct event *copy, struct object *to, struct object *from, bool is_upload) {
  struct object *host = is_upload ? from : to, *device = is_upload ? to : from;
  const char *host_name = name_of(host, kid(copy->node, is_upload)),
             *device_name = name_of(device, kid(copy->node, !is_upload));
  EACH(each, *all) {
    struct pair *pair = *each;
    const bool is_known = is_buffer(host) && is_buffer(device);
    if (pair->object[HOST] != host || pair->object[DEVICE] != device ||
        (!is_known && !(equal(pair->name[HOST], host_name) && equal(pair->name[DEVICE], device_name))))
      continue;
    PUSH(pair->copies, copy);
    return;
  }
  struct pair *pair = NEW(struct pair);
  *pair = (struct pair){.object = {host, device}, .name = {host_name, device_name}};
  PUSH(pair->copies, copy);
  PUSH(*all, pair);
}

static void note_copy(pairs *all, struct event *copy, struct object *to, struct object *from) {
  enum { KIND_ARGUMENT = 3, HOST_TO_DEVICE = 1, DEVICE_TO_HOST = 2 };
  const struct node *kind = kid(copy->node, KIND_ARGUMENT);
  const bool says_up = kind->has_value && kind->value == HOST_TO_DEVICE,
             says_down = kind->has_value && kind->value == DEVICE_TO_HOST;
  const bool is_upload = to->origin == ORIGIN_DEVICE || (to->origin == ORIGIN_OUTSIDE && says_up);
  const bool is_download = from->origin == ORIGIN_DEVICE || (from->origin == ORIGIN_OUTSIDE && says_down);
  if (is_upload != is_download && to->origin != ORIGIN_SHARED && from->origin != ORIGIN_SHARED)
    add_copy(all, copy, to, from, is_upload);
}

static struct obstacle check_origin(const struct pair *pair, enum side side) {
  const struct object *object = pair->object[side];
  const struct node *copy = pair->copies.items[0]->node;
  const char *name = pair->name[side];
  if (object->origin == ORIGIN_OUTSIDE)
    return (struct obstacle){CAUSE_UNSEEN, copy, format("%s may come from code that is not followed", name)};
  if (!is_buffer(object))
    return (struct obstacle){CAUSE_NOT_ALLOCATED, copy,
                             format("%s is a variable, with no allocation to replace", name)};
  return (struct obstacle){0};
}

static struct obstacle check_escape(const struct pair *pair, enum side side) {
  const struct object *object = pair->object[side];
  if (!object->has_escaped) return (struct obstacle){0};
  return (struct obstacle){CAUSE_UNSEEN, object->escape,
                           format("from here, code that is not followed may use %s", pair->name[side])};
}

static struct obstacle check_object(const struct pair *pair, enum side side) {
  const struct object *object = pair->object[side];
  const char *name = pair->name[side];
  if (object->slots.count)
    return (struct obstacle){CAUSE_HOLDS_POINTERS, pair->copies.items[0]->node,
                             format("%s holds pointers, which may differ between the sides", name)};
  if (object->comparison)
    return (struct obstacle){CAUSE_SEVERAL, object->comparison,
                             format("%s is compared with another pointer", name)};
  EACH(each, object->events)
    if ((*each)->kind == EVENT_FREE && (!(*each)->is_certain || (*each)->place.offset))
      return (struct obstacle){CAUSE_SEVERAL, (*each)->node, format("this frees %s or another buffer", name)};
  return (struct obstacle){0};
}

static struct obstacle check_copies(const struct pair *pair) {
  EACH(each, pair->copies) {
    const struct event *copy = *each;
    if (copy->to.count > 1 || copy->from.count > 1)
      return (struct obstacle){
          CAUSE_SEVERAL, copy->node,
          "this copy's pointers are swapped or reassigned, so it may be of other buffers"};
    if (!pointers_whole(copy->to) || !pointers_whole(copy->from))
      return (struct obstacle){CAUSE_PARTIAL, copy->node, "this copy may start inside a buffer"};
  }
  return (struct obstacle){0};
}

static struct obstacle check(const struct pair *pair) {
  struct obstacle found = {0};
  if (trace.why) return (struct obstacle){CAUSE_PROGRAM, trace.obstacle, trace.why};
  for (enum side side = HOST; side < SIDE_COUNT && !found.cause; side++) found = check_origin(pair, side);
  for (enum side side = HOST; side < SIDE_COUNT && !found.cause; side++) found = check_escape(pair, side);
  if (!found.cause) found = check_copies(pair);
  for (enum side side = HOST; side < SIDE_COUNT && !found.cause; side++) found = check_object(pair, side);
  return found.cause ? found : check_skipped(pair);
}

static bool is_worth_naming(const struct object *object, struct pointers among) {
  return object->origin != ORIGIN_OUTSIDE || among.count == 1;
}

pairs pairs_find(void) {
  pairs all = {0};
  EACH(each, trace.events) {
    struct event *copy = *each;
    if (copy->kind != EVENT_COPY) continue;
    EACH(to, copy->to)
      EACH(from, copy->from)
        if (is_worth_naming(to->object, copy->to) && is_worth_naming(from->object, copy->from))
          note_copy(&all, copy, to->object, from->object);
  }
  EACH(pair, all) (*pair)->obstacle = check(*pair);
  return all;
}
