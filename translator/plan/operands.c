// Library classes that lead to shared memory, such as containers and iterators, where the library gets them.
//
//   std::sort(v.begin(), v.end())  ->  std::sort(ADSM_REACH(v.begin()), ADSM_REACH(v.end()))
#include "plan.h"

const char *reach_macro(unsigned reach, bool is_pointer) {
  const char *mode = reach & REACH_WRITES ? "" : "_READ";
  if (reach & (REACH_DEEP | REACH_LENDS)) return format("ADSM_EVERYTHING%s", mode);
  return reach & REACH_BYTES ? format("ADSM_REACH%s%s", mode, is_pointer ? "_AT" : "") : NULL;
}

void plan_reach(struct plan *plan, const struct node *operand, unsigned reach, bool is_pointer) {
  // A braced list takes no parentheses. What is inside it is held in its own right.
  if (!(reach & REACH_FOLLOWS) || is_braced(operand)) return;
  const char *macro = reach_macro(reach, is_pointer);
  if (macro) plan_wrap(plan, operand, is_pointer ? LAYER_POINTER : LAYER_REACH, macro, NULL);
  if (reach & (REACH_DEEP | REACH_LENDS))
    plan_remark(plan, operand->span,
                "every object is held for this call: its pointers go deeper than can be followed");
  else if (reach & REACH_NODES)
    plan_wrap(plan, operand, LAYER_REACH, reach & REACH_WRITES ? "ADSM_NODES" : "ADSM_NODES_READ", NULL);
}

// libclang shows no call where an element of a braced list, or a capture, goes through a constructor.
static void plan_element(struct plan *plan, const struct node *element, bool may_be_argument) {
  const struct type *type = element->type;
  if (type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY) {
    // A pointer that only initialises a pointer is shown with its conversion.
    const bool is_text = type->target->size == 1 && element->kind != NODE_CONVERSION;
    if ((is_text || may_be_argument) && type->target->kind != TYPE_FUNCTION && !value_is_private(element))
      plan_wrap(plan, element, LAYER_POINTER, "ADSM_IN", may_be_argument ? "ADSM_OBJECT" : "ADSM_STRING");
    if (may_be_argument && reach_of(type->target) & REACH_FOLLOWS)
      plan_reach(plan, element, REACH_DEEP, false);
  }
  const unsigned reach = reach_of(type);
  const bool is_copied =
      reach & REACH_OWNS ? names_memory(strip(element)) : may_be_argument || !(reach & REACH_WRITES);
  if (is_copied) plan_reach(plan, element, reach & ~(unsigned)REACH_WRITES, false);
}

// An inner list with no type of its own may hold a constructor's arguments.
static void plan_elements(struct plan *plan, const struct node *list) {
  EACH(element, list->kids) {
    if ((*element)->kind != NODE_LIST)
      plan_element(plan, *element, list->type->kind == TYPE_VOID);
    else if ((*element)->type->kind == TYPE_VOID)
      plan_elements(plan, *element);
  }
}

void plan_hidden_constructors(struct plan *plan, const struct node *node) {
  const struct record *record = element_type(node->type)->record;
  if (node->is_holder || !record || !record->has_library_code) return;
  if (node->kind == NODE_LIST) {
    plan_elements(plan, node);
    return;
  }
  EACH(capture, node->kids)
    if ((*capture)->is_capture && reach_of((*capture)->type) & REACH_OWNS)
      plan_element(plan, *capture, false);
}
