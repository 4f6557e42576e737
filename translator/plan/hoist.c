// The second rung: one acquire ahead of a loop, so that the loop stays as written and vectorises.
//
//   for (i = 0; i < n; i++) a[i] = b[i];
//     ->  { adsmReleaseOnExit(); adsmAcquireRead(b, 0, n); adsmAcquireOverwrite(a, 0, n); for (...) ...; }
//
// Each access goes to the outermost loop that can describe it. A loop that counts up to a bound that is not
// known here also gets adsmInStrips and ADSM_STRIP, so that the runtime can move its data while it runs.
#include <string.h>

#include "affine.h"
#include "extents.h"
#include "plan.h"
#include "print.h"

enum mode { READING, WRITING, OVERWRITING, MODE_COUNT };

struct covered {
  struct node *access;
  struct range range;
  enum mode mode;
  bool is_in_strips;
};

struct hoist {
  const struct loop *loop;
  struct function *function;
  struct span extent;
  bool has_pragma, has_later_checks, is_located;
  const char *obstacle;
  LIST(struct covered) covered;
  const char *acquires;
  const char *bound; // of a loop that goes in strips, or NULL
};

typedef LIST(struct hoist *) hoists;

// Locating a loop asks for the macros at its edges, so it waits until there is something to hoist.
static const char *obstacle_of(struct hoist *hoist) {
  if (!hoist->is_located)
    hoist->obstacle = loop_extent(hoist->loop->node, &hoist->extent, &hoist->has_pragma);
  hoist->is_located = true;
  return hoist->obstacle;
}

// A search would fetch its whole range to look at the start of it, and does not vectorise anyway.
static bool is_in_search(const struct hoist *hoist, const struct node *access) {
  const struct node *outside = loop_around(hoist->loop->node);
  for (const struct node *loop = loop_around(access); loop != outside; loop = loop_around(loop))
    if (loop_of(hoist->loop->program, loop)->may_end_early) return true;
  return false;
}

// `around` holds the loops around the access, outermost first.
static void place_access(struct plan *plan, struct node *access, hoists around) {
  const char *obstacle = NULL;
  EACH(each, around) {
    struct hoist *hoist = *each;
    struct covered covered = {.access = access, .mode = is_store(access) ? WRITING : READING};
    obstacle = plan->function->is_constexpr ? "the function is constexpr"
               : plan->function->in_extended_lambda
                   ? "it would change the order of an extended lambda's captures"
                   : hoist->loop->obstacle;
    if (!obstacle && covered.mode == READING && is_in_search(hoist, access))
      obstacle = "the loop may end early";
    if (!obstacle) obstacle = affine_range(hoist->loop, access, &covered.range);
    if (!obstacle) obstacle = obstacle_of(hoist);
    if (!obstacle) {
      PUSH(hoist->covered, covered);
      return;
    }
    hoist->has_later_checks = true;
  }
  const char *kind = is_store(access) ? "write" : "read";
  plan_remark(plan, access->span, "%s checked in place: %s", kind, obstacle ? obstacle : "it is in no loop");
}

static void place_accesses(struct plan *plan, hoists *all) {
  hoists around = {0};
  EACH_NODE(node, plan->function->body) {
    if (!is_loop(node) && !is_shared_access(node)) continue;
    while (around.count && !node_is_within(node, LAST(around)->loop->node)) around.count--;
    if (!is_loop(node)) {
      place_access(plan, node, around);
      continue;
    }
    struct hoist *hoist = NEW(struct hoist);
    *hoist = (struct hoist){.loop = loop_of(plan->program, node), .function = plan->function};
    PUSH(around, hoist);
    PUSH(*all, hoist);
  }
}

// An overwritten range holds rubbish until the loop is through. So every read must have been acquired
// before it, and nothing may cut the loop short.
static void find_overwrites(struct hoist *hoist) {
  if (hoist->has_later_checks || hoist->has_pragma || hoist->loop->effects) return;
  EACH(covered, hoist->covered)
    if (covered->access->use == USE_WRITE && covered->range.is_complete) covered->mode = OVERWRITING;
}

// Inside a loop that has no obstacle, a loop is mostly one short row.
static bool can_go_in_strips(const struct loop *loop) {
  const struct counting counting = loop->counting;
  if (!counting.counter || counting.bound->is_constant || loop->may_end_early) return false;
  const struct node *condition = strip(kid(loop->node, 1)), *outer = loop_around(loop->node);
  return equal(condition->name, "<") && counting.bound == kid(condition, 1) &&
         has_clear_edges(counting.bound) && has_clear_edges(kid(loop->node, 2)) &&
         (!outer || loop_of(loop->program, outer)->obstacle);
}

