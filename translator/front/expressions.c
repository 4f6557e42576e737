// Expressions. The table at the end is closed: a kind that is not in it becomes NODE_UNKNOWN.
#include "cursor.h"

static struct node *unknown(CXCursor cursor) {
  struct node *node = node_new(NODE_UNKNOWN, cursor);
  node->name = format("expression of the kind %s", take_string(clang_getCursorKindSpelling(cursor.kind)));
  return node;
}

static bool evaluate(struct node *node, CXCursor cursor) {
  CXEvalResult result = node->type->kind == TYPE_INTEGER ? clang_Cursor_Evaluate(cursor) : NULL;
  if (!result) return false;
  node->has_value = clang_EvalResult_getKind(result) == CXEval_Int;
  if (node->has_value) node->value = clang_EvalResult_getAsLongLong(result);
  clang_EvalResult_dispose(result);
  return node->has_value;
}

static struct node *lower_constant(CXCursor cursor) {
  struct node *node = node_new(NODE_CONSTANT, cursor);
  node->is_constant = true;
  evaluate(node, cursor);
  return node;
}

static struct node *fold(struct node *node, CXCursor cursor) {
  node->is_constant = node->kids.count > 0;
  EACH(operand, node->kids) node->is_constant &= (*operand)->is_constant;
  if (node->is_constant) evaluate(node, cursor);
  return node;
}

// libclang shows the type of an array parameter, and of what is computed from one, as the array.
// Its use gives it away: no array is loaded, assigned or the result of arithmetic.
static void mend_array_type(struct node *node) {
  for (; node->type->kind == TYPE_ARRAY; node = kid(node, 0)) {
    node->type = type_decayed(node->type);
    if (node->kind != NODE_PARENTHESES) break;
  }
}

static struct node *like_last_kid(struct node *node) {
  if (node->kids.count && last_kid(node)->type->kind == TYPE_POINTER) mend_array_type(node);
  return node;
}

static struct node *lower_string(CXCursor cursor) {
  struct node *node = node_new(NODE_STRING, cursor);
  if (cursor.kind == CXCursor_StringLiteral) node->name = cursor_name(cursor);
  return node;
}

static struct node *name_variable(CXCursor cursor, CXCursor declaration) {
  struct node *node = node_new(NODE_VARIABLE, cursor);
  node->variable = variable_of(declaration);
  if (node->variable->type->kind == TYPE_POINTER) mend_array_type(node);
  if (node->type->is_const && !node->variable->is_alias) node->is_constant = evaluate(node, cursor);
  return node;
}

static struct node *name_function(CXCursor cursor, CXCursor declaration) {
  struct node *node = node_new(NODE_FUNCTION, cursor);
  node->function = function_of(declaration);
  return node;
}

static struct node *lower_name(CXCursor cursor) {
  const CXCursor declaration = clang_getCursorReferenced(cursor);
  switch (declaration.kind) {
  case CXCursor_VarDecl:
  case CXCursor_ParmDecl:
  case CXCursor_UnexposedDecl: return name_variable(cursor, declaration);
  case CXCursor_FunctionDecl:
  case CXCursor_CXXMethod:
  case CXCursor_ConversionFunction: return name_function(cursor, declaration);
  default: break;
  }
  // A template's parameter has its argument beneath it, which may be a function's address.
  const bool is_address = type_of(clang_getCursorType(cursor))->kind == TYPE_POINTER;
  return is_address ? node_with(NODE_CHOICE, cursor, cursor_operands(cursor)) : lower_constant(cursor);
}

struct node *implicit_this(CXCursor member) {
  struct node *node = node_new(NODE_THIS, member);
  const CXCursor owner = clang_getCursorSemanticParent(clang_getCursorReferenced(member));
  node->type = type_pointer_to(type_of(clang_getCursorType(owner)));
  node->span = (struct span){0};
  return node;
}

static long long offset_in(const struct type *base, CXCursor field) {
  const struct type *owner = type_of(clang_getCursorType(clang_getCursorSemanticParent(field)));
  const long long bits = clang_Cursor_getOffsetOfField(field);
  return bits >= 0 && owner->record == (base->kind == TYPE_POINTER ? base->target : base)->record ? bits / 8
                                                                                                  : -1;
}

