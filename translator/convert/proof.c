// Follows every path of the trace with the two buffers and the merged one side by side. The merged buffer
// holds what either side wrote last. A side is stale where that may differ from what it would hold, and
// reading a stale side keeps the pair apart.
#include <stdlib.h>
#include <string.h>

#include "merge.h"
#include "sizes.h"

enum name { KEPT, DROPPED, MERGED, NAME_COUNT };

struct state {
  bool exists[SIDE_COUNT], has_values[SIDE_COUNT], is_stale[SIDE_COUNT];
  bool is_pointed_to[SIDE_COUNT]; // by the pointer that its allocation set
  bool merged_exists, merged_has_values;
  bool is_busy;                    // the device may still be using it
  bool is_astray;                  // the device has changed since the allocation
  unsigned char holds[NAME_COUNT]; // enum binding
};

enum role { ROLE_GONE = 1, ROLE_SIZES = 2, ROLE_OVERWRITES = 4 };

struct proof {
  const struct pair *pair;
  pairs siblings; // the same host buffer with the device's buffer of each call
  struct way way;
  const struct naming *naming;
  const patches *made;
  unsigned char *roles; // of each event
  struct obstacle found;
};

static void refuse(struct proof *proof, enum cause cause, const struct event *event, const char *reason) {
  if (!proof->found.cause) proof->found = (struct obstacle){cause, event->node, reason};
}

static enum side side_of(const struct proof *proof, const struct object *object) {
  if (object == proof->pair->object[HOST]) return HOST;
  EACH(pair, proof->siblings)
    if (object == (*pair)->object[DEVICE]) return DEVICE;
  return SIDE_COUNT;
}

static bool has_role(const struct proof *proof, const struct event *event, enum role role) {
  return event && proof->roles[event->index] & role;
}

static void need_merged(struct proof *proof, const struct state *state, const struct event *event) {
  if (!proof->naming) return;
  if (!state->merged_exists)
    refuse(proof, CAUSE_LIFETIME, event,
           "neither allocation lasts through every use of both, such as this one");
  if (state->is_astray)
    refuse(proof, CAUSE_LIFETIME, event, "the device is changed or reset between the allocation and here");
}

static void on_allocate(struct proof *proof, struct state *state, const struct event *event, enum side side) {
  const bool stays = proof->naming && side == proof->way.allocates;
  if (state->exists[side] || (stays && state->merged_exists))
    refuse(proof, CAUSE_LIFETIME, event,
           format("%s may be allocated again before it is freed", proof->pair->name[side]));
  if (stays || (!proof->naming && !state->exists[other_side(side)])) {
    state->merged_exists = true;
    state->merged_has_values = false;
    state->is_astray &= state->exists[DEVICE];
  } else if (proof->naming && !proof->way.renames && event->place.object == proof->pair->object[side]) {
    need_merged(proof, state, event);
    if (state->holds[MERGED] != BINDING_BUFFER)
      refuse(proof, CAUSE_LIFETIME, event, "the other buffer has no name yet");
  }
  state->exists[side] = true;
  state->has_values[side] = event->is_zeroed;
  state->is_stale[side] = event->is_zeroed && state->merged_has_values;
}

static void on_free(struct proof *proof, struct state *state, const struct event *event, enum side side) {
  state->exists[side] = state->has_values[side] = state->is_stale[side] = false;
  if (!proof->naming || side != proof->way.frees) return;
  need_merged(proof, state, event);
  state->merged_exists = false;
  state->is_stale[other_side(side)] = state->has_values[other_side(side)];
}

static void on_read(struct proof *proof, const struct state *state, const struct event *event,
                    enum side side) {
  const char *const *name = proof->pair->name;
  if (side == HOST && state->is_stale[HOST])
    refuse(proof, CAUSE_HOST_DIFFERS, event,
           format("%s is read here, after %s may have changed with no copy back", name[HOST], name[DEVICE]));
  if (side == DEVICE && state->is_stale[DEVICE])
    refuse(proof, CAUSE_DEVICE_DIFFERS, event,
           format("%s is read here, after %s may have changed with no new copy", name[DEVICE], name[HOST]));
  // Programs count on fresh device memory being zero, though they must not.
  if (side == DEVICE && !state->has_values[DEVICE] && state->merged_has_values)
    refuse(proof, CAUSE_DEVICE_DIFFERS, event,
           format("%s may be read here before anything is copied to it", name[DEVICE]));
}