// An overwrite must follow every read, so it goes in strips or nothing does.
static void find_strips(struct hoist *hoist) {
  bool any_follows = false;
  EACH(covered, hoist->covered) {
    if (covered->mode == OVERWRITING && !covered->range.follows_counter) return;
    any_follows |= covered->range.follows_counter;
  }
  if (!any_follows || hoist->has_pragma || !can_go_in_strips(hoist->loop)) return;
  const char *bound = span_text(hoist->loop->counting.bound->span);
  if (!bound) return;
  hoist->bound = as_macro_argument(bound);
  EACH(covered, hoist->covered) covered->is_in_strips = covered->range.follows_counter;
}

static const char *acquire_text(struct range range, enum mode mode) {
  static const char *const calls[] = {"adsmAcquireRead", "adsmAcquireWrite", "adsmAcquireOverwrite"};
  static const char *const modes[] = {"ADSM_READING", "ADSM_WRITING", "ADSM_OVERWRITING"};
  const char *call = range.array ? format("%s(%s, %s);", calls[mode], range.array, range.arguments)
                                 : format("adsmAcquireGrid(%s, %s);", modes[mode], range.arguments);
  return range.guard ? format("if (%s) { %s }", range.guard, call) : call;
}

static bool *flag_for(struct map *flags, const char *key) {
  void **slot = map_slot(flags, key, strlen(key));
  return *slot ? *slot : (*slot = NEW(bool));
}

// Each range once, and not for reading if it is written too. Overwrites come last.
static const char *acquires_among(const struct hoist *hoist, bool in_strips) {
  struct text text = {0};
  struct map needless = {0};
  EACH(covered, hoist->covered)
    if (covered->mode == WRITING) *flag_for(&needless, acquire_text(covered->range, READING)) = true;
  for (enum mode mode = READING; mode < MODE_COUNT; mode++)
    EACH(covered, hoist->covered) {
      const char *acquire = covered->mode == mode && covered->is_in_strips == in_strips
                                ? acquire_text(covered->range, mode)
                                : NULL;
      if (!acquire || *flag_for(&needless, acquire)) continue;
      *flag_for(&needless, acquire) = true;
      text_print(&text, "%s ", acquire);
    }
  return text_string(&text);
}

static const char *acquires_of(const struct hoist *hoist) {
  const char *at_once = acquires_among(hoist, false), *in_strips = acquires_among(hoist, true);
  if (!hoist->bound) return at_once;
  return format("%sadsmInStrips(%s, %.*s); ", at_once, hoist->bound, (int)strlen(in_strips) - 1, in_strips);
}

static void commit(struct plan *plan, const struct hoist *hoist) {
  if (!hoist->covered.count) return;
  hoist->function->is_edited = true;
  edit_wrap(hoist->extent, LAYER_STATEMENT,
            format("%s{ adsmReleaseOnExit(); %s", hoist->has_pragma ? " " : "", hoist->acquires), " }");
  if (hoist->bound)
    edit_wrap(kid(hoist->loop->node, 2)->span, LAYER_STATEMENT,
              format("ADSM_STRIP(%s, %s) ", hoist->loop->counting.counter->name, hoist->bound), "");
  EACH(covered, hoist->covered) {
    covered->access->is_covered = true;
    plan_remark(plan, covered->access->span, "%s hoisted to line %u: %s",
                covered->mode == READING ? "read" : "write",
                source_line(hoist->extent.source, hoist->loop->node->span.begin),
                acquire_text(covered->range, covered->mode));
  }
}

// One text serves every instantiation of a template, so they must agree on it. Where they do not, the
// outermost loop's nest is left to checks: an overwrite counts on what the loops around it acquire.
static const char **agreement_for(struct map *agreed, const struct hoist *hoist, bool of_nest) {
  const struct node *loop = hoist->loop->node;
  while (of_nest && loop_around(loop)) loop = loop_around(loop);
  const size_t key[] = {(size_t)loop->span.source, loop->span.begin, loop->span.end, of_nest};
  return (const char **)map_slot(agreed, key, sizeof key);
}

void plan_hoists(struct plan *plan) {
  hoists all = {0};
  struct map agreed = {0};
  EACH(function, plan->program->functions) {
    plan->function = *function;
    if (plan->function->on_host && !plan_loses_this(plan)) place_accesses(plan, &all);
  }
  EACH(each, all) {
    struct hoist *hoist = *each;
    find_overwrites(hoist);
    find_strips(hoist);
    hoist->acquires = acquires_of(hoist);
    const char **text = agreement_for(&agreed, hoist, false);
    const bool differs = *text && !equal(*text, hoist->acquires);
    *text = hoist->acquires;
    if (differs) *agreement_for(&agreed, hoist, true) = "they differ";
  }
  EACH(each, all) {
    if (!*agreement_for(&agreed, *each, true)) {
      commit(plan, *each);
      continue;
    }
    EACH(covered, (*each)->covered)
      plan_remark(plan, covered->access->span,
                  "checked in place: the loop's instantiations need different acquires");
  }
}
