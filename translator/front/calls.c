// Calls, in all the shapes that libclang gives one kind: of functions, pointers, methods, operators,
// constructors and kernels.
#include "cursor.h"

// A template's parameter is a name with the argument beneath it, and a function there is called as (&f)(x).
static bool is_wrapper(CXCursor cursor) {
  if (cursor.kind == CXCursor_UnaryOperator)
    return clang_getCursorUnaryOperatorKind(cursor) == CXUnaryOperator_AddrOf;
  if (cursor.kind == CXCursor_DeclRefExpr) return clang_Cursor_isNull(clang_getCursorReferenced(cursor));
  return cursor.kind == CXCursor_UnexposedExpr || cursor.kind == CXCursor_ParenExpr;
}

static CXCursor without_wrappers(CXCursor cursor) {
  while (is_wrapper(cursor)) {
    const cursors operands = cursor_operands(cursor);
    if (operands.count != 1) break;
    cursor = operands.items[0];
  }
  return cursor;
}

static bool declares_function(CXCursor cursor) {
  return cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_CXXMethod ||
         cursor.kind == CXCursor_Destructor || cursor.kind == CXCursor_ConversionFunction;
}

static cursors arguments_of(CXCursor call) {
  cursors arguments = {0};
  for (int i = 0; i < clang_Cursor_getNumArguments(call); i++)
    PUSH(arguments, clang_Cursor_getArgument(call, (unsigned)i));
  return arguments;
}

// The callee, if there is one, and then a launch's configuration.
static cursors other_operands(CXCursor call, cursors arguments) {
  const cursors operands = cursor_operands(call);
  cursors others = {0};
  EACH(operand, operands) {
    bool is_argument = false;
    EACH(argument, arguments) is_argument |= cursor_same(*operand, *argument);
    if (!is_argument) PUSH(others, *operand);
  }
  return others;
}

struct parts {
  cursors arguments;
  struct node *object, *through, *configuration;
  struct function *function;
  bool is_operator;
};

static void take_method_operand(struct parts *parts, CXCursor member) {
  const cursors base = cursor_operands(member);
  struct node *object = base.count ? lower(base.items[0]) : implicit_this(member);
  if (strip(object)->kind == NODE_THIS && object->span.begin == span_of(member).begin &&
      !starts_with(cursor_spelled_start(member), "this") && object->kind != NODE_PARENTHESES)
    object = implicit_this(member);
  // The object ahead of a static method is only evaluated.
  if (parts->function->class_of)
    parts->object = object;
  else
    parts->through = object;
}

static void take_callee(struct parts *parts, CXCursor callee) {
  const CXCursor name = without_wrappers(callee), declaration = clang_getCursorReferenced(name);
  const bool is_named = name.kind == CXCursor_DeclRefExpr || name.kind == CXCursor_MemberRefExpr;
  if (!is_named || !declares_function(declaration)) {
    parts->through = lower(callee);
    return;
  }
  parts->function = function_of(declaration);
  if (name.kind == CXCursor_MemberRefExpr) {
    take_method_operand(parts, name);
  } else if (parts->function->class_of && parts->arguments.count) { // an operator
    parts->is_operator = true;
    parts->object = lower(parts->arguments.items[0]);
    parts->arguments.items++;
    parts->arguments.count--;
  }
}

static const struct type *signature_of(const struct parts *parts) {
  if (parts->function) return parts->function->type->kind == TYPE_FUNCTION ? parts->function->type : NULL;
  const struct type *type = parts->through ? strip(parts->through)->type : NULL;
  while (type && type->kind != TYPE_FUNCTION) type = type->target;
  return type;
}