static struct node *lower_member(CXCursor cursor) {
  const CXCursor member = clang_getCursorReferenced(cursor);
  const cursors operands = cursor_operands(cursor);
  if (member.kind == CXCursor_VarDecl || member.kind == CXCursor_EnumConstantDecl) {
    struct node *node = node_with(NODE_COMMA, cursor, operands); // base.static_member
    node_add(node, lower_name(cursor));
    last_kid(node)->span = (struct span){0};
    return node;
  }
  if (member.kind != CXCursor_FieldDecl) return node_with(NODE_OPERANDS, cursor, operands);

  struct node *node = node_new(NODE_MEMBER, cursor),
              *base = operands.count ? lower(operands.items[0]) : implicit_this(cursor);
  // The way into an anonymous struct or union has no text of its own, nor has an implicit `this`.
  while (strip(base)->kind == NODE_MEMBER && !*strip(base)->name) base = kid(strip(base), 0);
  if (strip(base)->kind == NODE_THIS && !starts_with(cursor_spelled_start(cursor), "this") &&
      base->kind != NODE_PARENTHESES)
    base = implicit_this(cursor);
  node_add(node, base);
  const char *name = cursor_name(member);
  node->name = starts_with(name, "(") || ends_with(name, ")") ? "" : name;
  node->is_arrow = base->type->kind == TYPE_POINTER;
  node->is_alias = type_of(clang_getCursorType(member))->kind == TYPE_REFERENCE;
  node->has_no_address = field_has_no_address(member);
  node->offset = offset_in(base->type, member);
  node->field = field_of(member);
  return node;
}

static struct node *lower_subscript(CXCursor cursor) {
  const cursors operands = cursor_operands(cursor);
  if (operands.count != 2) return unknown(cursor);
  struct node *node = node_new(NODE_SUBSCRIPT, cursor), *left = lower(operands.items[0]),
              *right = lower(operands.items[1]);
  const bool is_reversed = left->type->kind == TYPE_INTEGER; // 2[p]
  node_add(node, is_reversed ? right : left);
  node_add(node, is_reversed ? left : right);
  node->has_no_address = kid(node, 0)->type->kind == TYPE_VECTOR;
  return node;
}

static struct node *lower_unary(CXCursor cursor) {
  const enum CXUnaryOperatorKind operation = clang_getCursorUnaryOperatorKind(cursor);
  struct node *node = node_with(NODE_UNARY, cursor, cursor_operands(cursor));
  if (node->kids.count != 1) return unknown(cursor);
  node->name = take_string(clang_getUnaryOperatorKindSpelling(operation));
  switch (operation) {
  case CXUnaryOperator_PostInc:
  case CXUnaryOperator_PostDec:
  case CXUnaryOperator_PreInc:
  case CXUnaryOperator_PreDec:
    node->kind = NODE_STEP;
    mend_array_type(kid(node, 0));
    return like_last_kid(node);
  case CXUnaryOperator_AddrOf: node->kind = NODE_ADDRESS; return node;
  case CXUnaryOperator_Deref: node->kind = NODE_DEREFERENCE; return node;
  case CXUnaryOperator_Real:
  case CXUnaryOperator_Imag:
    node->kind = NODE_MEMBER;
    node->offset = -1;
    node->has_no_address = true;
    return node;
  case CXUnaryOperator_Extension: node->kind = NODE_PARENTHESES; return like_last_kid(node);
  case CXUnaryOperator_Coawait: return unknown(cursor);
  default: return like_last_kid(fold(node, cursor));
  }
}

static struct node *lower_binary(CXCursor cursor) {
  const enum CXBinaryOperatorKind operation = clang_getCursorBinaryOperatorKind(cursor);
  struct node *node = node_with(NODE_BINARY, cursor, cursor_operands(cursor));
  node->name = take_string(clang_getBinaryOperatorKindSpelling(operation));
  if (node->kids.count != 2) { // a comparison that C++20 rewrote
    node->kind = NODE_OPERANDS;
  } else if (operation == CXBinaryOperator_PtrMemD || operation == CXBinaryOperator_PtrMemI) {
    node->kind = NODE_MEMBER_POINTER;
    node->is_arrow = operation == CXBinaryOperator_PtrMemI;
    const struct type *member = kid(node, 1)->type->target;
    if (member && member->kind == TYPE_FUNCTION) node->type = member; // clang has a placeholder
  } else if (operation == CXBinaryOperator_Comma) {
    node->kind = NODE_COMMA;
    like_last_kid(node);
  } else if (operation >= CXBinaryOperator_Assign && operation <= CXBinaryOperator_OrAssign) {
    node->kind = NODE_ASSIGN;
    mend_array_type(kid(node, 0));
    mend_array_type(node);
  } else {
    if (operation == CXBinaryOperator_LAnd || operation == CXBinaryOperator_LOr) node->kind = NODE_LOGICAL;
    mend_array_type(fold(node, cursor));
  }
  return node;
}

