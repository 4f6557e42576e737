#include "loops.h"

#include <string.h>

#include "../analyse/analyse.h"

const struct node *loop_around(const struct node *node) {
  do node = node->parent;
  while (node && !is_loop(node));
  return node;
}

static bool names(const struct node *node, const struct variable *variable) {
  return strip(node)->kind == NODE_VARIABLE && strip(node)->variable == variable;
}

static size_t changes_of(const struct loop *loop, const struct variable *variable) {
  size_t count = 0;
  EACH(change, loop->changes) count += root_variable(*change) == variable;
  return count;
}

static const struct variable *read_step(const struct node *step, long long *amount) {
  if ((step->kind != NODE_STEP && step->kind != NODE_ASSIGN) || strip(kid(step, 0))->kind != NODE_VARIABLE)
    return NULL;
  const bool is_compound = equal(step->name, "+=") || equal(step->name, "-=");
  if (step->kind == NODE_ASSIGN && !(is_compound && kid(step, 1)->has_value)) return NULL;
  *amount = step->kind == NODE_STEP ? 1 : kid(step, 1)->value;
  if (*amount <= 0 || *amount > INT32_MAX) return NULL;
  if (step->name[0] == '-') *amount = -*amount;
  return strip(kid(step, 0))->variable;
}

static const struct node *read_start(const struct node *start, const struct variable *counter,
                                     size_t *stores) {
  *stores = start->kind == NODE_ASSIGN;
  if (start->kind == NODE_ASSIGN)
    return equal(start->name, "=") && names(kid(start, 0), counter) ? kid(start, 1) : NULL;
  if (start->kind != NODE_BLOCK) return NULL;
  EACH(each, start->kids)
    if ((*each)->variable == counter && (*each)->has_initializer && last_kid(*each)->kind != NODE_LIST)
      return last_kid(*each);
  return NULL;
}

static bool read_condition(const struct node *condition, struct counting *counting) {
  condition = strip(condition);
  if (condition->kind == NODE_LOGICAL && equal(condition->name, "&&")) {
    const bool found =
        read_condition(kid(condition, 0), counting) || read_condition(kid(condition, 1), counting);
    counting->is_exact = false;
    return found;
  }
  if (condition->kind != NODE_BINARY || !is_among(condition->name, "< <= > >= !=")) return false;
  const size_t side = names(kid(condition, 1), counting->counter);
  const struct type *compared = kid(condition, side)->type, *own = counting->counter->type;
  const bool is_inequality = equal(condition->name, "!="), counts_up = counting->step > 0;
  const bool heads_for_bound = is_inequality ? counting->step * counting->step == 1
                                             : ((condition->name[0] == '<') != side) == counts_up;
  if (!names(kid(condition, side), counting->counter) || !heads_for_bound || !compared->spelling)
    return false;
  // A negative counter is huge to an unsigned comparison.
  const bool may_flip = compared->is_unsigned && !own->is_unsigned;
  if (may_flip && !counts_up) return false;
  counting->bound = kid(condition, !side);
  counting->includes_bound = !is_inequality && condition->name[1] == '=';
  counting->is_exact = (counts_up || counting->step == -1) &&
                       (!may_flip || (counting->start->has_value && counting->start->value >= 0));
  return true;
}

static struct counting read_counting(const struct loop *loop) {
  struct counting counting = {0};
  size_t stores_at_start = 0;
  const struct node *node = loop->node;
  const struct variable *counter =
      node->kind == NODE_FOR ? read_step(strip(kid(node, 2)), &counting.step) : NULL;
  if (!counter || counter->storage >= STORAGE_STATIC || counter->is_exposed || counter->is_alias ||
      !counter->type->spelling || counter->type->size < (long long)sizeof(int) || counter->type->is_volatile)
    return counting;
  counting.counter = counter;
  counting.start = read_start(strip(kid(node, 0)), counter, &stores_at_start);
  if (!counting.start || changes_of(loop, counter) != stores_at_start + 1 ||
      !read_condition(kid(node, 1), &counting))
    counting.counter = NULL;
  return counting;
}

static bool is_entered_from_outside(const struct node *label, const struct node *loop) {
  if (equal(label->name, "label")) return true;
  while (label && !equal(label->name, "switch")) label = label->parent;
  return !node_is_within(label, loop);
}

static void survey(struct loop *loop) {
  EACH_NODE(node, loop->node) {
    loop->effects |= hidden_effects(node);
    if (hidden_effects(node) & EFFECT_WAITS && !loop->obstacle)
      loop->obstacle = format("%s may launch or wait", span_site(node->span));
    if (node->kind == NODE_LABEL && is_entered_from_outside(node, loop->node))
      loop->obstacle = "a jump may enter the loop";
    if (node->kind == NODE_BLOCK && equal(node->name, "other declaration"))
      loop->obstacle = "the loop declares a type or function";
    loop->jumps |= node->kind == NODE_JUMP || node->kind == NODE_RETURN;
    // A structured binding has no declaration in the tree, and may be the loop's own.
    const bool is_binding = node->kind == NODE_VARIABLE && node->variable->is_alias &&
                            !node->variable->is_declared && node->variable->storage == STORAGE_LOCAL;
    if (node->kind == NODE_DECLARATION || is_binding) PUSH(loop->declarations, node);
    const bool is_lent = names_memory(node) && (node->use == USE_ADDRESS || node->use == USE_READ_OR_BIND) &&
                         root_variable(node);
    if (is_store(node) || (is_lent && !node->type->is_const)) PUSH(loop->changes, node);
  }
}

