// Tries the ways to merge each pair, best first.
#include "merge.h"

enum { HOST_RENAMING_WAYS = 2, RENAMING_WAYS = 6 };

static const struct way ways[] = {
    {.allocates = HOST, .frees = HOST, .renames = true, .named = HOST},
    {.allocates = HOST, .frees = DEVICE, .renames = true, .named = HOST},
    {.allocates = DEVICE, .frees = HOST, .renames = true, .named = HOST},
    {.allocates = DEVICE, .frees = DEVICE, .renames = true, .named = HOST},
    {.allocates = DEVICE, .frees = HOST, .renames = true, .named = DEVICE},
    {.allocates = DEVICE, .frees = DEVICE, .renames = true, .named = DEVICE},
    {.allocates = HOST, .frees = HOST, .named = HOST},
    {.allocates = HOST, .frees = DEVICE, .named = HOST},
    {.allocates = DEVICE, .frees = HOST, .named = DEVICE},
    {.allocates = DEVICE, .frees = DEVICE, .named = DEVICE},
};

static bool ever_follows_work(const struct event *event) {
  const events siblings = trace_at(event->node);
  EACH(sibling, siblings)
    if ((*sibling)->kind == event->kind && (*sibling)->follows_work) return true;
  return false;
}

// A queued copy to pageable memory waits for its stream all the same. Waiting for more than the call did
// could wait for ever.
static struct change removal_of(const struct event *event, const struct pair *pair) {
  const struct change wait = {CHANGE_WAIT, event->node,
                              .text =
                                  trace.has_independent_streams ? "cudaStreamSynchronize(0)" : "adsmSync()"};
  const bool blocks = event->kind == EVENT_COPY
                          ? !event->is_queued
                          : event->kind == EVENT_FREE && event->place.object == pair->object[DEVICE];
  const bool waits_for_stream = event->is_queued && pointers_whole(event->to) == pair->object[HOST] &&
                                pair->object[HOST]->origin != ORIGIN_PINNED;
  if (!(blocks || waits_for_stream) || !ever_follows_work(event))
    return (struct change){CHANGE_DROP, .node = event->node};
  return blocks ? wait : (struct change){CHANGE_WAIT, .node = event->node};
}

static struct change change_for(const struct event *event, const struct pair *pair, struct way way,
                                const struct naming *naming) {
  if (event->kind == EVENT_ALLOCATE && event->place.object == pair->object[way.allocates] &&
      !naming->is_hoisted)
    return (struct change){CHANGE_SHARE, event->node, .model = pair->object[DEVICE]->allocation->node};
  if (event->kind == EVENT_ALLOCATE && !way.renames)
    return (struct change){CHANGE_ALIAS, event->node, .text = naming->text};
  if (event->kind == EVENT_FREE && event->place.object == pair->object[way.frees])
    return (struct change){CHANGE_FREE, .node = event->node};
  return removal_of(event, pair);
}

static struct obstacle check_claims(const struct merge *merge) {
  EACH(change, merge->changes) {
    const bool is_use = change->kind == CHANGE_RENAME && change->node->anchor.name == change->anchor.name;
    const events siblings = is_use || change->kind == CHANGE_UNDECLARE ? trace_at(change->node) : (events){0};
    EACH(sibling, siblings)
      if (!map_get(&merge->claimed, (const void *)sibling, sizeof(struct event *)))
        return serves_others(change->node);
  }
  return (struct obstacle){0};
}

static bool suits(struct way way, const struct merge *merge) {
  const bool is_all_hosts = way.allocates == HOST && way.frees == HOST;
  EACH(pair, merge->pairs) {
    const bool hoists = way.allocates == DEVICE && way.frees == HOST && way.renames && way.named == HOST;
    if ((*pair)->object[HOST]->origin == ORIGIN_VECTOR && !is_all_hosts && !(hoists && can_hoist(*pair)))
      return false;
    EACH(other, merge->pairs)
      if (other != pair && (*other)->object[HOST] == (*pair)->object[HOST] && !is_all_hosts) return false;
  }
  return true;
}

struct attempt {
  struct obstacle found;
  enum { STAGE_NAMES, STAGE_TEXT, STAGE_PROOF } stage;
};

