// Keeps a pair apart if code under an #if that is off names it.
#include "merge.h"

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
    if (!source || source == last || !name_one_thing(*each, use)) continue;
    if (is_skipped_in(source, within, own_name(use))) return true;
    last = source;
  }
  return false;
}

// Other flags would compile that code, which nothing has been proved about.
struct obstacle check_skipped(const struct pair *pair) {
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
