// decltype(auto) gives a name or a member the type that it was declared with, but a wrapped one a reference.
//
//   decltype(auto) x = p->a;  ->  decltype(auto) x = static_cast<decltype(p->a)>(ADSM_READ(p->a));
#include "plan.h"

// libclang does not tell decltype(auto) from auto, for which the cast changes nothing.
static bool spells_decltype_auto(const struct source *source) {
  for (size_t at = 2; at < source->tokens.count; at++)
    if (source->parsed.bytes[source->tokens.items[at].begin] == 'a' &&
        equal(source_token_text(source, at), "auto") && equal(source_token_text(source, at - 2), "decltype"))
      return true;
  return false;
}

void plan_note_deduction(struct plan *plan) {
  EACH(source, plan->program->sources) plan->has_decltype_auto |= spells_decltype_auto(*source);
}

static bool is_declared_as_object(const struct node *node) {
  if (node->kind == NODE_MEMBER) return !node->is_alias;
  return node->kind == NODE_VARIABLE && node->variable->type->kind != TYPE_REFERENCE &&
         !node->variable->is_pack;
}

static bool only_copies(const struct node *outer, const struct node *named) {
  const bool constructs = outer->kind == NODE_CALL && outer->function && outer->function->is_constructor;
  return outer->kind == NODE_CONVERSION || outer->kind == NODE_COPY || outer->kind == NODE_LIST ||
         (constructs && outer->kids.count == 1 && outer->type->record == named->type->record);
}

void plan_keep_declared_type(struct plan *plan, const struct node *wrapped) {
  const struct node *named = wrapped, *outer = wrapped->parent;
  while (named->kind == NODE_CONVERSION && named->kids.count == 1) named = kid(named, 0);
  if (!plan->has_decltype_auto || !is_declared_as_object(named)) return;
  while (outer && only_copies(outer, named)) outer = outer->parent;
  const bool is_deduced = outer && ((outer->kind == NODE_RETURN && plan->function->deduces_result) ||
                                    (outer->kind == NODE_DECLARATION && outer->variable->is_deduced));
  if (!is_deduced) return;
  const char *text = span_text(named->span);
  if (text)
    edit_wrap(named->span, LAYER_RESTORE, format("static_cast<decltype(%s)>(", text), ")");
  else
    plan_map_everything(plan, outer->span, "a directive divides this initialiser", "move it out");
}
