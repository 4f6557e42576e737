// Variables and functions, and the search for everything that has a body.
#include <string.h>

#include "cursor.h"

static enum storage storage_of(CXCursor declaration) {
  if (declaration.kind == CXCursor_ParmDecl) return STORAGE_PARAMETER;
  if (clang_Cursor_hasVarDeclGlobalStorage(declaration) != 1) return STORAGE_LOCAL;
  const bool is_visible = clang_getCursorLinkage(declaration) == CXLinkage_External;
  const enum CXCursorKind scope = clang_getCursorSemanticParent(declaration).kind;
  const bool is_inline_static = scope != CXCursor_TranslationUnit &&
                                clang_Cursor_isFunctionInlined(clang_getCursorSemanticParent(declaration));
  return is_visible || is_inline_static ? STORAGE_EXTERNAL : STORAGE_STATIC;
}

static CXCursor definition_of(CXCursor declaration) {
  const CXCursor definition = clang_getCursorDefinition(declaration);
  return clang_Cursor_isNull(definition) ? declaration : definition;
}

// libclang lists no instantiation of a variable template, or of a class template's static member.
static bool is_unlisted(CXCursor variable) {
  return variable.kind == CXCursor_UnexposedDecl ||
         !clang_Cursor_isNull(clang_getSpecializedCursorTemplate(variable));
}

static bool is_pack(CXCursor declaration) {
  if (front.request->language == LANGUAGE_C) return false;
  size_t name = 0;
  const struct source *source = spelled_token(declaration, &name);
  return source && equal(source_token_text(source, name - 1), "...");
}

struct variable *variable_of(CXCursor declaration) {
  void **slot = cursor_slot(&front.variables, declaration);
  if (*slot) return *slot;
  struct variable *variable = *slot = NEW(struct variable);
  variable->name = cursor_name(declaration);
  variable->storage = storage_of(declaration);
  variable->anchor = anchor_of(declaration);
  if (front.wants_anchors && variable->storage >= STORAGE_STATIC)
    variable->identity = take_string(clang_getCursorUSR(declaration));
  variable->is_pack = is_pack(declaration);
  variable->is_deduced = clang_getCursorType(declaration).kind == CXType_Auto;
  variable->type = type_of(clang_getCursorType(declaration));
  if (variable->storage == STORAGE_PARAMETER) variable->type = type_decayed(variable->type);
  // libclang has one kind for a structured binding, the whole behind it, and a variable template.
  const int is_static = clang_Cursor_hasVarDeclGlobalStorage(declaration);
  const bool is_binding = declaration.kind == CXCursor_UnexposedDecl && is_static < 0;
  variable->is_alias = variable->type->kind == TYPE_REFERENCE || is_binding;
  if (is_static == 1 && is_unlisted(declaration) && family_of(declaration) == FAMILY_USER)
    PUSH(front.unlowered, definition_of(declaration));
  variable->is_block_shared =
      clang_Cursor_hasAttrs(declaration) && cursor_has(declaration, CXCursor_CUDASharedAttr);
  return variable;
}

static bool is_function(CXCursor cursor) {
  return cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_CXXMethod ||
         cursor.kind == CXCursor_Constructor || cursor.kind == CXCursor_Destructor ||
         cursor.kind == CXCursor_ConversionFunction;
}

// A lambda or local class in device code is device code, though clang offers it to both sides.
static bool lies_in_device_code(CXCursor declaration) {
  for (CXCursor outer = clang_getCursorSemanticParent(declaration); clang_isDeclaration(outer.kind);
       outer = clang_getCursorSemanticParent(outer))
    if (is_function(outer)) return !function_of(outer)->on_host;
  return false;
}

static void set_side(struct function *function, CXCursor declaration) {
  if (front.request->language != LANGUAGE_CUDA) {
    function->on_host = true;
    return;
  }
  function->is_kernel = cursor_has(declaration, CXCursor_CUDAGlobalAttr);
  function->on_device = function->is_kernel || cursor_has(declaration, CXCursor_CUDADeviceAttr);
  function->on_host = !function->on_device || cursor_has(declaration, CXCursor_CUDAHostAttr);
  if (function->on_host && function->family == FAMILY_USER)
    function->on_host = !lies_in_device_code(declaration);
}

