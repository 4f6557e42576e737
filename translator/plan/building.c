// Containers and new-expressions fill what an allocator gives them with no access in the text. So the
// expression opens a hold, and the allocator's result joins it.
//
//   v.push_back(x);  ->  ADSM_BUILD(ADSM_OF_DATA, ADSM_REACH(v).push_back(x));
//   return p;        ->  return ADSM_FRESH(n, p);                                 in allocate(n)
//
// An allocation that finds no such hold becomes mapped, so a place that is missed here costs only speed.
#include "extents.h"
#include "plan.h"

const char *contents_name(unsigned builds) {
  return builds & BUILDS_FOREIGN   ? "ADSM_OF_FOREIGN"
         : builds & BUILDS_NODES   ? "ADSM_OF_NODES"
         : builds & BUILDS_CLASSES ? "ADSM_OF_CLASSES"
                                   : "ADSM_OF_DATA";
}

static const char *token_before(struct span span) {
  return source_token_text(span.source, source_token_at(span.source, span.begin) - 1);
}

// In `T v(x)` and in `member(x)` the call takes in the name.
static bool includes_declarator(const struct node *node) {
  const struct node *through = NULL, *context = context_of(node, &through);
  while (context && context->kind == NODE_COPY) context = context_of(context, &through);
  if (!context || through->span.begin != node->span.begin) return false;
  if (context->kind == NODE_NEW) return true;
  const bool initializes = context->kind == NODE_DECLARATION || context->is_holder;
  return initializes && !is_among(token_before(node->span), "= (");
}

// Whether the node is an expression in the text that means the same behind a comma.
static bool takes_comma(const struct node *node) {
  const bool is_designator = node->kind == NODE_LIST && node->type->kind == TYPE_VOID;
  if (!node->span.source || node->is_holder || node->is_capture || is_designator || is_braced(node))
    return false;
  const struct node *bare = strip_casts(node);
  const bool is_null =
      node->is_constant && node->type->kind != TYPE_INTEGER && node->type->kind != TYPE_FLOATING;
  return !is_null && bare->kind != NODE_FUNCTION && !is_arrow_call(bare) && !includes_declarator(node) &&
         !returned_local(node);
}

// In braces a constant may narrow, and behind a comma it would be no constant.
static const struct node *operand_for_comma(const struct node *node, bool in_braces) {
  in_braces |= node->span.source && node->span.source->parsed.bytes[node->span.end - 1] == '}';
  EACH(each, node->kids) {
    const struct node *operand = *each, *bare = strip(operand);
    const bool is_variable = bare->kind == NODE_VARIABLE && !bare->type->is_const;
    if (takes_comma(operand) &&
        (!in_braces || is_variable || (bare->type->record && bare->kind != NODE_CALL)))
      return operand;
    const bool holds_operands = is_braced(operand) || operand->kind == NODE_CONVERSION ||
                                operand->is_holder || (operand->span.source && includes_declarator(operand));
    const struct node *inner =
        holds_operands && !operand->is_constant ? operand_for_comma(operand, in_braces) : NULL;
    if (inner) return inner;
  }
  return NULL;
}

static const char *unique_name(const struct node *declaration) {
  const char *name = declaration->variable ? declaration->variable->name : "";
  return format("%s_%u", *name == '[' ? "" : name, declaration->span.begin);
}

static void open_around_declaration(const struct node *declaration, struct span extent, unsigned builds,
                                    bool is_static) {
  const char *prefix = is_static ? "ADSM_STATIC" : "ADSM", *name = unique_name(declaration);
  edit_choose(extent, LAYER_STATEMENT, (struct choice){"build", builds},
              format("%s_BUILD_BEGIN(%s, %s); ", prefix, name, contents_name(builds)),
              format(" %s_BUILD_END(%s);", prefix, name));
}

static bool stands_in_block(const struct node *statement) {
  const struct node *parent = statement->parent;
  return parent && (parent->kind == NODE_LABEL || (parent->kind == NODE_BLOCK && !*parent->name));
}

static void open_around_statement(const struct plan *plan, const struct node *statement, unsigned builds) {
  struct span extent;
  const struct node *declaration = statement->kind == NODE_DECLARATION ? statement : NULL;
  if (plan->function->is_constexpr || statement == plan->function->body) return;
  if (declaration && declaration->parent->is_holder) {
    if (global_extent(declaration, &extent)) open_around_declaration(declaration, extent, builds, true);
    return;
  }
  if (declaration) statement = statement->parent;
  if (equal(statement->name, "declarations") && stands_in_block(statement)) {
    if (statement_extent(statement, &extent))
      open_around_declaration(kid(statement, 0), extent, builds, false);
    return;
  }
  if (equal(statement->name, "declarations")) statement = statement->parent;
  if (statement_extent(statement, &extent))
    edit_choose(extent, LAYER_STATEMENT, (struct choice){"build", builds},
                format("{ ADSM_BUILD_BEGIN(%s, %s); ", unique_name(statement), contents_name(builds)), " }");
}

