// Range-for, whose own code has no text. A variable that refers to each element needs nothing here, since
// its uses are checked. One that copies is declared again inside the body, where the copy can be checked.
//
//   for (int x : v) sum += x;  ->  for (ADSM_EACH(int x) : v) { int x = ADSM_READ(ADSM_ELEMENT); sum += x; }
#include "../analyse/algorithms.h"
#include "extents.h"
#include "plan.h"

static void give_up(struct plan *plan, const struct node *loop) {
  plan_map_everything(plan, loop->span, "this range-for cannot be edited", "keep directives out of its head");
}

// What the hidden dereference gives, before any conversion or copy.
static const struct node *element_of(const struct node *loop) {
  const struct node *element = NULL;
  EACH_NODE(node, loop->element)
    if (node->kind == NODE_VARIABLE && starts_with(node->variable->name, "__begin") && !element)
      element = context_of(node, NULL);
  while (element && element->kind == NODE_COPY) element = context_of(element, NULL); // operator*(iterator)
  return element;
}

static const struct type *iterator_of(const struct node *element) { return strip(kid(element, 0))->type; }

// A library's iterator may read elements to find the next one, or to compute what it gives.
static bool steps_out_of_sight(const struct node *range, const struct node *element) {
  const struct type *iterator = iterator_of(element);
  if (element->kind == NODE_CALL && names_memory(element) && element->signature->target->is_rvalue)
    return true;
  if (is_simple_iterator(iterator) || is_device_iterator(iterator) ||
      (iterator->record && iterator->record->family == FAMILY_USER))
    return false;
  return !owns_private_memory(range->type) && (reach_of(range->type) | reach_of(iterator)) & REACH_FOLLOWS;
}

static void hold_everything(struct plan *plan, const struct node *loop) {
  struct span extent;
  if (!statement_extent(loop, &extent)) {
    give_up(plan, loop);
    return;
  }
  plan_remark(plan, loop->span, "every object is held for this loop: its iterator reads elements by itself");
  edit_wrap(extent, LAYER_STATEMENT, " { adsmReleaseOnExit(); adsmAcquireWhole(ADSM_WRITING); ", " }");
}

static bool binds_directly(const struct variable *variable, const struct type *element) {
  const struct type *bound = variable->type->kind == TYPE_REFERENCE ? variable->type->target : NULL;
  return bound && bound->kind == element->kind && bound->size == element->size &&
         bound->record == element->record && bound->is_unsigned == element->is_unsigned && !element->target;
}

// The texts are ranked, so that the one for a template serves all of its instantiations.
static const char *checked_element(const struct type *element, unsigned *rank) {
  const unsigned reach = reach_of(element), builds = (reach & BUILDS_ANY) | BUILDS_CLASSES;
  if (!(reach & REACH_OWNS) && (!(reach & REACH_FOLLOWS) || reach & REACH_WRITES))
    return "ADSM_READ(ADSM_ELEMENT)";
  const bool is_shallow = (reach & REACH_FOLLOWS) == REACH_BYTES && builds < BUILDS_NODES;
  *rank = builds | BUILDS_DATA | !is_shallow;
  return format("ADSM_BUILD(%s, %s(ADSM_SHOW(ADSM_ELEMENT)))", contents_name(builds),
                reach_macro(is_shallow ? REACH_BYTES : REACH_DEEP, false));
}

static void check_copy(struct plan *plan, const struct node *loop, const struct node *element) {
  struct span head, body;
  const char *declaration = range_for_extents(loop, &head, &body) ? span_text(head) : NULL;
  if (!declaration) {
    give_up(plan, loop);
    return;
  }
  unsigned rank = 0;
  const char *initializer = checked_element(element->type, &rank);
  plan_remark(plan, head, "read checked in place: the range-for copies each element");
  edit_wrap(head, LAYER_EXPRESSION, "ADSM_EACH(", ")");
  edit_choose(body, LAYER_BODY, (struct choice){"element", rank},
              format(" { %s = %s;", declaration, initializer), " }");
}

void plan_range_for(struct plan *plan, const struct node *loop) {
  const struct node *range = kid(loop, loop->kids.count - 2),
                    *element = loop->element ? element_of(loop) : NULL;
  const struct variable *variable = kid(loop, loop->kids.count - 3)->variable;
  if (!element || !loop->span.source) {
    give_up(plan, loop);
    return;
  }
  const bool is_copied = names_memory(element) && !binds_directly(variable, element->type);
  const bool needs_check =
      is_copied && (!elements_are_private(range) || reach_of(element->type) & REACH_OWNS);
  // A span that lies in shared memory may have been set by a kernel.
  const bool reads_view = class_kind_of(range->type->record) == CLASS_VIEW && !place_is_private(range);
  if (reads_view) plan_wrap(plan, range, LAYER_ACCESS, "ADSM_READ", NULL);
  if (steps_out_of_sight(range, element))
    hold_everything(plan, loop);
  else if (!needs_check)
    return;
  if (needs_check) check_copy(plan, loop, element);
  plan->function->is_edited = true;
}
