// Statements, and the entry point for building any node.
#include <string.h>

#include "../nesting.h"
#include "cursor.h"

struct node *node_new(enum node_kind kind, CXCursor cursor) {
  static const struct type no_type = {.kind = TYPE_VOID};
  struct node *node = NEW(struct node);
  node->kind = kind;
  node->name = "";
  node->type = cursor_is_expression(cursor) ? type_of(clang_getCursorType(cursor)) : &no_type;
  node->span = span_of(cursor);
  node->anchor = anchor_of(cursor);
  return node;
}

struct node *node_with(enum node_kind kind, CXCursor cursor, cursors kids) {
  struct node *node = node_new(kind, cursor);
  EACH(each, kids)
    if (cursor_is_expression(*each) || clang_isStatement(each->kind) || clang_isDeclaration(each->kind))
      node_add(node, lower(*each));
  return node;
}

// A tuple-like class of the user's gives each binding whatever its get() likes.
static void declare_bindings(const struct variable *whole, CXCursor declaration) {
  const struct type *type = whole->is_alias ? whole->type->target : whole->type;
  const cursors children = cursor_children(declaration);
  EACH(child, children) {
    if (child->kind != CXCursor_UnexposedDecl) continue;
    struct variable *binding = variable_of(*child);
    const bool is_got =
        strstr(take_string(clang_getTypeSpelling(clang_getCursorType(*child))), "tuple_element");
    const bool may_lie_outside =
        type->record && (type->record->has_references || (is_got && type->record->family == FAMILY_USER));
    binding->part_of = may_lie_outside ? NULL : whole;
    binding->may_have_no_address = type->record && type->record->has_odd_fields;
  }
}

static struct node *declare(CXCursor declaration) {
  struct node *node = node_new(NODE_DECLARATION, declaration);
  node->variable = variable_of(declaration);
  node->variable->is_declared = true;
  const enum CXCursorKind scope = clang_getCursorLexicalParent(declaration).kind;
  node->variable->is_declared_in_class = scope != CXCursor_TranslationUnit && scope != CXCursor_Namespace;
  if (node->variable->storage == STORAGE_LOCAL) node->variable->owner = front.function;
  if (declaration.kind == CXCursor_UnexposedDecl) declare_bindings(node->variable, declaration);
  return node;
}

// The other expressions in a declaration belong to its type, and run only for an array's size.
struct node *lower_variable(CXCursor declaration) {
  struct node *node = declare(declaration);
  struct variable *variable = node->variable;
  const CXCursor initializer = clang_Cursor_getVarDeclInitializer(declaration);
  const cursors operands = variable->type->has_runtime_size ? cursor_operands(declaration) : (cursors){0};
  EACH(operand, operands)
    if (!cursor_same(*operand, initializer)) node_add(node, lower(*operand));
  node->has_initializer = !clang_Cursor_isNull(initializer);
  if (!node->has_initializer) return node;
  node_add(node, lower(initializer));
  // libclang shows a copy of an array parameter, as in auto b = a, as an array too.
  if (variable->type->kind == TYPE_ARRAY && last_kid(node)->type->kind == TYPE_POINTER)
    variable->type = type_decayed(variable->type);
  return node;
}

static struct node *lower_local_declaration(CXCursor cursor) {
  if (clang_Cursor_hasVarDeclGlobalStorage(cursor) >= 0) return lower_variable(cursor);
  if ((cursor.kind == CXCursor_TypedefDecl || cursor.kind == CXCursor_TypeAliasDecl) &&
      type_of(clang_getTypedefDeclUnderlyingType(cursor))->has_runtime_size)
    return node_with(NODE_OPERANDS, cursor, cursor_operands(cursor));
  lower_declaration(cursor);
  struct node *node = node_new(NODE_BLOCK, cursor);
  node->name = "other declaration";
  return node;
}

static struct node *lower_for(CXCursor cursor) {
  const cursors parts = cursor_children(cursor);
  bool is_complete = parts.count == 4;
  EACH(part, parts) is_complete &= !clang_isDeclaration(part->kind);
  return node_with(is_complete ? NODE_FOR : NODE_LOOP, cursor, parts);
}

static struct node *with_init_statement(enum node_kind kind, CXCursor cursor) {
  struct node *node = node_new(kind, cursor), *start = init_statement_of(cursor);
  if (start) node_add(node, start);
  return node;
}

static struct node *lower_switch(CXCursor cursor) {
  struct node *node = with_init_statement(NODE_BRANCH, cursor);
  const cursors parts = cursor_children(cursor);
  EACH(part, parts) node_add(node, lower(*part));
  node->name = "switch";
  return node;
}

// The loop's variable is initialised by code that has no text, which plan/ deals with as a whole.
static struct node *lower_range_for(CXCursor cursor) {
  struct node *node = with_init_statement(NODE_RANGE_FOR, cursor);
  const cursors parts = cursor_children(cursor);
  EACH(part, parts) {
    node_add(node, clang_isDeclaration(part->kind) ? declare(*part) : lower(*part));
    const CXCursor element = clang_Cursor_getVarDeclInitializer(*part);
    if (!clang_Cursor_isNull(element)) node->element = lower(element);
  }
  return node;
}

