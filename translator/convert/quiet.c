#include "quiet.h"

#include "spelling.h"

enum { MOST_CALL_DEPTH = 4 };

struct fact {
  bool is_known;
  long long value;
  bool is_of_status; // otherwise it may differ with other flags, or in another instantiation
};

struct local {
  const struct variable *variable;
  struct fact fact;
  bool is_inside; // it ends with the statement, so a store to it is no effect
};

struct query {
  const struct map *gone;
  LIST(struct local) locals;
  unsigned calls, doubts; // how deep it is in calls, and in arms that may not run
  bool has_effect, has_returned, may_have_returned;
  struct fact result;
};

static const struct fact unknown;
static const struct fact success = {true, 0, true};
static struct fact derived(struct fact from, long long value) {
  return (struct fact){from.is_known, value, from.is_of_status};
}
static struct fact evaluate(const struct node *node, struct query *query);

static struct fact effect(struct query *query) {
  query->has_effect = true;
  return unknown;
}

static struct fact evaluate_kids(const struct node *node, struct query *query) {
  struct fact last = unknown;
  EACH(each, node->kids)
    if (!query->has_returned) last = evaluate(*each, query);
  return last;
}

static void evaluate_in_doubt(const struct node *node, struct query *query) {
  query->doubts++;
  evaluate(node, query);
  query->doubts--;
}

static struct local *local_for(const struct variable *variable, const struct query *query) {
  for (size_t i = query->locals.count; i--;)
    if (query->locals.items[i].variable == variable) return &query->locals.items[i];
  return NULL;
}

static struct fact choose(const struct node *node, size_t condition, struct query *query) {
  struct fact test = unknown;
  for (size_t i = 0; i <= condition; i++) test = evaluate(kid(node, i), query);
  const size_t taken = condition + (test.value ? 1 : 2);
  if (test.is_known && test.is_of_status)
    return taken < node->kids.count ? evaluate(kid(node, taken), query) : unknown;
  for (size_t i = condition + 1; i < node->kids.count; i++) evaluate_in_doubt(kid(node, i), query);
  return unknown;
}

static struct fact evaluate_logical(const struct node *node, struct query *query) {
  const struct fact left = evaluate(kid(node, 0), query);
  const bool is_or = equal(node->name, "||"), is_plain = is_or || equal(node->name, "&&");
  if (!left.is_known || !left.is_of_status || !is_plain) {
    evaluate_in_doubt(kid(node, 1), query);
    return unknown;
  }
  if ((left.value != 0) == is_or) return derived(left, is_or);
  const struct fact right = evaluate(kid(node, 1), query);
  return derived(right, right.value != 0);
}

static struct fact evaluate_binary(const struct node *node, struct query *query) {
  const struct fact a = evaluate(kid(node, 0), query), b = evaluate(kid(node, 1), query);
  if (!a.is_known || !b.is_known || !is_among(node->name, "== !=")) return unknown;
  return derived(a.is_of_status ? a : b, (a.value == b.value) == equal(node->name, "=="));
}

static struct fact evaluate_call(const struct node *node, struct query *query) {
  const struct function *function = node->function ? definition_of(node->function) : NULL;
  if (!function || node->is_dynamic || node->configuration || function->is_constructor) return effect(query);
  if (function->family == FAMILY_CXX && is_among(function->name, "data size front operator[]") &&
      function->class_of && equal(function->class_of->name, "vector")) {
    evaluate_kids(node, query);
    return unknown;
  }
  if (!function->body || query->calls == MOST_CALL_DEPTH) return effect(query);
  EACH(each, node->kids) {
    const struct fact argument = evaluate(*each, query);
    if ((*each)->place >= node->argument_count || (*each)->place >= function->parameters.count) continue;
    const struct variable *parameter = function->parameters.items[(*each)->place];
    PUSH(query->locals, (struct local){parameter, argument, !parameter->is_alias});
  }
  const bool may_have_returned = query->may_have_returned;
  query->calls++;
  evaluate(function->body, query);
  query->calls--;
  const struct fact result = query->has_returned && !query->may_have_returned ? query->result : unknown;
  query->has_returned = false;
  query->may_have_returned = may_have_returned;
  return result;
}