static void on_write(struct proof *proof, struct state *state, const struct event *event, enum side side) {
  const char *const *name = proof->pair->name;
  if (side == HOST && state->is_busy)
    refuse(proof, CAUSE_DEVICE_DIFFERS, event,
           format("%s is refilled here while the device may still be using %s", name[HOST], name[DEVICE]));
  state->is_stale[side] &= !has_role(proof, event, ROLE_OVERWRITES);
  state->is_stale[other_side(side)] = state->has_values[other_side(side)];
  state->has_values[side] = state->merged_has_values = true;
}

static void on_access(struct proof *proof, struct state *state, const struct event *event, enum side side) {
  if (has_role(proof, event->part_of, ROLE_GONE)) return;
  need_merged(proof, state, event);
  if (side == HOST && event->on_device)
    refuse(proof, CAUSE_DEVICE_DIFFERS, event, format("queued work uses %s itself", proof->pair->name[HOST]));
  if (event->kind == EVENT_READ)
    on_read(proof, state, event, side);
  else
    on_write(proof, state, event, side);
  state->is_busy |= event->on_device;
}

static void on_copy(struct proof *proof, struct state *state, const struct event *event) {
  const enum side to = event->to.items[0].object == proof->pair->object[HOST] ? HOST : DEVICE,
                  from = other_side(to);
  if (!state->exists[HOST] || !state->exists[DEVICE]) return;
  need_merged(proof, state, event);
  state->has_values[to] = true;
  state->is_stale[to] = state->is_stale[from];
}

static bool concerns(const struct event *event, struct place name) {
  return name.object && places_overlap(event->place, event->size, name, sizeof(void *));
}

// The merged name must hold a buffer exactly when the name that it stands for did.
static void on_name(struct proof *proof, struct state *state, const struct event *event, enum name name) {
  if (event->kind == EVENT_READ) {
    const bool is_gone = event->node && patches_discard(proof->made, name_token(event->node->anchor));
    if (state->holds[name] != state->holds[MERGED] && !is_gone)
      refuse(proof, CAUSE_LIFETIME, event, "one pointer may be null or unset here while the other is not");
    return;
  }
  const bool is_allocation = event->part_of && event->part_of->kind == EVENT_ALLOCATE;
  const enum side side = is_allocation ? side_of(proof, event->part_of->place.object) : SIDE_COUNT;
  state->holds[name] = (unsigned char)event->binding;
  if (name == KEPT && proof->naming->is_hoisted) return;
  if (side == SIDE_COUNT ? name == KEPT : side == proof->way.allocates)
    state->holds[MERGED] = state->holds[name];
  else if (name == KEPT && event->node->kind == NODE_DECLARATION) // which loses its initialiser
    state->holds[MERGED] = BINDING_NONE;
}

static void on_buffer(struct proof *proof, struct state *state, const struct event *event) {
  const enum side side = side_of(proof, event->place.object);
  if (side == SIDE_COUNT) return;
  if (event->kind == EVENT_ALLOCATE) on_allocate(proof, state, event, side);
  // With no buffer, the pointer is null or the path is one that no run takes.
  if (!state->exists[side]) return;
  if (event->kind == EVENT_FREE) on_free(proof, state, event, side);
  if (event->kind == EVENT_READ || event->kind == EVENT_WRITE) on_access(proof, state, event, side);
}

// Allocations are taken to succeed. Returns whether a run can come this way.
static bool follow_pointers(const struct proof *proof, struct state *state, const struct event *event) {
  for (enum side side = HOST; side < SIDE_COUNT; side++) {
    const struct event *store = proof->pair->object[side]->allocation->store;
    if (!store || !store->is_certain || store->place.object->is_repeated || !concerns(event, store->place))
      continue;
    if (event->kind == EVENT_WRITE) state->is_pointed_to[side] = event == store;
    if (event->kind == EVENT_NULL && state->is_pointed_to[side] && state->exists[side]) return false;
  }
  return true;
}

static struct state step(struct proof *proof, struct state state, const struct event *event) {
  const bool either_exists = state.exists[HOST] || state.exists[DEVICE];
  if (has_role(proof, event, ROLE_SIZES) && either_exists)
    refuse(proof, CAUSE_PARTIAL, event->node ? event : proof->pair->copies.items[0],
           "the size may change while a buffer exists");
  if (event->place.object) on_buffer(proof, &state, event);
  if (proof->naming && (event->kind == EVENT_READ || event->kind == EVENT_WRITE)) {
    if (concerns(event, proof->naming->kept)) on_name(proof, &state, event, KEPT);
    if (concerns(event, proof->naming->dropped)) on_name(proof, &state, event, DROPPED);
  }
  if (event->kind == EVENT_COPY && has_role(proof, event, ROLE_GONE)) on_copy(proof, &state, event);
  if (state.is_busy && (event->kind == EVENT_WAIT || event->kind == EVENT_WAIT_ALL))
    state.is_busy = !wait_covers(event, proof->pair->object[DEVICE]);
  if (event->kind == EVENT_SWITCH) state.is_astray = state.merged_exists || state.exists[DEVICE];
  if (event->kind == EVENT_END && proof->naming && state.merged_exists && !either_exists)
    refuse(proof, CAUSE_LIFETIME, proof->pair->object[HOST]->allocation,
           "neither free comes last on every path");
  return state;
}

