// Rewrites the allocation and the free that stay.
#include <string.h>

#include "quiet.h"
#include "rewrite.h"

static bool gives_pointer(const struct node *allocation) { return allocation->type->kind == TYPE_POINTER; }

static const char *factor(const struct rewriting *rewriting, struct stretch stretch) {
  const bool is_one = past_brackets(stretch.file, stretch.first + equal(token_text(stretch, stretch.first),
                                                                        "sizeof")) >= stretch.end;
  const bool may_be_macro = source_use_at(stretch.file->source, stretch_begin(stretch)) &&
                            !source_use_at(stretch.file->source, stretch_begin(stretch))->is_plain;
  return format(is_one && !may_be_macro ? "%s" : "(%s)", patched_text(rewriting->made, stretch));
}

// Of `new T[n]`, which may be followed by empty brackets.
static const char *array_size_text(const struct rewriting *rewriting, const struct node *node) {
  struct stretch type = stretch_of(node->span);
  if (!type.file || !equal(token_text(type, type.first), "new") || node->type->target->kind == TYPE_ARRAY)
    return NULL;
  const size_t end = type.end;
  for (type.end = ++type.first; type.end < end && !equal(token_text(type, type.end), "[");) type.end++;
  const size_t past = past_brackets(type.file, type.end);
  if (type.end == end || (past != end && past + 2 != end) || stretch_has_word(type, "(")) return NULL;
  return format("%s * sizeof(%s)", factor(rewriting, (struct stretch){type.file, type.end + 1, past - 1}),
                patched_text(rewriting->made, type));
}

static const char *size_text(const struct rewriting *rewriting, const struct node *node) {
  if (node->kind == NODE_NEW) return array_size_text(rewriting, node);
  const struct written_call call = written_call(node);
  if (call.arguments.count == 1) return patched_text(rewriting->made, call.arguments.items[0]);
  if (call.arguments.count != 2) return NULL;
  // calloc multiplies in size_t.
  const bool is_wide = strip(kid(node, 0))->type->size >= (long long)sizeof(size_t) ||
                       strip(kid(node, 1))->type->size >= (long long)sizeof(size_t);
  return format("%s%s * %s", is_wide ? "" : "(size_t)", factor(rewriting, call.arguments.items[0]),
                factor(rewriting, call.arguments.items[1]));
}

static bool needs_only(const struct node *check, const struct node *call) {
  for (const struct node *node = check; node;
       node = node == call ? node_after(node, check) : node_next(node, check)) {
    const bool is_local = node->kind == NODE_VARIABLE && node->variable->storage < STORAGE_STATIC;
    if (node->kind == NODE_JUMP || node->kind == NODE_RETURN ||
        (is_local && local_named(node->variable->name, check) == node->variable))
      return false;
  }
  return true;
}

// The device's allocation may have had a check of the form NAME(call), which the new one inherits.
static const char *checked_like(const struct change *change, const char *call) {
  struct map alone = {0};
  *map_slot(&alone, (const void *)&change->model, sizeof(const struct node *)) = &alone;
  const struct node *check = quiet_statement_around(change->model, &alone);
  const struct stretch outer = check ? written_statement(check) : (struct stretch){0},
                       inner = written_call(change->model).whole;
  const bool wraps = outer.file && outer.file == inner.file && inner.first == outer.first + 2 &&
                     inner.end + 2 == outer.end && !equal(token_text(outer, outer.first), "if");
  if (!wraps || function_around(check) != function_around(change->node) || !needs_only(check, change->model))
    return call;
  return format("%s(%s)", token_text(outer, outer.first), call);
}

static const char *allocation_text(const struct node *node, const char *target, const char *size) {
  return format("adsmMalloc(%s&%s, %s)", language_of(function_around(node)) == LANGUAGE_C ? "(void **)" : "",
                target, size);
}

// The value that is assigned, if it has its own text.
static struct stretch value_stretch(const struct node *taker) {
  const struct stretch value = stretch_of(last_kid(taker)->span);
  const bool follows_sign =
      value.file && equal(token_text(value, value.first - 1), "=") &&
      (taker->kind == NODE_DECLARATION ? taker->anchor.name : kid(taker, 0)->span.begin) <
          last_kid(taker)->span.begin;
  return follows_sign ? value : (struct stretch){0};
}

static bool is_plain_allocation(const struct node *declaration) {
  const struct node *value = declaration->kids.count ? strip_casts(last_kid(declaration)) : NULL;
  const bool allocates =
      value && (value->kind == NODE_NEW || (value->kind == NODE_CALL && value->function &&
                                            is_among(value->function->name, "malloc calloc")));
  return has_quiet_operands(allocates ? value : declaration);
}

// The type that a cast or a new-expression spells, with its star.
static const char *spelled_type(const struct rewriting *rewriting, struct stretch value) {
  const char *first = token_text(value, value.first);
  const char *closer = equal(first, "new")         ? "["
                       : equal(first, "(")         ? ")"
                       : ends_with(first, "_cast") ? ">"
                                                   : NULL;
  if (!closer) return NULL;
  struct stretch type = {value.file, value.first + 1 + (*closer == '>'), value.first + 1};
  while (type.end < value.end && !equal(token_text(type, type.end), closer)) type.end++;
  const char *text = type.first < type.end ? patched_text(rewriting->made, type) : "";
  if (strpbrk(text, "<(")) return NULL;
  return *closer == '[' ? format("%s *", text) : ends_with(text, "*") ? text : NULL;
}

