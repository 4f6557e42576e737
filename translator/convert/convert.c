// Merges what can be merged, reads the result, and goes on until nothing more can be.
#include "convert.h"

#include "../nesting.h"
#include "merge.h"
#include "walk.h"

enum { MOST_ROUNDS = 4 };

struct errand {
  const struct conversion_request *request;
  struct conversion conversion;
};

static replacements with_files(replacements earlier, replacements later) {
  replacements all = {0};
  EACH(file, later) PUSH(all, *file);
  EACH(file, earlier) {
    bool is_replaced = false;
    EACH(other, later) is_replaced |= equal(other->path, file->path);
    if (!is_replaced) PUSH(all, *file);
  }
  return all;
}

// Loads the edited program as `*loaded`. Returns NULL, or why the merges cannot all be made.
static const char *try_merges(const struct errand *errand, merges chosen, replacements *files,
                              struct project *loaded) {
  changes all = {0};
  patches made = {0};
  EACH(merge, chosen)
    EACH(change, (*merge)->changes) PUSH(all, *change);
  do {
    const struct obstacle found = rewrite(&all, &made);
    if (found.cause) return found.reason;
  } while (undeclare_unused(&all, &made));

  const struct project before = project;
  const replacements edited = with_files(errand->conversion.files, patches_apply(&made));
  const char *error = project_load(errand->request, edited);
  if (!error) {
    *loaded = project;
    *files = edited;
  }
  project = before;
  return error ? format("merged, it would not compile (%s)", base_name(error)) : NULL;
}

struct selection {
  merges accepted;
  replacements files;
  struct project loaded;
};

// Halves the merges until the ones that do not compile are found.
static void select_merges(const struct errand *errand, struct merge **first, size_t count,
                          struct selection *selection) {
  const size_t accepted = selection->accepted.count;
  for (size_t i = 0; i < count; i++) PUSH(selection->accepted, first[i]);
  const char *error =
      count ? try_merges(errand, selection->accepted, &selection->files, &selection->loaded) : NULL;
  if (!error) return;
  selection->accepted.count = accepted;
  if (count > 1) {
    select_merges(errand, first, count / 2, selection);
    select_merges(errand, first + count / 2, count - count / 2, selection);
    return;
  }
  EACH(pair, first[0]->pairs) {
    (*pair)->is_merged = false;
    (*pair)->obstacle = (struct obstacle){CAUSE_TEXT, (*pair)->copies.items[0]->node, error};
  }
}

static struct pair_outcome outcome_of(const struct pair *pair) {
  const struct node *at = pair->is_merged ? pair->object[HOST]->allocation->node : pair->obstacle.at;
  while (at && !file_of(at->anchor.source)) at = at->parent;
  if (!at) at = pair->copies.items[0]->node;
  const struct file *file = file_of(at->anchor.source);
  return (struct pair_outcome){.host = pair->name[HOST],
                               .device = pair->name[DEVICE],
                               .path = file ? file->path : project.files.items[0]->path,
                               .line = file ? source_line(file->source, at->anchor.name) : 1,
                               .cause = pair->is_merged ? NULL : cause_text(pair->obstacle.cause),
                               .reason = pair->is_merged ? NULL : pair->obstacle.reason};
}

static bool has_same_names(const struct pair_outcome *a, const struct pair_outcome *b) {
  return equal(a->host, b->host) && equal(a->device, b->device);
}

// Code that runs in several calls is reported once.
static void add_outcome(pair_outcomes *all, struct pair_outcome outcome) {
  EACH(each, *all)
    if (has_same_names(each, &outcome) && equal(each->path, outcome.path) && each->line == outcome.line)
      return;
  PUSH(*all, outcome);
}

// The lines of later rounds are not the source's, so a pair that merges late keeps its first line.
static void add_late_outcome(struct conversion *conversion, struct pair_outcome outcome) {
  size_t at = 0;
  while (at < conversion->kept.count && !has_same_names(&conversion->kept.items[at], &outcome)) at++;
  if (at < conversion->kept.count) {
    outcome.path = conversion->kept.items[at].path;
    outcome.line = conversion->kept.items[at].line;
    for (conversion->kept.count--; at < conversion->kept.count; at++)
      conversion->kept.items[at] = conversion->kept.items[at + 1];
  }
  add_outcome(&conversion->merged, outcome);
}

static void report(struct conversion *conversion, pairs all, bool is_first_round) {
  EACH(each, all) {
    const struct pair *pair = *each;
    if (is_first_round)
      add_outcome(pair->is_merged ? &conversion->merged : &conversion->kept, outcome_of(pair));
    else if (pair->is_merged)
      add_late_outcome(conversion, outcome_of(pair));
    for (size_t i = 0; pair->is_merged && i < pair->copies.count; i++)
      conversion->copies_removed += trace_at(pair->copies.items[i]->node).items[0] == pair->copies.items[i];
  }
}

static bool run_round(struct errand *errand, bool is_first) {
  walk_program();
  const pairs all = pairs_find();
  const merges planned = plans_make(all);
  struct selection selection = {0};
  select_merges(errand, planned.items, planned.count, &selection);
  report(&errand->conversion, all, is_first);
  if (!selection.accepted.count) return false;
  errand->conversion.files = selection.files;
  project = selection.loaded;
  return true;
}

static void *run_errand(void *argument) {
  struct errand *errand = argument;
  errand->conversion.failure = project_load(errand->request, (replacements){0});
  if (errand->conversion.failure) return NULL;
  EACH(file, project.files) PUSH(errand->conversion.read, (*file)->path);
  for (int round = 0; round < MOST_ROUNDS && run_round(errand, round == 0);) round++;
  return NULL;
}

struct conversion convert(const struct conversion_request *request) {
  struct errand errand = {.request = request};
  if (request->units.count) nesting_run(request->units.items[0].path, run_errand, &errand);
  return errand.conversion;
}