static struct state first_state(const struct naming *naming) {
  struct state state = {0};
  const struct place *names[] = {
      [KEPT] = &naming->kept, [DROPPED] = &naming->dropped, [MERGED] = &naming->kept};
  for (enum name name = KEPT; name < NAME_COUNT; name++) {
    const struct variable *variable = names[name]->object ? names[name]->object->variable : NULL;
    state.holds[name] = variable && variable->storage >= STORAGE_STATIC ? BINDING_NULL : BINDING_NONE;
  }
  return state;
}

struct visit {
  const struct event *event;
  struct state state; // ahead of it
  size_t earlier;     // at the same event, counted from 1
};

struct search {
  LIST(struct visit) visits;
  size_t *latest;
};

static void visit(struct search *search, const struct event *event, struct state state) {
  for (size_t at = search->latest[event->index]; at; at = search->visits.items[at - 1].earlier)
    if (!memcmp(&search->visits.items[at - 1].state, &state, sizeof state)) return;
  const struct visit added = {event, state, search->latest[event->index]};
  search->latest[event->index] = PUSH(search->visits, added) + 1;
}

static void explore(struct proof *proof) {
  static struct search search; // its memory serves every proof
  search.visits.count = 0;
  search.latest = calloc(trace.events.count, sizeof *search.latest);
  if (!search.latest) abort();
  EACH(entry, trace.entries)
    visit(&search, *entry, first_state(proof->naming ? proof->naming : &(struct naming){0}));
  for (size_t i = 0; i < search.visits.count && !proof->found.cause; i++) {
    const struct event *event = search.visits.items[i].event;
    struct state state = search.visits.items[i].state;
    while (follow_pointers(proof, &state, event)) {
      state = step(proof, state, event);
      if (event->next.count != 1 || event->next.items[0]->previous.count != 1) {
        EACH(next, event->next) visit(&search, *next, state);
        break;
      }
      event = event->next.items[0];
    }
  }
  free(search.latest);
}

static bool is_whole(struct proof *proof, const struct event *event) {
  const struct event *allocation = proof->pair->object[HOST]->allocation;
  events sources = {0};
  if (!event->is_reachable || event == allocation) return true;
  if (!allocation->is_reachable || !sizes_equal(allocation->bytes, event->bytes, &sources)) return false;
  EACH(source, sources) proof->roles[(*source)->index] |= ROLE_SIZES;
  return true;
}

static void give_roles(struct proof *proof, const struct pair *pair) {
  if (!is_whole(proof, pair->object[DEVICE]->allocation))
    refuse(proof, CAUSE_PARTIAL, pair->object[DEVICE]->allocation,
           format("%s and %s may differ in size", pair->name[HOST], pair->name[DEVICE]));
  EACH(copy, pair->copies) {
    proof->roles[(*copy)->index] |= ROLE_GONE;
    if (!is_whole(proof, *copy))
      refuse(proof, CAUSE_PARTIAL, *copy, "this copy may be of only part of the buffers");
  }
  for (enum side side = HOST; side < SIDE_COUNT; side++)
    EACH(each, pair->object[side]->events) {
      const struct event *event = *each;
      const bool fills =
          event->kind == EVENT_WRITE && event->bytes && event->is_certain && !event->place.offset;
      if (fills && is_whole(proof, event)) proof->roles[event->index] |= ROLE_OVERWRITES;
    }
}

struct obstacle prove(const struct pair *pair, const struct merge *merge, struct way way,
                      const struct naming *naming, const patches *made) {
  struct proof proof = {
      .pair = pair, .way = way, .naming = naming, .made = made, .roles = calloc(trace.events.count, 1)};
  if (!proof.roles) abort();
  EACH(each, merge->pairs)
    if ((*each)->object[HOST] == pair->object[HOST]) PUSH(proof.siblings, *each);
  EACH(sibling, proof.siblings) give_roles(&proof, *sibling);
  if (!proof.found.cause) explore(&proof);
  free(proof.roles);
  return proof.found;
}
