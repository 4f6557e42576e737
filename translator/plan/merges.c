// One check for the members of a small struct that an expression reads. With no check in its arms, a
// conditional can also become a move, which a walk down a tree needs.
//
//   p = key < p->key ? p->left : p->right;  ->  p = ADSM_READ_MEMBERS(p, key < p->key ? p->left : p->right);
#include "extents.h"
#include "plan.h"

// So small a struct hardly ever lies in more blocks than its members do.
enum { LARGEST_STRUCT = 256 };

// The pointer, reference or `this` of whose whole struct the node reads a member; or NULL.
static const struct node *base_of(const struct function *function, const struct node *read) {
  if (!is_shared_access(read) || read->is_covered || read->use != USE_READ) return NULL;
  while (read->kind == NODE_MEMBER && !read->is_alias && !read->is_arrow &&
         strip(kid(read, 0))->kind == NODE_MEMBER)
    read = strip(kid(read, 0));
  if (read->kind != NODE_MEMBER || read->is_alias || read->offset < 0) return NULL;
  const struct node *base = strip(kid(read, 0));
  const struct type *whole = read->is_arrow ? kid(read, 0)->type->target : kid(read, 0)->type;
  const struct type *named = read->is_arrow ? base->type->target : base->type;
  if (!named || named->record != whole->record || whole->size > LARGEST_STRUCT) return NULL;
  if (base->kind == NODE_THIS) return whole->record == function->class_of ? base : NULL;
  const struct variable *variable = base->kind == NODE_VARIABLE ? base->variable : NULL;
  if (!variable || variable->storage >= STORAGE_STATIC || variable->is_pack) return NULL;
  return (read->is_arrow ? variable->type->kind == TYPE_POINTER && !variable->is_exposed
                         : variable->type->kind == TYPE_REFERENCE)
             ? base
             : NULL;
}

// Nothing in it launches, waits, or runs code that is out of sight, and it gives no variable another value.
static bool is_calm(const struct node *expression) {
  EACH_NODE(node, expression)
    if (hidden_effects(node) & (EFFECT_WAITS | EFFECT_LEAVES) || is_store(node) || node->is_capture ||
        node->kind == NODE_OPERANDS || node->kind == NODE_CHOICE ||
        (node->kind == NODE_VARIABLE && node->use == USE_ADDRESS && node->type->kind == TYPE_POINTER))
      return false;
  return true;
}

// nvcc drops the parentheses around a comma there, which C++20 warns of.
static bool is_index(const struct node *node) {
  const struct node *context = context_of(node, NULL);
  return context && (context->kind == NODE_SUBSCRIPT ||
                     (context->function && equal(context->function->name, "operator[]")));
}

static bool can_wrap(const struct node *node) {
  const bool is_operation =
      node->kind == NODE_BINARY || node->kind == NODE_LOGICAL || node->kind == NODE_CONDITIONAL;
  const bool is_scalar = node->type->kind >= TYPE_INTEGER && node->type->kind <= TYPE_POINTER;
  const bool is_read = node->use == USE_READ || (node->kind != NODE_CONDITIONAL && node->use != USE_ADDRESS);
  return is_operation && is_scalar && is_read && node->parent->kind != NODE_FOR && !is_index(node) &&
         has_clear_edges(node);
}

static bool always_runs_in(const struct node *node, const struct node *expression) {
  for (; node != expression; node = node->parent)
    if (!runs_whenever_parent_does(node)) return false;
  return true;
}

static const char *pointer_to(const struct node *base) {
  if (base->kind == NODE_THIS) return "this";
  return base->variable->is_alias ? format("__builtin_addressof(%s)", base->variable->name)
                                  : base->variable->name;
}

static bool is_taken(const proposals *all, size_t first, const struct node *read) {
  for (size_t i = first; i < all->count; i++)
    EACH(covered, all->items[i].covered)
      if (*covered == read) return true;
  return false;
}

static void propose_for(const struct plan *plan, const struct node *expression, const struct node *base,
                        proposals *all) {
  struct proposal proposal = {expression->span, LAYER_ACCESS,
                              format("ADSM_READ_MEMBERS(%s, ", pointer_to(base)), ")",
                              .expression = expression};
  EACH_NODE(node, expression) {
    const struct node *other = base_of(plan->function, node);
    if (other && other->variable == base->variable) PUSH(proposal.covered, node);
  }
  proposal.remark = format("%zu reads through %s share one check", proposal.covered.count,
                           base->variable ? base->variable->name : "this");
  if (proposal.covered.count > 1) PUSH(*all, proposal);
}

// `first` is where the proposals for the expressions around this one begin.
static void propose_within(const struct plan *plan, const struct node *node, size_t first, proposals *all) {
  if (is_statement(node)) first = all->count;
  if (can_wrap(node) && is_calm(node))
    EACH_NODE(read, node) {
      const struct node *base = base_of(plan->function, read);
      if (base && always_runs_in(read, node) && !is_taken(all, first, read))
        propose_for(plan, node, base, all);
    }
  EACH(each, node->kids) propose_within(plan, *each, first, all);
}

// OpenMP prescribes the form of some expressions.
void propose_merges(const struct plan *plan, proposals *all) {
  if (!plan->program->uses_openmp && !plan->function->body->is_holder)
    propose_within(plan, plan->function->body, all->count, all);
}
