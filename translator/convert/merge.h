// What the files that decide on pairs share.
//
//   pairs.c finds them -> groups.c -> plans.c tries ways to merge: names.c, then rewrite.c, then proof.c
#ifndef ADSM_CONVERT_MERGE_H
#define ADSM_CONVERT_MERGE_H

#include "patches.h"
#include "scopes.h"
#include "trace.h"

enum side { HOST, DEVICE, SIDE_COUNT };
static inline enum side other_side(enum side side) { return side == HOST ? DEVICE : HOST; }

enum cause {
  CAUSE_NONE,
  CAUSE_HOST_DIFFERS,
  CAUSE_DEVICE_DIFFERS,
  CAUSE_PARTIAL,
  CAUSE_SEVERAL,
  CAUSE_UNSEEN,
  CAUSE_NOT_ALLOCATED,
  CAUSE_HOLDS_POINTERS,
  CAUSE_TAKEN,
  CAUSE_LIFETIME,
  CAUSE_SHARED_CODE,
  CAUSE_TEXT,
  CAUSE_PROGRAM,
};

struct obstacle {
  enum cause cause;
  const struct node *at;
  const char *reason;
};

struct pair {
  struct object *object[SIDE_COUNT];
  const char *name[SIDE_COUNT];
  events copies;
  struct obstacle obstacle;
  bool is_merged;
};
typedef LIST(struct pair *) pairs;

// One way to merge.
struct way {
  enum side allocates, frees; // whose call is left
  bool renames;               // otherwise both names stay, and the second is set from the first
  enum side named;            // whose name serves for both, or is the first
};

// The variables or members that a way joins.
struct naming {
  struct place kept, dropped;
  const struct node *path; // that names the kept one
  const char *text;
  bool is_hoisted;
};

enum change_kind {
  CHANGE_DROP,      // a call, or an assignment of a null pointer
  CHANGE_WAIT,      // a call becomes `text`
  CHANGE_SHARE,     // an allocation becomes adsmMalloc, checked as `model` was
  CHANGE_RETYPE,    // the vector that is declared at `anchor` gets adsm::allocator
  CHANGE_REBIND,    // so does the reference, if it spells the type
  CHANGE_HOIST,     // the declaration of the vector that `node` builds moves up to `model`
  CHANGE_FREE,      // a free becomes adsmFree
  CHANGE_ALIAS,     // an allocation becomes an assignment of `text`
  CHANGE_RENAME,    // the name at `anchor` becomes `text`
  CHANGE_UNDECLARE, // the declaration at `anchor` goes
};

struct change {
  enum change_kind kind;
  const struct node *node, *model;
  const char *text, *old_name;
  struct anchor anchor;
};
typedef LIST(struct change) changes;

// Pairs that share lines of code, and so merge together or not at all.
struct merge {
  pairs pairs;
  changes changes;
  struct map claimed; // the events that the changes account for
};
typedef LIST(struct merge *) merges;

static inline void claim(struct merge *merge, const struct event *event) {
  *map_slot(&merge->claimed, (const void *)&event, sizeof(const struct event *)) = merge;
}

// pairs.c. Those that plainly cannot merge have their obstacle.
pairs pairs_find(void);
const char *cause_text(enum cause cause);

// groups.c
events edited_events(const struct pair *pair);
vector_names vector_declarations(const struct object *buffer);
struct obstacle gather(struct merge *merge, pairs all);
struct obstacle check_partners(const struct pair *pair, const struct merge *merge, pairs all);
struct obstacle serves_others(const struct node *at);

// plans.c. Settles each pair's outcome.
merges plans_make(pairs all);

// names.c
struct obstacle names_plan(const struct pair *pair, struct way way, struct merge *merge,
                           struct naming *naming);

// renames.c. `store` is the allocation's, to the name that goes. The check needs the patches.
struct obstacle renames_plan(const struct event *store, const char *text, struct merge *merge);
struct obstacle renames_check(const struct naming *naming, const struct change *first,
                              const struct change *end, const patches *made);

// hoisting.c. Whether the vector can be declared where the device's buffer is allocated.
bool can_hoist(const struct pair *pair);

// waits.c
bool wait_covers(const struct event *wait, const struct object *buffer);

// skipped.c
struct obstacle check_skipped(const struct pair *pair);

// proof.c. Without a naming it looks only at the values.
struct obstacle prove(const struct pair *pair, const struct merge *merge, struct way way,
                      const struct naming *naming, const patches *made);

// rewrite.c
struct obstacle rewrite(const changes *all, patches *made);
// Adds the removal of locals that the patches leave unused, and returns whether there were any.
bool undeclare_unused(changes *all, const patches *made);

#endif