static struct node *lower_asm(CXCursor cursor) {
  struct node *node = node_with(NODE_ASM, cursor, cursor_operands(cursor));
  node->name = take_string(clang_Cursor_getGCCAssemblyTemplate(cursor));
  return node;
}

// A run of cases nests in clang's tree, and becomes one label here.
static struct node *lower_label(CXCursor cursor) {
  cursors parts = cursor_children(cursor);
  while (cursor.kind == CXCursor_CaseStmt && parts.count && LAST(parts).kind == CXCursor_CaseStmt)
    parts = cursor_children(LAST(parts));
  struct node *node = node_new(NODE_LABEL, cursor);
  node->name = cursor.kind == CXCursor_LabelStmt ? "label" : "case";
  node->label = cursor.kind == CXCursor_DefaultStmt ? "default" : cursor_name(cursor);
  if (parts.count) node_add(node, lower(LAST(parts)));
  return node;
}

// The parameter is copied from the exception, which is private and has no text, so the copy is left out.
static struct node *lower_catch(CXCursor cursor) {
  struct node *node = node_new(NODE_BRANCH, cursor);
  const cursors parts = cursor_children(cursor);
  node->name = "catch";
  EACH(part, parts) node_add(node, part->kind == CXCursor_VarDecl ? declare(*part) : lower(*part));
  return node;
}

static struct node *lower_statement(CXCursor cursor) {
  static const struct {
    enum CXCursorKind from;
    enum node_kind to;
    const char *name;
  } plain[] = {
      {CXCursor_CompoundStmt, NODE_BLOCK, ""},
      {CXCursor_DeclStmt, NODE_BLOCK, "declarations"},
      {CXCursor_NullStmt, NODE_BLOCK, ""},
      {CXCursor_UnexposedStmt, NODE_BLOCK, "attributed"},
      {CXCursor_IfStmt, NODE_BRANCH, "if"},
      {CXCursor_CXXTryStmt, NODE_BRANCH, "try"},
      {CXCursor_WhileStmt, NODE_LOOP, "while"},
      {CXCursor_DoStmt, NODE_LOOP, "do"},
      {CXCursor_ReturnStmt, NODE_RETURN, ""},
      {CXCursor_BreakStmt, NODE_JUMP, "break"},
      {CXCursor_ContinueStmt, NODE_JUMP, "continue"},
      {CXCursor_GotoStmt, NODE_JUMP, ""},
      {CXCursor_IndirectGotoStmt, NODE_JUMP, ""},
  };
  for (size_t i = 0; i < COUNT_OF(plain); i++) {
    if (plain[i].from != cursor.kind) continue;
    struct node *node = node_with(plain[i].to, cursor, cursor_children(cursor));
    node->name = plain[i].name;
    if (cursor.kind == CXCursor_GotoStmt) node->label = cursor_name(cursor_children(cursor).items[0]);
    return node;
  }
  switch (cursor.kind) {
  case CXCursor_CXXCatchStmt: return lower_catch(cursor);
  case CXCursor_SwitchStmt: return lower_switch(cursor);
  case CXCursor_ForStmt: return lower_for(cursor);
  case CXCursor_CXXForRangeStmt: return lower_range_for(cursor);
  case CXCursor_GCCAsmStmt: return lower_asm(cursor);
  case CXCursor_LabelStmt:
  case CXCursor_CaseStmt:
  case CXCursor_DefaultStmt: return lower_label(cursor);
  default: return lower_expression(cursor);
  }
}

static bool nests_deeper(CXCursor cursor, unsigned levels) {
  const cursors children = cursor_children(cursor);
  EACH(child, children)
    if (!levels || nests_deeper(*child, levels - 1)) return true;
  return false;
}

// Ordinary code never gets this deep, and lowering further would keep a refusal waiting.
static void check_nesting(CXCursor cursor) {
  enum { UNUSUAL_DEPTH = 50 };
  if (front.depth != UNUSUAL_DEPTH || !nests_deeper(cursor, MOST_NESTING - UNUSUAL_DEPTH)) return;
  const struct span span = span_of(cursor);
  nesting_refuse(span.source ? span_site(span) : front.request->path);
}

static struct node *lower_too_deep(CXCursor cursor) {
  struct node *node = node_new(NODE_UNKNOWN, cursor);
  node->name = format("nesting deeper than %d", MOST_FOLLOWED_NESTING);
  return node;
}

struct node *lower(CXCursor cursor) {
  check_nesting(cursor);
  if (front.depth == MOST_FOLLOWED_NESTING) return lower_too_deep(cursor);
  front.depth++;
  struct node *node = clang_isDeclaration(cursor.kind) ? lower_local_declaration(cursor)
                      : clang_isStatement(cursor.kind) ? lower_statement(cursor)
                                                       : lower_expression(cursor);
  front.depth--;
  return node;
}