static struct node *lower_parentheses(CXCursor cursor) {
  struct node *node = node_with(NODE_PARENTHESES, cursor, cursor_operands(cursor));
  return node->kids.count == 1 ? like_last_kid(fold(node, cursor)) : unknown(cursor);
}

static struct node *lower_conditional(CXCursor cursor) {
  return like_last_kid(fold(node_with(NODE_CONDITIONAL, cursor, cursor_operands(cursor)), cursor));
}

static struct node *all_but_first(enum node_kind kind, CXCursor cursor) {
  cursors operands = cursor_operands(cursor);
  operands.items++;
  operands.count--;
  return like_last_kid(node_with(kind, cursor, operands));
}

static struct node *lower_choice(CXCursor cursor) { return all_but_first(NODE_CHOICE, cursor); }

static bool gives_place(const struct node *node, bool is_class) {
  switch (node->kind) {
  case NODE_CONVERSION: return is_class && gives_place(kid(node, 0), is_class);
  case NODE_PARENTHESES:
  case NODE_CHOICE:
  case NODE_COMMA: return gives_place(last_kid(node), is_class);
  case NODE_CONDITIONAL: return gives_place(kid(node, 1), is_class) || gives_place(last_kid(node), is_class);
  default: return names_memory(node);
  }
}

// libclang hides whether a cast is to a reference. One to a value has a load or a copy beneath it.
static bool casts_to_reference(const struct node *cast) {
  return front.request->language != LANGUAGE_C && cast->type->kind != TYPE_VOID &&
         gives_place(last_kid(cast), cast->type->kind == TYPE_RECORD);
}

static struct node *lower_cast(CXCursor cursor) {
  const cursors operands = cursor_children(cursor);
  struct node *node = node_new(NODE_CAST, cursor);
  EACH(operand, operands)
    if (cursor_is_expression(*operand) && (operand == &LAST(operands) || node->type->has_runtime_size))
      node_add(node, lower(*operand));
  if (!node->kids.count) return lower_constant(cursor);
  node->is_dynamic = cursor.kind == CXCursor_CXXDynamicCastExpr;
  if (casts_to_reference(node)) node->kind = NODE_REINTERPRET;
  return node->kind == NODE_CAST ? like_last_kid(fold(node, cursor)) : node;
}

static struct node *lower_sizeof(CXCursor cursor) {
  struct node *node = lower_constant(cursor);
  const bool is_at_run_time = node->type->kind == TYPE_INTEGER && !node->has_value;
  return is_at_run_time ? node_with(NODE_OPERANDS, cursor, cursor_operands(cursor)) : node;
}

static struct node *lower_compound_literal(CXCursor cursor) {
  struct node *node = node_new(NODE_COMPOUND_LITERAL, cursor);
  const cursors operands = cursor_operands(cursor);
  if (operands.count) node_add(node, lower(LAST(operands)));
  return node;
}

static bool lies_within(CXCursor inner, CXCursor outer) {
  unsigned at = 0, begin = 0, end = 0;
  clang_getFileLocation(clang_getCursorLocation(inner), NULL, NULL, NULL, &at);
  clang_getFileLocation(clang_getRangeStart(clang_getCursorExtent(outer)), NULL, NULL, NULL, &begin);
  clang_getFileLocation(clang_getRangeEnd(clang_getCursorExtent(outer)), NULL, NULL, NULL, &end);
  return begin <= at && at < end;
}

// The initialiser of x in [x = ...], or a null cursor for any other kind of child.
static CXCursor capture_initializer(CXCursor child) {
  const CXCursor variable = clang_getCursorReferenced(child);
  const bool is_declared_here =
      child.kind == CXCursor_VariableRef &&
      clang_equalLocations(clang_getCursorLocation(child), clang_getCursorLocation(variable));
  return is_declared_here ? clang_Cursor_getVarDeclInitializer(variable) : clang_getNullCursor();
}

static bool is_simple_capture(const struct node *node) {
  node = strip(node);
  return node->kind == NODE_VARIABLE ||
         (node->kind == NODE_DEREFERENCE && strip(kid(node, 0))->kind == NODE_THIS);
}