static void set_symbols(struct function *function, CXCursor declaration) {
  const bool is_linked = function->family == FAMILY_USER || function->family == FAMILY_UNKNOWN;
  function->symbol = is_linked ? take_string(clang_Cursor_getMangling(declaration)) : function->name;
  function->has_c_linkage = equal(function->symbol, function->name) && !function->member_of &&
                            function->family != FAMILY_CXX && function->family != FAMILY_CCCL;
  if (function->is_kernel) function->identity = take_string(clang_getCursorUSR(declaration));
  if (!is_linked || (declaration.kind != CXCursor_Constructor && declaration.kind != CXCursor_Destructor))
    return;
  CXStringSet *variants = clang_Cursor_getCXXManglings(declaration);
  for (unsigned i = 0; variants && i < variants->Count; i++)
    PUSH(function->other_symbols, format("%s", clang_getCString(variants->Strings[i])));
  if (variants) clang_disposeStringSet(variants);
}

static bool names_class(const struct function *constructor, const struct record *record) {
  const char *rest = constructor->name + strlen(record->name);
  return starts_with(constructor->name, record->name) && (!*rest || *rest == '<');
}

static void set_class(struct function *function, CXCursor declaration) {
  if (declaration.kind == CXCursor_FunctionDecl) return;
  struct record *record = type_of(clang_getCursorType(clang_getCursorSemanticParent(declaration)))->record;
  function->member_of = record;
  if (clang_CXXMethod_isStatic(declaration)) return;
  function->class_of = record;
  // An inherited constructor has its base's name, and hands its arguments on.
  function->is_generated |=
      function->is_constructor && record && !record->is_closure && !names_class(function, record);
  // A generic lambda's instantiations are not among its closure's methods.
  if (record && record->is_closure && function->type->target)
    record->lends_memory |= function->type->target->kind == TYPE_REFERENCE;
}

static bool is_builtin(const char *name) {
  return is_among(name, "__builtin_* __sync_* __atomic_* __c11_atomic_*");
}

// clang declares its builtins where they are first used, and old C declares the library by hand or not
// at all. ISO C reserves these names, so they cannot be the user's own.
static enum family family_of_prototype(CXCursor declaration, const char *name) {
  static const char reserved[] =
      "memcpy memmove memset memcmp memchr strlen strcpy strncpy strcat strncat strcmp strncmp "
      "strchr strrchr strstr strtok strtol strtod printf fprintf sprintf snprintf scanf fscanf "
      "sscanf puts fread fwrite malloc calloc realloc free qsort atoi atol atof exit abort";
  const CXCursor first = clang_getCanonicalCursor(declaration);
  const enum family family = family_of(first);
  if (family != FAMILY_USER || clang_getCursorSemanticParent(first).kind == CXCursor_Namespace) return family;
  if (is_among(name, "__syncthreads __nvvm_*")) return FAMILY_CUDA;
  return is_among(name, reserved) && equal(take_string(clang_Cursor_getMangling(first)), name) ? FAMILY_C
                                                                                               : family;
}

// A program may declare a library's function again, with other names or none.
static void set_declared_names(struct function *function, CXCursor declaration) {
  const CXCursor first = clang_getCanonicalCursor(declaration);
  const bool is_standard = function->family != FAMILY_USER && function->family != FAMILY_UNKNOWN;
  const bool has_names = !is_standard || function->family == FAMILY_CCCL;
  function->header = is_standard ? "" : header_of(first);
  for (int i = 0; has_names && i < clang_Cursor_getNumArguments(first); i++)
    PUSH(function->parameter_names, cursor_name(clang_Cursor_getArgument(first, (unsigned)i)));
}

struct function *function_of(CXCursor declaration) {
  void **slot = cursor_slot(&front.functions, declaration);
  if (*slot) return *slot;
  struct function *function = *slot = NEW(struct function);
  const CXCursor definition = clang_getCursorDefinition(declaration);
  const CXCursor best = clang_Cursor_isNull(definition) ? declaration : definition;
  function->name = cursor_name(declaration);
  function->family = is_builtin(function->name) ? FAMILY_C : family_of(best);
  if (function->family == FAMILY_USER && clang_Cursor_isNull(definition))
    function->family = family_of_prototype(declaration, function->name);
  function->type = type_of(clang_getCursorType(best));
  function->is_constructor = declaration.kind == CXCursor_Constructor;
  function->is_conversion = declaration.kind == CXCursor_ConversionFunction;
  function->is_virtual = clang_CXXMethod_isVirtual(declaration);
  function->is_const = clang_CXXMethod_isConst(declaration);
  function->is_generated = clang_CXXMethod_isDefaulted(best);
  function->is_inline =
      clang_Cursor_isFunctionInlined(best) || !clang_Cursor_isNull(clang_getSpecializedCursorTemplate(best));
  function->is_visible = clang_getCursorLinkage(declaration) == CXLinkage_External;
  set_class(function, declaration);
  set_side(function, best);
  set_symbols(function, declaration);
  set_declared_names(function, declaration);
  return function;
}

