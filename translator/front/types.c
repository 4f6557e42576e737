// libclang's types, reduced to what the analyses ask about.
#include "cursor.h"

static enum type_kind kind_of(enum CXTypeKind kind) {
  if (kind >= CXType_Bool && kind <= CXType_Int128) return TYPE_INTEGER;
  switch (kind) {
  case CXType_Void: return TYPE_VOID;
  case CXType_Enum: return TYPE_INTEGER;
  case CXType_Half:
  case CXType_Float16:
  case CXType_Float:
  case CXType_Double:
  case CXType_LongDouble:
  case CXType_Float128: return TYPE_FLOATING;
  case CXType_Pointer: return TYPE_POINTER;
  case CXType_LValueReference:
  case CXType_RValueReference: return TYPE_REFERENCE;
  case CXType_ConstantArray:
  case CXType_IncompleteArray:
  case CXType_VariableArray: return TYPE_ARRAY;
  case CXType_Complex:
  case CXType_Vector:
  case CXType_ExtVector: return TYPE_VECTOR;
  case CXType_MemberPointer: return TYPE_MEMBER_POINTER;
  case CXType_Record: return TYPE_RECORD;
  case CXType_FunctionProto:
  case CXType_FunctionNoProto: return TYPE_FUNCTION;
  default: return TYPE_OTHER;
  }
}

static bool may_lead_to_memory(CXCursor cursor) {
  const bool is_name = cursor.kind == CXCursor_DeclRefExpr || cursor.kind == CXCursor_MemberRefExpr;
  const CXCursor named = is_name ? clang_getCursorReferenced(cursor) : clang_getNullCursor();
  const enum type_kind kind = kind_of(clang_getCanonicalType(clang_getCursorType(named)).kind);
  const bool is_other_object = kind == TYPE_REFERENCE && named.kind == CXCursor_ParmDecl;
  return kind == TYPE_POINTER || kind == TYPE_FUNCTION || (kind == TYPE_REFERENCE && !is_other_object);
}

static enum CXVisitorResult add_part(CXCursor part, CXClientData data) {
  struct record *record = data;
  const struct type *type = type_of(clang_getCursorType(part));
  PUSH(record->parts, type);
  if (part.kind == CXCursor_CXXBaseSpecifier && type->record)
    record->has_methods |= type->record->has_methods;
  while (type->kind == TYPE_ARRAY) type = type->target;
  if (type->record)
    record->has_unseen_code |= type->record->has_unseen_code || type->record->has_busy_specials;
  if (record->family == FAMILY_USER) record->has_unseen_code |= cursor_contains(part, may_lead_to_memory);
  return CXVisit_Continue;
}

// Whether the method may do more than set and copy numbers.
static bool is_busy(CXCursor method) {
  const CXCursor definition = clang_getCursorDefinition(method);
  return clang_Cursor_isNull(definition) || cursor_contains(definition, may_lead_to_memory);
}

static bool is_special(CXCursor method) {
  return clang_CXXConstructor_isDefaultConstructor(method) ||
         clang_CXXConstructor_isCopyConstructor(method) || clang_CXXConstructor_isMoveConstructor(method) ||
         equal(cursor_name(method), "operator=");
}

static bool is_called_by_libraries(CXCursor method) {
  const char *name = cursor_name(method);
  return method.kind == CXCursor_ConversionFunction || equal(name, "operator*") ||
         is_among(name, "operator-> operator() begin data");
}

static enum CXVisitorResult note_method(CXCursor method, CXClientData data) {
  struct record *record = data;
  if (clang_CXXMethod_isDefaulted(method) || clang_CXXMethod_isDeleted(method)) return CXVisit_Continue;
  record->has_methods = true;
  if (record->family != FAMILY_USER) return CXVisit_Continue;
  const enum type_kind result = kind_of(clang_getCanonicalType(clang_getCursorResultType(method)).kind);
  record->has_unseen_code |= method.kind == CXCursor_Destructor && is_busy(method);
  record->has_busy_specials |= is_special(method) && is_busy(method);
  record->lends_memory |= is_called_by_libraries(method) &&
                          (result == TYPE_REFERENCE || (result == TYPE_POINTER && !record->is_closure));
  return CXVisit_Continue;
}

static void add_template_arguments(struct record *record, CXType type) {
  const int count = clang_Type_getNumTemplateArguments(type);
  for (int i = 0; i < count; i++) {
    const CXType argument = clang_Type_getTemplateArgumentAsType(type, (unsigned)i);
    if (argument.kind == CXType_Invalid) continue;
    const struct type *lowered = type_of(argument);
    PUSH(record->template_arguments, lowered);
  }
}