// Of a capture, libclang shows only the operands of the load or the constructor. So one by reference
// shows nothing, and one with an initialiser is taken from its variable.
static struct node *lower_lambda(CXCursor cursor) {
  struct node *node = node_new(NODE_LAMBDA, cursor);
  const cursors children = cursor_children(cursor);
  cursors initializers = {0};
  EACH(child, children) {
    if (child->kind == CXCursor_ParmDecl) break; // what follows is the signature
    const CXCursor initializer = capture_initializer(*child);
    if (!clang_Cursor_isNull(initializer)) PUSH(initializers, initializer);
    if (!clang_Cursor_isNull(initializer)) node_add(node, lower(initializer));
    bool is_shown = !cursor_is_expression(*child);
    EACH(each, initializers) is_shown |= lies_within(*child, *each);
    struct node *capture = is_shown ? NULL : lower(*child);
    if (!capture || !is_simple_capture(capture)) continue;
    capture->is_capture = true;
    node_add(node, capture);
  }
  node->function = lower_lambda_body(cursor);
  return node;
}

// libclang marks neither the placement arguments nor an array's size. They come in this order.
static struct node *lower_new(CXCursor cursor) {
  struct node *node = node_with(NODE_NEW, cursor, cursor_operands(cursor));
  const struct type *first = node->kids.count ? kid(node, 0)->type : node->type;
  const struct record *record = element_type(node->type->target)->record;
  node->is_placed = node->kids.count && first->kind == TYPE_POINTER && first->target->kind == TYPE_VOID;
  node->has_own_allocator = (record && record->own_new) || (front.declares_placement_new && node->kids.count);
  node->has_own_allocator |= first->record && equal(first->record->name, "adsm_placement");
  EACH(operand, node->kids)
    node->is_array |= (*operand)->type->kind == TYPE_ARRAY || (*operand)->type->is_unsigned;
  return node;
}

static struct node *lower_delete(CXCursor cursor) {
  struct node *node = node_with(NODE_OPERANDS, cursor, cursor_children(cursor));
  node->name = "delete";
  return node;
}

static struct node *lower_typeid(CXCursor cursor) {
  struct node *node = node_with(NODE_OPERANDS, cursor, cursor_operands(cursor));
  const bool may_read =
      node->kids.count && kid(node, 0)->type->record && kid(node, 0)->type->record->has_methods;
  return may_read ? node : lower_constant(cursor);
}

static struct node *lower_conversion(CXCursor cursor, CXCursor operand) {
  struct node *node = node_new(NODE_CONVERSION, cursor);
  node_add(node, lower(operand));
  if (strip(node)->is_implicit) node->span = strip(node)->span;
  const bool is_load = clang_equalTypes(clang_getCursorType(cursor), clang_getCursorType(operand)) &&
                       kid(node, 0)->kind != NODE_LIST && kid(node, 0)->kind != NODE_STRING &&
                       kid(node, 0)->kind != NODE_CONVERSION;
  if (is_load) mend_array_type(kid(node, 0));
  return like_last_kid(fold(node, cursor));
}

static bool same_extent(CXCursor a, CXCursor b) {
  return clang_equalRanges(clang_getCursorExtent(a), clang_getCursorExtent(b));
}

// libclang has one kind for all that it does not name. Their shape and first token tell them apart.
static struct node *lower_unexposed(CXCursor cursor) {
  const cursors operands = cursor_operands(cursor);
  if (operands.count == 1 && same_extent(cursor, operands.items[0]))
    return lower_conversion(cursor, operands.items[0]);
  if (!operands.count) {
    const struct span span = span_of(cursor);
    if (span.source && !type_of(clang_getCursorType(cursor))->record) return lower_constant(cursor);
    return cursor_has(cursor, CXCursor_MemberRef) ? lower_constant(cursor)
                                                  : node_new(NODE_DEFAULT_ARGUMENT, cursor);
  }
  const char *start = cursor_spelled_start(cursor);
  if (is_among(start, "__atomic_* __c11_atomic_* __scoped_atomic_*")) {
    struct node *atomic = node_with(NODE_ATOMIC, cursor, operands);
    atomic->name = start;
    return atomic;
  }
  if (starts_with(start, "__builtin_choose_expr")) return lower_choice(cursor);
  if (operands.count == 4 && same_extent(operands.items[0], operands.items[1])) { // a ?: b
    struct node *node = node_new(NODE_LOGICAL, cursor);
    node_add(node, lower(operands.items[0]));
    node_add(node, lower(operands.items[3]));
    if (front.request->language != LANGUAGE_C && gives_place(last_kid(node), node->type->record != NULL))
      node->name = "?:";
    return like_last_kid(node);
  }
  if (operands.count == 2 &&
      type_of(clang_getCursorType(cursor))->kind == TYPE_ARRAY) { // auto [a, b] = array
    struct node *node = node_new(NODE_LIST, cursor);
    node->name = "array copy";
    node_add(node, lower(operands.items[0]));
    return node;
  }
  const bool is_designator =
      type_of(clang_getCursorType(cursor))->kind == TYPE_VOID && !starts_with(start, "__builtin");
  if (is_designator) return node_with(NODE_LIST, cursor, operands);
  const bool only_reads = operands.count == 1 || starts_with(start, "__builtin_");
  return only_reads && !starts_with(start, "co_") ? node_with(NODE_OPERANDS, cursor, operands)
                                                  : unknown(cursor);
}