struct loop *loop_of(const struct program *program, const struct node *node) {
  static struct map known;
  struct loop *loop = map_get(&known, (const void *)&node, sizeof(const struct node *));
  if (loop) return loop;
  loop = *map_slot(&known, (const void *)&node, sizeof(const struct node *)) = NEW(struct loop);
  loop->program = program;
  loop->node = node;
  loop->may_end_early = loop_may_end_early(node);
  survey(loop);
  loop->counting = read_counting(loop);
  return loop;
}

static bool may_alias(const struct loop *loop, const struct type *stored, const struct type *loaded) {
  const bool is_typed =
      stored->kind == TYPE_INTEGER || stored->kind == TYPE_FLOATING || stored->kind == TYPE_POINTER;
  if (!loop->program->strict_aliasing || stored->size == 1 || loaded->size == 1) return true;
  if (stored->kind == TYPE_RECORD && !stored->record->is_union) {
    EACH(part, stored->record->parts)
      if (may_alias(loop, *part, loaded)) return true;
    return false;
  }
  return !is_typed || (stored->kind == loaded->kind && stored->size == loaded->size);
}

static bool can_be_pointed_to(const struct variable *variable) {
  return !variable || variable->is_exposed || variable->storage == STORAGE_EXTERNAL;
}

static bool may_change(const struct loop *loop, const struct node *place) {
  const struct variable *root = root_variable(place);
  if (root && root->type->is_const) return false;
  if (loop->effects & EFFECT_STORES && (can_be_pointed_to(root) || root->storage == STORAGE_STATIC))
    return true;
  EACH(each, loop->changes) {
    const struct variable *changed = root_variable(*each);
    if (root && changed) {
      if (root == changed) return true;
    } else if (can_be_pointed_to(root) && can_be_pointed_to(changed) &&
               (may_alias(loop, (*each)->type, place->type) || (is_in_union(place) && is_in_union(*each)))) {
      return true;
    }
  }
  return false;
}

const struct node *loop_declaration(const struct loop *loop, const struct variable *variable) {
  EACH(declaration, loop->declarations)
    if ((*declaration)->variable == variable) return *declaration;
  return NULL;
}

// sizeof x is a constant with no kids, yet x may not exist ahead of the loop.
static bool mentions_inner_name(const struct loop *loop, struct span span) {
  if (!span.source) return false;
  for (size_t at = source_token_at(span.source, span.begin); at < source_token_at(span.source, span.end);
       at++)
    EACH(declaration, loop->declarations)
      if (equal(source_token_text(span.source, at), (*declaration)->variable->name)) return true;
  return false;
}

static bool keeps_node(const struct loop *loop, const struct node *node, bool *may_trap) {
  if (node->kind == NODE_VARIABLE && loop_declaration(loop, node->variable)) return false;
  if (names_memory(node) && node->kind != NODE_CALL) {
    if (!is_access(node)) return true;
    const bool is_named = root_variable(node) && node->kind != NODE_SUBSCRIPT;
    *may_trap |= !is_named;
    return !node->type->is_volatile && !may_change(loop, node);
  }
  switch (node->kind) {
  case NODE_BINARY:
    *may_trap |= is_among(node->name, "/ %") && !(kid(node, 1)->has_value && kid(node, 1)->value > 0);
    return true;
  case NODE_CONSTANT:
  case NODE_CAST: return !mentions_inner_name(loop, node->span);
  case NODE_PARENTHESES:
  case NODE_CONVERSION:
  case NODE_CONDITIONAL:
  case NODE_THIS:
  case NODE_ADDRESS:
  case NODE_UNARY:
  case NODE_LOGICAL: return true;
  default: return false;
  }
}

bool loop_keeps(const struct loop *loop, const struct node *root, bool *may_trap) {
  bool traps = false;
  EACH_NODE(node, root) {
    if (!keeps_node(loop, node, &traps)) return false;
    traps |= node->kind == NODE_SUBSCRIPT && node->use == USE_PART;
  }
  *may_trap |= traps;
  return true;
}

const struct node *loop_definition(const struct loop *loop, const struct variable *variable) {
  const struct node *declaration = loop_declaration(loop, variable);
  const bool is_fixed = declaration && declaration->has_initializer && variable->storage == STORAGE_LOCAL &&
                        !variable->is_exposed && !variable->is_alias && !changes_of(loop, variable);
  // One in a loop's head is not made anew each time round.
  return is_fixed && declaration->parent->parent && declaration->parent->parent->kind == NODE_BLOCK
             ? last_kid(declaration)
             : NULL;
}