// libclang has no call for this, but prints the keyword with the declaration.
static bool is_constexpr(CXCursor definition) {
  if (front.request->language == LANGUAGE_C || !clang_Cursor_isFunctionInlined(definition)) return false;
  CXPrintingPolicy policy = clang_getCursorPrintingPolicy(definition);
  clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, 1);
  const char *printed = take_string(clang_getCursorPrettyPrinted(definition, policy));
  clang_PrintingPolicy_dispose(policy);
  return strstr(printed, "constexpr ") || strstr(printed, "consteval ");
}

// Member initialisers come first in the body, though they are not in its braces.
static void add_initializers(struct node *body, cursors children) {
  EACH(child, children) {
    if (!cursor_is_expression(*child)) continue;
    struct node *stored = node_new(NODE_LIST, *child);
    stored->is_holder = true;
    if (child > children.items && child[-1].kind == CXCursor_MemberRef)
      stored->field = field_of(clang_getCursorReferenced(child[-1]));
    node_add(stored, lower(*child));
    node_add(body, stored);
  }
}

// int f(int *n, int rows[][*n]) evaluates *n where no statement can be put.
static void check_parameter_sizes(struct node *body, CXCursor parameter) {
  if (!variable_of(parameter)->type->has_runtime_size) return;
  struct node *sizes = node_with(NODE_UNKNOWN, parameter, cursor_operands(parameter));
  sizes->name = "array size in a parameter";
  EACH_NODE(node, sizes)
    if (names_memory(node) && !root_variable(node)) {
      node_add(body, sizes);
      return;
    }
}

// clang gives every lambda this attribute, but only a written one has a place.
static bool is_marked_for_device(CXCursor definition) {
  const cursors children = cursor_children(definition);
  EACH(child, children)
    if (child->kind == CXCursor_CUDADeviceAttr &&
        !clang_equalLocations(clang_getCursorLocation(*child), clang_getNullLocation()))
      return true;
  return false;
}

static void build_body(struct function *function, CXCursor definition, CXCursor braces) {
  struct function *outer = front.function;
  front.function = function;
  function->is_constexpr = is_constexpr(definition);
  function->deduces_result = clang_getCursorResultType(definition).kind == CXType_Auto;
  function->in_extended_lambda = function->class_of && function->class_of->is_closure &&
                                 (is_marked_for_device(definition) || (outer && outer->in_extended_lambda));
  function->says_inline = clang_Cursor_isFunctionInlined(definition);
  function->span = span_of(definition);
  function->body = node_new(NODE_BLOCK, braces);
  PUSH(front.program->functions, function);
  for (int i = 0; i < clang_Cursor_getNumArguments(definition); i++) {
    const CXCursor parameter = clang_Cursor_getArgument(definition, (unsigned)i);
    struct variable *variable = variable_of(parameter);
    variable->owner = function;
    PUSH(function->parameters, variable);
    check_parameter_sizes(function->body, parameter);
  }
  if (function->is_constructor) add_initializers(function->body, cursor_children(definition));
  node_add(function->body, lower(braces));
  front.function = outer;
}

// Code outside any function gets a nameless one.
static void lower_loose(CXCursor declaration, struct node *(*lower_it)(CXCursor cursor), CXCursor cursor) {
  static const struct type nothing = {.kind = TYPE_VOID},
                           returns_nothing = {.kind = TYPE_FUNCTION, .target = &nothing};
  struct function *outer = front.function, *holder = NEW(struct function);
  *holder = (struct function){.name = "", .symbol = "", .type = &returns_nothing, .on_host = true};
  holder->on_host = !cursor_has(declaration, CXCursor_CUDADeviceAttr) &&
                    !cursor_has(declaration, CXCursor_CUDAConstantAttr) && !lies_in_device_code(declaration);
  holder->body = node_new(NODE_LIST, cursor);
  holder->body->is_holder = true;
  front.function = holder;
  node_add(holder->body, lower_it(cursor));
  PUSH(front.program->functions, holder);
  front.function = outer;
}

static void lower_default_arguments(CXCursor declaration) {
  for (int i = 0; i < clang_Cursor_getNumArguments(declaration); i++) {
    const CXCursor parameter = clang_Cursor_getArgument(declaration, (unsigned)i);
    const CXCursor initial = clang_Cursor_getVarDeclInitializer(parameter);
    if (!clang_Cursor_isNull(initial)) lower_loose(parameter, lower, initial);
  }
}