static void open_for(struct plan *plan, const struct node *node, const struct node *whole, unsigned builds) {
  const struct node *wrapped = NULL;
  for (const struct node *outer = node; outer != whole->parent; outer = outer->parent)
    if (takes_comma(outer)) wrapped = outer;
  if (!wrapped) wrapped = operand_for_comma(node, false);
  plan->function->is_edited = true;
  plan_remark(plan, node->span, "shared memory that is allocated here is held while it is filled");
  if (wrapped) {
    edit_choose(wrapped->span, LAYER_BUILD, (struct choice){"build", builds},
                format("ADSM_BUILD(%s, ", contents_name(builds)), ")");
    plan_hide_comma(wrapped);
  } else if (whole->parent) {
    open_around_statement(plan, whole->parent, builds);
  }
}

// An allocator that is not in sight may turn out not to be translated.
static void trust_allocator(struct plan *plan, const struct node *node) {
  const struct record *record = node->kind == NODE_NEW ? element_type(node->type->target)->record : NULL;
  const struct function *allocator = record ? record->own_new : NULL;
  if (allocator && allocator->family == FAMILY_USER && !allocator->body && !allocator->is_inline)
    plan_fact(plan, "trusts %s %s", allocator->symbol, span_site(node->span));
}

// The latest hold takes every allocation of the full expression, so all of them get the widest contents.
void plan_building(struct plan *plan, const struct node *whole) {
  unsigned builds = 0;
  for (const struct node *node = whole; node;
       node = is_statement(node) ? node_after(node, whole) : node_next(node, whole))
    builds |= builds_of(node);
  if (!builds) return;
  if (whole->span.source) span_need_edges(whole->span);
  for (const struct node *node = whole; node;
       node = is_statement(node) ? node_after(node, whole) : node_next(node, whole))
    if (builds_of(node)) {
      open_for(plan, node, whole, builds);
      trust_allocator(plan, node);
    }
}

// The name of the allocator's first parameter, if it still has the caller's value at every return.
static const char *requested_count(const struct function *function) {
  const struct variable *count = function->parameters.count ? function->parameters.items[0] : NULL;
  if (!count || !*count->name || count->type->kind != TYPE_INTEGER || count->is_exposed) return "ADSM_REST";
  EACH_NODE(node, function->body) {
    const bool is_hidden = node->kind == NODE_DECLARATION && equal(node->variable->name, count->name);
    if (is_hidden || (is_store(node) && root_variable(node) == count)) return "ADSM_REST";
  }
  return count->name;
}

static bool replaces_heap(const struct function *function) {
  return is_among(function->symbol, "_Znwm _Znam _ZnwmSt11align* _ZnamSt11align* _ZnwmRKSt9nothrow_t "
                                    "_ZnamRKSt9nothrow_t malloc calloc realloc");
}

bool is_allocator(const struct function *function) {
  const struct type *result = function->type->target;
  const bool gives_bytes = result->kind == TYPE_POINTER && result->target->kind == TYPE_VOID;
  if (starts_with(function->name, "operator new") || replaces_heap(function)) return true;
  return function->member_of && function->member_of->is_allocator &&
         equal(function->name, gives_bytes ? "do_allocate" : "allocate");
}

void plan_allocator(struct plan *plan) {
  const struct function *function = plan->function;
  const struct type *result = function->type->target;
  if (!is_allocator(function)) return;
  EACH_NODE(node, function->body) {
    if (node->kind != NODE_RETURN || !node->kids.count || value_is_private(kid(node, 0))) continue;
    if (replaces_heap(function))
      plan_map_everything(plan, node->span, format("the global %s may return shared memory", function->name),
                          "give the classes that are shared an operator new of their own");
    else if (result->kind != TYPE_POINTER)
      plan_map_everything(plan, node->span, "this allocator's pointer is a class", "return a plain pointer");
    else
      plan_wrap(plan, kid(node, 0), LAYER_STATEMENT,
                result->target->kind == TYPE_VOID ? "ADSM_FRESH_BYTES" : "ADSM_FRESH",
                requested_count(function));
  }
}