bool drop_initializer(struct rewriting *rewriting, const struct node *declaration) {
  const struct variable *variable = declaration->variable;
  const struct stretch whole = written_declaration(declaration->anchor).whole,
                       name = name_token(declaration->anchor), value = value_stretch(declaration);
  if (!whole.file || !value.file || name.end + 1 != value.first || variable->storage != STORAGE_LOCAL ||
      variable->type->is_const)
    return false;
  if (!stretch_has_word(whole, "auto"))
    return reword(rewriting, (struct stretch){value.file, name.first, value.end}, variable->name);
  const char *type = equal(token_text(whole, whole.first), "auto") && declaration->parent->kids.count == 1
                         ? spelled_type(rewriting, value)
                         : NULL;
  return type && reword(rewriting, (struct stretch){value.file, whole.first, value.end},
                        format("%s%s", type, variable->name));
}

// The allocation moves behind the statement, past any later declarators.
static bool share_in_declaration(struct rewriting *rewriting, const struct change *change,
                                 const struct node *declaration, const char *size) {
  const struct node *statement = declaration->parent;
  const char *name = declaration->variable->name;
  if (!is_in_braces(statement) || !drop_initializer(rewriting, declaration)) return false;
  const struct stretch whole = written_declaration(declaration->anchor).whole;
  if (stretch_has_word((struct stretch){whole.file, value_stretch(declaration).end, whole.end}, name))
    return false;
  for (size_t i = declaration->place + 1; i < statement->kids.count; i++)
    if (kid(statement, i)->kind != NODE_DECLARATION || !is_plain_allocation(kid(statement, i))) return false;
  const char *call = checked_like(change, allocation_text(declaration, name, size));
  return replace(rewriting, (struct stretch){whole.file, whole.end, whole.end},
                 format("%s%s;", statement_break(whole), call));
}

static bool share_in_assignment(struct rewriting *rewriting, const struct change *change,
                                const struct node *assignment, const char *size) {
  const struct stretch value = value_stretch(assignment), target = stretch_of(kid(assignment, 0)->span);
  if (!value.file || target.file != value.file || target.end + 1 != value.first ||
      !is_quiet(kid(assignment, 0), NULL, NULL))
    return false;
  const char *name = patched_text(rewriting->made, target), *call = allocation_text(assignment, name, size);
  const char *text =
      !is_whole_statement(assignment)
          ? format(assignment->parent->kind == NODE_PARENTHESES ? "%s, %s" : "(%s, %s)", call, name)
      : is_in_braces(assignment) ? checked_like(change, call)
                                 : call;
  for (const char *at = NULL; (at = strstr(text, "&*"));)
    text = format("%.*s%s", (int)(at - text), text, at + 2);
  return reword(rewriting, (struct stretch){value.file, target.first, value.end}, text);
}

bool share_allocation(struct rewriting *rewriting, const struct change *change) {
  const struct node *node = change->node;

  if (gives_pointer(node)) {
    const struct node *taker = taker_of(node);
    const char *size = size_text(rewriting, node);
    if (!taker || !size) return false;
    return (taker->kind == NODE_ASSIGN ? share_in_assignment : share_in_declaration)(rewriting, change, taker,
                                                                                     size);
  }
  const struct written_call call = written_call(node);
  if (call.arguments.count > 2)
    replace(rewriting, (struct stretch){call.whole.file, call.arguments.items[1].end, call.whole.end}, ")");
  return replace(rewriting, call.callee, "adsmMalloc");
}

static const char *target_of(const struct rewriting *rewriting, const struct node *call) {
  const struct node *address = strip_casts(kid(call, 0));
  const char *path = path_text(address->kind == NODE_ADDRESS ? kid(address, 0) : address);
  if (path) return address->kind == NODE_ADDRESS ? path : format("*%s", path);
  struct stretch text =
      written_call(call).arguments.count ? written_call(call).arguments.items[0] : (struct stretch){0};
  if (equal(token_text(text, text.first), "(")) text.first = past_brackets(text.file, text.first);
  if (address->kind != NODE_ADDRESS || text.first >= text.end || !equal(token_text(text, text.first), "&"))
    return NULL;
  text.first++;
  return patched_text(rewriting->made, text);
}

bool alias_allocation(struct rewriting *rewriting, const struct change *change) {
  const struct node *node = change->node;
  if (!has_quiet_operands(node)) return false;
  if (gives_pointer(node))
    return taker_of(node) && replace(rewriting, value_stretch(taker_of(node)), change->text);
  const char *target = target_of(rewriting, node);
  const struct stretch call = written_call(node).whole;
  if (!target || !call.file) return false;
  struct map alone = {0};
  *map_slot(&alone, (const void *)&node, sizeof(const struct node *)) = &alone;
  const struct node *statement = node;
  while (statement->parent && !written_statement(statement).file) statement = statement->parent;
  const bool always_runs = statement->span.begin == node->span.begin || statement->kind == NODE_CALL;
  if (always_runs && written_statement(statement).file && is_quiet(statement, &alone, NULL))
    return replace(rewriting, written_statement(statement), format("%s = %s;", target, change->text));
  return replace(rewriting, call, format("(%s = %s, cudaSuccess)", target, change->text));
}

bool share_free(struct rewriting *rewriting, const struct change *change) {
  const struct node *node = change->node;
  if (node->kind == NODE_CALL) return replace(rewriting, written_call(node).callee, "adsmFree");
  struct stretch whole = stretch_of(node->span), operand = stretch_of(last_kid(node)->span);
  if (!equal(token_text(whole, whole.first), "delete") || operand.first <= whole.first) return false;
  if (last_kid(node)->kind == NODE_PARENTHESES || (equal(token_text(operand, operand.first), "(") &&
                                                   past_brackets(operand.file, operand.first) == operand.end))
    return reword(rewriting, whole, format("adsmFree%s", patched_text(rewriting->made, operand)));
  return reword(rewriting, whole, format("adsmFree(%s)", patched_text(rewriting->made, operand)));
}