static struct record *record_of(CXType type) {
  const CXCursor declaration = clang_getTypeDeclaration(type);
  void **slot = cursor_slot(&front.records, declaration);
  if (*slot) return *slot;
  struct record *record = *slot = NEW(struct record);
  record->name = cursor_name(declaration);
  record->family = family_of(declaration);
  record->is_complete = !clang_Cursor_isNull(clang_getCursorDefinition(declaration));
  record->is_union = declaration.kind == CXCursor_UnionDecl;
  record->is_closure = starts_with(record->name, "(lambda");
  record->is_plain_data = record->is_complete && clang_isPODType(type);
  if (front.request->language != LANGUAGE_C && record->is_complete) {
    clang_visitCXXMethods(type, note_method, record);
    clang_visitCXXBaseClasses(type, add_part, record);
  }
  if (record->is_complete) clang_Type_visitFields(type, add_part, record);
  add_template_arguments(record, type);
  return record;
}

static void describe_function(struct type *type, CXType function) {
  type->target = type_of(clang_getResultType(function));
  type->is_variadic = clang_isFunctionTypeVariadic(function);
  for (int i = 0; i < clang_getNumArgTypes(function); i++) {
    const struct type *parameter = type_decayed(type_of(clang_getArgType(function, (unsigned)i)));
    PUSH(type->parameters, parameter);
  }
}

static void describe(struct type *type, CXType canonical) {
  switch (type->kind) {
  case TYPE_INTEGER:
    if (canonical.kind == CXType_Enum) break;
    type->is_unsigned = canonical.kind <= CXType_UInt128;
    type->spelling = take_string(clang_getTypeSpelling(clang_getUnqualifiedType(canonical)));
    break;
  case TYPE_POINTER:
  case TYPE_MEMBER_POINTER:
  case TYPE_REFERENCE: type->target = type_of(clang_getPointeeType(canonical)); break;
  case TYPE_ARRAY:
  case TYPE_VECTOR: type->target = type_of(clang_getElementType(canonical)); break;
  case TYPE_RECORD: type->record = record_of(canonical); break;
  case TYPE_FUNCTION: describe_function(type, canonical); break;
  default: break;
  }
  type->has_runtime_size =
      canonical.kind == CXType_VariableArray || (type->target && type->target->has_runtime_size);
}

// Canonical types are unique, so libclang's pointer to one, qualifiers included, serves as its key.
const struct type *type_of(CXType written) {
  CXType canonical = clang_getCanonicalType(written);
  struct type *type = map_get(&front.types, (const void *)&canonical.data[0], sizeof canonical.data[0]);
  if (type) return type;
  type = *map_slot(&front.types, (const void *)&canonical.data[0], sizeof canonical.data[0]) =
      NEW(struct type);
  type->is_const = clang_isConstQualifiedType(canonical);
  type->is_volatile = clang_isVolatileQualifiedType(canonical) || canonical.kind == CXType_Atomic;
  if (canonical.kind == CXType_Atomic) canonical = clang_getCanonicalType(clang_Type_getValueType(canonical));
  type->kind = kind_of(canonical.kind);
  // libclang crashes when asked for the size of one of clang's placeholder types.
  const bool is_sized = type->kind != TYPE_OTHER || canonical.kind == CXType_NullPtr;
  type->size = is_sized ? clang_Type_getSizeOf(canonical) : canonical.kind == CXType_Unexposed ? 1 : -1;
  describe(type, canonical);
  return type;
}

const struct type *type_pointer_to(const struct type *target) {
  struct type *pointer = NEW(struct type);
  *pointer = (struct type){.kind = TYPE_POINTER,
                           .size = sizeof(void *),
                           .target = target,
                           .has_runtime_size = target->has_runtime_size};
  return pointer;
}

const struct type *type_decayed(const struct type *type) {
  if (type->kind == TYPE_FUNCTION) return type_pointer_to(type);
  if (type->kind != TYPE_ARRAY) return type;
  if (!type->is_const && !type->is_volatile) return type_pointer_to(type->target);
  // A canonical array carries its elements' qualifiers.
  struct type *element = NEW(struct type);
  *element = *type->target;
  element->is_const = type->is_const;
  element->is_volatile = type->is_volatile;
  return type_pointer_to(element);
}
