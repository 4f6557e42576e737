// Edits that only save time. One text serves every instantiation of a template, so they are made where all
// of those propose the same.
#include "plan.h"

struct ballot {
  struct function *function;
  proposals proposals;
};

static const char *wording_of(const proposals *all) {
  struct text text = {0};
  EACH(each, *all) {
    text_print(&text, "%u %u %s", each->span.begin, each->span.end, each->before);
    EACH(covered, each->covered) text_print(&text, " %u %u", (*covered)->span.begin, (*covered)->span.end);
  }
  return text_string(&text);
}

static const char **agreement_on(struct map *agreed, const struct function *function) {
  const struct span body = function->body->span;
  const size_t key[] = {(size_t)body.source, body.begin, body.end};
  return (const char **)map_slot(agreed, key, sizeof key);
}

static void adopt(struct plan *plan, const struct proposal *proposal) {
  edit_wrap(proposal->span, proposal->layer, proposal->before, proposal->after);
  if (proposal->expression) plan_hide_comma(proposal->expression);
  EACH(covered, proposal->covered) (*covered)->is_covered = true;
  plan->function->is_edited |= proposal->covered.count > 0;
  plan_remark(plan, proposal->span, "%s", proposal->remark);
}

void plan_proposals(struct plan *plan, void (*propose)(const struct plan *plan, proposals *all)) {
  static const char disputed[] = "";
  LIST(struct ballot) ballots = {0};
  struct map agreed = {0};
  EACH(function, plan->program->functions) {
    struct ballot ballot = {.function = plan->function = *function};
    if (!ballot.function->on_host) continue;
    if (!ballot.function->in_extended_lambda && !plan_loses_this(plan)) propose(plan, &ballot.proposals);
    const char *wording = wording_of(&ballot.proposals), **agreement = agreement_on(&agreed, ballot.function);
    *agreement = *agreement && !equal(*agreement, wording) ? disputed : wording;
    if (ballot.proposals.count) PUSH(ballots, ballot);
  }
  EACH(ballot, ballots) {
    if (!**agreement_on(&agreed, ballot->function)) continue;
    plan->function = ballot->function;
    EACH(proposal, ballot->proposals) adopt(plan, proposal);
  }
}