static void lower_function(CXCursor declaration) {
  lower_default_arguments(declaration);
  if (!clang_isCursorDefinition(declaration)) return;
  struct function *function = function_of(declaration);
  if (function->body || function->is_generated) return;
  const cursors children = cursor_children(declaration);
  EACH(child, children)
    if (clang_isStatement(child->kind) && !function->body) build_body(function, declaration, *child);
}

static bool is_first_visit(CXCursor declaration) {
  void **slot = cursor_slot(&front.lowered, declaration);
  const bool is_first = !*slot;
  *slot = &front;
  return is_first;
}

static void lower_field(CXCursor field) {
  if (front.request->language == LANGUAGE_C || !is_first_visit(field)) return;
  const cursors operands = cursor_operands(field);
  // An expression that ends sooner than the field is part of its type.
  if (!operands.count || span_of(LAST(operands)).end != span_of(field).end) return;
  lower_loose(field, lower, LAST(operands));
  if (front.wants_anchors) field_of(field)->initializer = kid(LAST(front.program->functions)->body, 0);
}

void lower_the_rest(void) {
  for (size_t i = 0; i < front.unlowered.count; i++) {
    const CXCursor declaration = front.unlowered.items[i];
    if (declaration.kind == CXCursor_FieldDecl)
      lower_field(declaration);
    else if (!variable_of(declaration)->is_declared)
      lower_loose(declaration, lower_variable, declaration);
  }
}

// The out-of-line members of a class template look like plain functions.
static bool is_in_template(CXCursor declaration) {
  for (CXCursor outer = clang_getCursorSemanticParent(declaration); clang_isDeclaration(outer.kind);
       outer = clang_getCursorSemanticParent(outer))
    if (outer.kind == CXCursor_ClassTemplate || outer.kind == CXCursor_ClassTemplatePartialSpecialization ||
        outer.kind == CXCursor_FunctionTemplate)
      return true;
  return false;
}

// libclang does not say which operator a new-expression calls, so after this any may.
static void note_placement_new(CXCursor declaration) {
  front.declares_placement_new |=
      declaration.kind != CXCursor_CXXMethod && starts_with(cursor_name(declaration), "operator new");
}

// Another file's kernel may have the same name.
static void note_library_kernel(CXCursor declaration) {
  if (declaration.kind == CXCursor_FunctionDecl && front.request->language == LANGUAGE_CUDA &&
      clang_getCursorLinkage(declaration) != CXLinkage_External && family_of(declaration) == FAMILY_UNKNOWN &&
      cursor_has(declaration, CXCursor_CUDAGlobalAttr))
    PUSH(front.program->library_kernels, function_of(declaration));
}

// Templates themselves are left out: libclang lists each instantiation as a declaration of its own.
void lower_declaration(CXCursor declaration) {
  switch (declaration.kind) {
  case CXCursor_Namespace:
  case CXCursor_LinkageSpec:
  case CXCursor_FriendDecl:
  case CXCursor_StructDecl:
  case CXCursor_ClassDecl:
  case CXCursor_UnionDecl: {
    const cursors children = is_in_template(declaration) ? (cursors){0} : cursor_children(declaration);
    EACH(child, children) lower_declaration(*child);
    break;
  }
  case CXCursor_FieldDecl: lower_field(declaration); break;
  case CXCursor_FunctionTemplate: note_placement_new(declaration); break;
  case CXCursor_UnexposedDecl:
    if (clang_Cursor_hasVarDeclGlobalStorage(declaration) == 1 && *cursor_name(declaration) == '[')
      variable_of(declaration);
    break;
  case CXCursor_VarDecl:
    if (family_of(declaration) == FAMILY_USER && !is_in_template(declaration))
      lower_loose(declaration, lower_variable, declaration);
    break;
  default:
    note_placement_new(declaration);
    note_library_kernel(declaration);
    if (is_function(declaration) && family_of(declaration) == FAMILY_USER && !is_in_template(declaration))
      lower_function(declaration);
  }
}

static enum CXVisitorResult find_call_operator(CXCursor method, CXClientData found) {
  if (equal(cursor_name(method), "operator()")) *(CXCursor *)found = method;
  return CXVisit_Continue;
}

// A generic lambda has no body of its own; its instantiations are listed with those of the templates.
struct function *lower_lambda_body(CXCursor lambda) {
  CXCursor method = clang_getNullCursor();
  clang_visitCXXMethods(clang_getCanonicalType(clang_getCursorType(lambda)), find_call_operator, &method);
  if (clang_Cursor_isNull(method) || is_in_template(method)) return NULL;
  lower_function(method);
  return function_of(method);
}