static struct attempt try_way(struct merge *merge, struct way way) {
  const size_t count = merge->pairs.count;
  struct naming *namings = allocate(count * sizeof *namings);
  size_t *starts = allocate((count + 1) * sizeof *starts);
  struct obstacle found = {0};
  merge->changes = (changes){0};
  merge->claimed = (struct map){0};
  for (size_t i = 0; i < count && !found.cause; i++) {
    const struct pair *pair = merge->pairs.items[i];
    const events own = edited_events(pair);
    found = names_plan(pair, way, merge, &namings[i]);
    EACH(event, own) PUSH(merge->changes, change_for(*event, pair, way, &namings[i]));
    const vector_names vectors = vector_declarations(pair->object[HOST]);
    if (namings[i].is_hoisted)
      PUSH(merge->changes, (struct change){CHANGE_HOIST, pair->object[HOST]->allocation->node,
                                           .model = pair->object[DEVICE]->allocation->node});
    EACH(name, vectors)
      PUSH(merge->changes, (struct change){name->is_reference ? CHANGE_REBIND : CHANGE_RETYPE,
                                           pair->object[HOST]->allocation->node, .anchor = name->declared});
    starts[i + 1] = merge->changes.count;
  }
  if (!found.cause) found = check_claims(merge);
  if (found.cause) return (struct attempt){found, STAGE_NAMES};

  patches made = {0};
  found = rewrite(&merge->changes, &made);
  for (size_t i = 0; i < count && !found.cause; i++)
    found = renames_check(&namings[i], merge->changes.items + starts[i], merge->changes.items + starts[i + 1],
                          &made);
  if (found.cause) return (struct attempt){found, STAGE_TEXT};

  for (size_t i = 0; i < count && !found.cause; i++)
    found = prove(merge->pairs.items[i], merge, way, &namings[i], &made);
  return (struct attempt){found, STAGE_PROOF};
}

// adsmFree waits as cudaFree does, so it is best in the place of one that may have waited.
static bool device_frees_best(const struct pair *pair) {
  EACH(event, pair->object[DEVICE]->events)
    if ((*event)->kind == EVENT_FREE && (*event)->follows_work) return true;
  EACH(event, pair->object[HOST]->events)
    if ((*event)->kind == EVENT_FREE) return false;
  return true;
}

// A check of the form NAME(call) can move to the host's allocation, and other tests of the status cannot.
static bool device_allocates_best(const struct pair *pair) {
  const struct node *call = pair->object[DEVICE]->allocation->node;
  const bool is_in_macro = call->span.begin != call->anchor.start;
  return !is_in_macro && !is_whole_statement(call) && context_of(call, NULL)->kind != NODE_CALL;
}

// The obstacle that is reported is the first of those that stop a way at the latest stage.
static struct obstacle try_ways(struct merge *merge) {
  const struct pair *pair = merge->pairs.items[0];
  const size_t first = device_allocates_best(pair) ? HOST_RENAMING_WAYS : 0;
  struct attempt best = {0};
  for (size_t i = 0; i < COUNT_OF(ways); i++) {
    struct way way = ways[i < RENAMING_WAYS ? (i + first) % RENAMING_WAYS : i];
    if (device_frees_best(pair)) way.frees = other_side(way.frees);
    if (!suits(way, merge)) continue;
    const struct attempt attempt = try_way(merge, way);
    if (!attempt.found.cause) return attempt.found;
    if (!best.found.cause || attempt.stage > best.stage) best = attempt;
  }
  return best.found;
}

static struct obstacle plan(struct merge *merge, pairs all) {
  const struct pair *first = merge->pairs.items[0];
  struct obstacle found = prove(first, merge, (struct way){0}, NULL, NULL);
  if (!found.cause) found = gather(merge, all);
  for (size_t i = 0; i < merge->pairs.count && !found.cause; i++) {
    const struct pair *pair = merge->pairs.items[i];
    found = check_partners(pair, merge, all);
    if (!found.cause && merge->pairs.count > 1) found = prove(pair, merge, (struct way){0}, NULL, NULL);
    if (found.cause && pair != first) found = serves_others(first->copies.items[0]->node);
  }
  return found.cause ? found : try_ways(merge);
}

merges plans_make(pairs all) {
  merges made = {0};
  EACH(each, all) {
    if ((*each)->obstacle.cause || (*each)->is_merged) continue;
    struct merge *merge = NEW(struct merge);
    PUSH(merge->pairs, *each);
    (*each)->obstacle = plan(merge, all);
    if ((*each)->obstacle.cause) continue;
    EACH(pair, merge->pairs) (*pair)->is_merged = true;
    PUSH(made, merge);
  }
  return made;
}