static const struct row {
  enum CXCursorKind from;
  enum node_kind to; // with every child as a kid, unless there is a function
  struct node *(*lower)(CXCursor cursor);
} rows[] = {
    {CXCursor_UnexposedExpr, .lower = lower_unexposed},
    {CXCursor_DeclRefExpr, .lower = lower_name},
    {CXCursor_MemberRefExpr, .lower = lower_member},
    {CXCursor_CallExpr, .lower = lower_call},
    {CXCursor_ArraySubscriptExpr, .lower = lower_subscript},
    {CXCursor_UnaryOperator, .lower = lower_unary},
    {CXCursor_BinaryOperator, .lower = lower_binary},
    {CXCursor_CompoundAssignOperator, .lower = lower_binary},
    {CXCursor_ParenExpr, .lower = lower_parentheses},
    {CXCursor_ConditionalOperator, .lower = lower_conditional},
    {CXCursor_GenericSelectionExpr, .lower = lower_choice},
    {CXCursor_CStyleCastExpr, .lower = lower_cast},
    {CXCursor_CXXStaticCastExpr, .lower = lower_cast},
    {CXCursor_CXXDynamicCastExpr, .lower = lower_cast},
    {CXCursor_CXXReinterpretCastExpr, .lower = lower_cast},
    {CXCursor_CXXConstCastExpr, .lower = lower_cast},
    {CXCursor_CXXFunctionalCastExpr, .lower = lower_cast},
    {CXCursor_UnaryExpr, .lower = lower_sizeof},
    {CXCursor_CompoundLiteralExpr, .lower = lower_compound_literal},
    {CXCursor_LambdaExpr, .lower = lower_lambda},
    {CXCursor_CXXNewExpr, .lower = lower_new},
    {CXCursor_CXXTypeidExpr, .lower = lower_typeid},
    {CXCursor_StringLiteral, .lower = lower_string},
    {CXCursor_IntegerLiteral, .lower = lower_constant},
    {CXCursor_FloatingLiteral, .lower = lower_constant},
    {CXCursor_ImaginaryLiteral, .lower = lower_constant},
    {CXCursor_CharacterLiteral, .lower = lower_constant},
    {CXCursor_CXXBoolLiteralExpr, .lower = lower_constant},
    {CXCursor_CXXNullPtrLiteralExpr, .lower = lower_constant},
    {CXCursor_GNUNullExpr, .lower = lower_constant},
    {CXCursor_AddrLabelExpr, .lower = lower_constant},
    {CXCursor_SizeOfPackExpr, .lower = lower_constant},
    {CXCursor_ConceptSpecializationExpr, .lower = lower_constant},
    {CXCursor_RequiresExpr, .lower = lower_constant},
    {CXCursor_CXXThisExpr, .to = NODE_THIS},
    {CXCursor_InitListExpr, .to = NODE_LIST},
    {CXCursor_CXXParenListInitExpr, .to = NODE_LIST},
    {CXCursor_CXXThrowExpr, .to = NODE_THROW},
    {CXCursor_StmtExpr, .to = NODE_OPERANDS},
    {CXCursor_CXXDeleteExpr, .lower = lower_delete},
    {CXCursor_BuiltinBitCastExpr, .to = NODE_OPERANDS},
};

struct node *lower_expression(CXCursor cursor) {
  for (const struct row *row = rows; row < rows + COUNT_OF(rows); row++)
    if (row->from == cursor.kind)
      return row->lower ? row->lower(cursor) : node_with(row->to, cursor, cursor_children(cursor));
  return unknown(cursor);
}