static struct fact evaluate_return(const struct node *node, struct query *query) {
  if (!query->calls) return effect(query);
  query->result = evaluate_kids(node, query);
  query->has_returned = !query->doubts;
  query->may_have_returned |= query->doubts > 0;
  return unknown;
}

static struct fact evaluate_declaration(const struct node *node, struct query *query) {
  const struct variable *variable = node->variable;
  if (variable->storage != STORAGE_LOCAL || variable->is_alias || variable->type->record)
    return effect(query);
  const struct fact initial = evaluate_kids(node, query);
  PUSH(query->locals, (struct local){variable, node->has_initializer ? initial : unknown, true});
  return unknown;
}

static struct fact evaluate_assignment(const struct node *node, struct query *query) {
  const struct fact value = evaluate(kid(node, 1), query);
  const struct node *target = strip(kid(node, 0));
  struct local *local = target->kind == NODE_VARIABLE ? local_for(target->variable, query) : NULL;
  if (!local || !local->is_inside || !equal(node->name, "=")) return effect(query);
  local->fact = query->doubts ? unknown : value;
  return value;
}

static struct fact evaluate_statement(const struct node *node, struct query *query) {
  const bool runs_once = equal(node->name, "do") && last_kid(node)->has_value && !last_kid(node)->value;
  if (node->kind == NODE_BLOCK && !equal(node->name, "other declaration")) return evaluate_kids(node, query);
  if (node->kind == NODE_DECLARATION) return evaluate_declaration(node, query);
  if (node->kind == NODE_RETURN) return evaluate_return(node, query);
  // The tree lacks the arm that an `if constexpr` discards.
  const struct stretch text = stretch_of(node->span);
  if (equal(node->name, "if") && !equal(token_text(text, text.first + 1), "constexpr"))
    return choose(node, condition_index(node), query);
  return runs_once ? evaluate(kid(node, 0), query) : effect(query);
}

static struct fact evaluate(const struct node *node, struct query *query) {
  if (query->has_effect) return unknown;
  if (query->gone && map_get(query->gone, (const void *)&node, sizeof(const struct node *)))
    return node->kind == NODE_CALL && node->type->kind == TYPE_INTEGER ? success : unknown;
  if (node->is_constant && node->has_value) return (struct fact){true, node->value, false};
  if (is_statement(node)) return evaluate_statement(node, query);
  if (node->type->is_volatile) return effect(query);
  const struct local *local = node->kind == NODE_VARIABLE ? local_for(node->variable, query) : NULL;
  switch (node->kind) {
  case NODE_VARIABLE: return local ? local->fact : unknown;
  case NODE_PARENTHESES:
  case NODE_CONVERSION:
  case NODE_CAST:
  case NODE_COMMA: return evaluate_kids(node, query);
  case NODE_UNARY: {
    const struct fact operand = evaluate_kids(node, query);
    return equal(node->name, "!") ? derived(operand, !operand.value) : unknown;
  }
  case NODE_BINARY: return evaluate_binary(node, query);
  case NODE_LOGICAL: return evaluate_logical(node, query);
  case NODE_CONDITIONAL: return choose(node, 0, query);
  case NODE_CALL: return evaluate_call(node, query);
  case NODE_ASSIGN: return evaluate_assignment(node, query);
  case NODE_MEMBER:
  case NODE_SUBSCRIPT:
  case NODE_DEREFERENCE:
  case NODE_REINTERPRET:
  case NODE_ADDRESS:
  case NODE_CONSTANT:
  case NODE_STRING:
  case NODE_FUNCTION:
  case NODE_THIS: evaluate_kids(node, query); return unknown;
  default: return effect(query);
  }
}

bool is_quiet(const struct node *node, const struct map *gone, const struct variable *status) {
  struct query query = {.gone = gone};
  if (status) PUSH(query.locals, (struct local){status, success, false});
  evaluate(node, &query);
  return !query.has_effect;
}

bool has_quiet_operands(const struct node *node) {
  EACH(operand, node->kids) {
    const struct node *inner = strip(*operand);
    const bool builds_nothing = node->kind == NODE_NEW && !inner->kids.count && inner->kind != NODE_VARIABLE;
    if (!builds_nothing && !is_quiet(*operand, NULL, NULL)) return false;
  }
  return true;
}