// The copy that the compiler writes for a plain struct is the same as C's.
static struct node *as_plain_copy(CXCursor cursor, const struct parts *parts) {
  const struct function *function = parts->function;
  if (!function || !function->is_generated || !function->class_of || !function->class_of->is_plain_data ||
      parts->arguments.count != 1)
    return NULL;
  const bool assigns =
      equal(function->name, "operator=") && parts->object && parts->object->type->kind == TYPE_RECORD;
  if (!assigns && !function->is_constructor) return NULL;
  struct node *copy = node_with(NODE_COPY, assigns ? parts->arguments.items[0] : cursor, parts->arguments);
  if (!assigns) return copy;
  struct node *assignment = node_new(NODE_ASSIGN, cursor);
  assignment->name = "=";
  node_add(assignment, parts->object);
  node_add(assignment, copy);
  return assignment;
}

static bool may_vary(CXCursor cursor) {
  if (cursor.kind != CXCursor_DeclRefExpr && cursor.kind != CXCursor_MemberRefExpr) return false;
  const CXCursor named = clang_getCursorReferenced(cursor);
  const struct type *type = type_of(clang_getCursorType(named));
  return family_of(named) == FAMILY_USER && named.kind != CXCursor_EnumConstantDecl &&
         (!type->is_const || holds_pointers(type));
}

// A default argument is translated where it is written. Here it matters only whether it is a constant.
static struct node *lower_argument(CXCursor call, CXCursor argument, size_t index) {
  struct node *node = lower(argument);
  if (node->kind != NODE_DEFAULT_ARGUMENT) return node;
  const CXCursor parameter = clang_Cursor_getArgument(clang_getCursorReferenced(call), (unsigned)index);
  if (!cursor_contains(parameter, may_vary)) node->kind = NODE_CONSTANT;
  return node;
}

static bool is_implicit(CXCursor call, const struct parts *parts) {
  if (!parts->object) return false;
  if (parts->is_operator) return equal(parts->function->name, "operator->");
  const cursors operands = cursor_operands(call);
  return clang_getCursorReferenced(call).kind == CXCursor_ConversionFunction &&
         clang_equalRanges(clang_getCursorExtent(call), clang_getCursorExtent(operands.items[0]));
}

static struct node *adopt(struct node *call, struct node *part) {
  if (part) node_add(call, part);
  return part;
}

struct node *lower_call(CXCursor cursor) {
  struct parts parts = {.arguments = arguments_of(cursor)};
  const cursors others = other_operands(cursor, parts.arguments);
  const CXCursor referenced = clang_getCursorReferenced(cursor);
  const bool constructs = referenced.kind == CXCursor_Constructor;
  if (constructs)
    parts.function = function_of(referenced);
  else if (others.count)
    take_callee(&parts, others.items[0]);
  else // a copy that is elided
    return node_with(parts.arguments.count == 1 ? NODE_COPY : NODE_LIST, cursor, parts.arguments);
  if (others.count == 2 && starts_with(cursor_name(others.items[1]), "__cudaPushCallConfiguration"))
    parts.configuration = node_with(NODE_OPERANDS, others.items[1], arguments_of(others.items[1]));

  struct node *node = as_plain_copy(cursor, &parts);
  if (node) return node;
  node = node_new(NODE_CALL, cursor);
  EACH(argument, parts.arguments) node_add(node, lower_argument(cursor, *argument, node->kids.count));
  node->argument_count = node->kids.count;
  node->function = parts.function;
  node->signature = signature_of(&parts);
  node->is_dynamic = parts.function && parts.function->is_virtual && clang_Cursor_isDynamicCall(cursor);
  node->is_arrow = parts.object && parts.object->type->kind == TYPE_POINTER;
  node->is_implicit = is_implicit(cursor, &parts);
  if (node->is_implicit) node->span = parts.object->span;
  node->object = adopt(node, parts.object);
  node->through = adopt(node, parts.through);
  node->configuration = adopt(node, parts.configuration);
  if (node->type->kind == TYPE_ARRAY && !constructs && !names_memory(node))
    node->type = type_decayed(node->type);
  return node;
}
