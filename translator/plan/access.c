// The third rung: a check on the access itself.
//
//   x = p[i];   ->  x = ADSM_READ(p[i]);
//   p[i] += x;  ->  ADSM_WRITE(p[i]) += x;       and in C, ADSM_HOLD(...) around it
//   p->bit = 1; ->  ADSM_WRITE_AT(p)->bit = 1;
#include "extents.h"
#include "plan.h"
#include "print.h"

// The assignment, increment or asm statement that stores to the place.
static const struct node *store_of(const struct node *place) {
  while (place->kind != NODE_ASSIGN && place->kind != NODE_STEP && place->kind != NODE_ASM)
    place = place->parent;
  return place;
}

// A bit-field or a packed member has no address of its own, so the check goes on what holds it.
static const struct node *checked_part(const struct node *access, bool *through_pointer) {
  const struct node *checked = access;
  *through_pointer = false;
  for (const struct node *part = access; part; part = enclosing_object(part)) {
    if (!part->has_no_address) continue;
    *through_pointer = part->is_arrow;
    checked = kid(part, 0);
  }
  return checked;
}

static void map_object(struct plan *plan, const struct node *checked, bool through_pointer, const char *why) {
  plan_remark(plan, checked->span, "the object is mapped: %s", why);
  if (through_pointer || !checked->span.source) {
    plan_wrap(plan, checked, LAYER_POINTER, "ADSM_MAPPED", NULL);
    return;
  }
  plan->function->is_edited = true;
  edit_wrap(checked->span, LAYER_ACCESS, "(*ADSM_MAPPED(&(", ")))");
}

// OpenMP prescribes the form of an atomic statement, so its target is acquired ahead of the pragma.
static bool plan_atomic_store(struct plan *plan, const struct node *access, const struct node *store) {
  const struct node *statement = store;
  while (statement->parent && !is_statement(statement->parent)) statement = statement->parent;
  struct span extent;
  if (!atomic_extent(statement, &extent)) return false;
  EACH(part, access->kids)
    if (has_side_effects(*part)) return false;
  const char *target = print_checked(access), *written = span_text(access->span);
  if (!target || !written) return false;
  plan->function->is_edited = true;
  const bool updates = access->use == USE_UPDATE || !equal(store->name, "=");
  if (updates) plan_fact(plan, "updates atomically");
  edit_wrap(extent, LAYER_STATEMENT,
            format(" { adsmReleaseOnExit(); %s(&%s%s);", updates ? "adsmAcquireUpdate" : "adsmAcquireWrite",
                   target, updates ? "" : ", 0, 1"),
            " }");
  EACH_NODE(node, statement) {
    const char *text = is_access(node) ? span_text(node->span) : NULL;
    EACH_NODE(part, node) part->is_covered |= text && equal(text, written);
  }
  return true;
}

void plan_access(struct plan *plan, const struct node *access) {
  bool through_pointer = false;
  const struct node *checked = checked_part(access, &through_pointer);
  const struct node *store = is_store(access) ? store_of(access->parent) : NULL;
  if (store && plan_atomic_store(plan, access, store)) return;
  if (store && store->kind == NODE_ASM) {
    map_object(plan, checked, through_pointer, "it is an operand of asm; copy it to a variable first");
  } else if (has_fragile_literal(plan, store ? store : access)) {
    map_object(plan, checked, through_pointer,
               "a compound literal's address is taken here; give the literal a name");
  } else {
    if (through_pointer)
      plan_wrap(plan, checked, LAYER_POINTER, store ? "ADSM_WRITE_AT" : "ADSM_READ_AT", NULL);
    else
      plan_wrap_place(plan, checked, store ? "ADSM_WRITE" : "ADSM_READ");
    if (store) plan_end_holds(plan, store);
  }
}
