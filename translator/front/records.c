// Structs, classes and unions: their parts, and what their members may do with no call in the tree.
#include "cursor.h"

static enum type_kind kind_of_type(CXType type) { return type_kind_of(clang_getCanonicalType(type).kind); }

static bool may_lead_to_memory(CXCursor cursor) {
  const bool is_name = cursor.kind == CXCursor_DeclRefExpr || cursor.kind == CXCursor_MemberRefExpr;
  const CXCursor named = is_name ? clang_getCursorReferenced(cursor) : clang_getNullCursor();
  const enum type_kind kind = kind_of_type(clang_getCursorType(named));
  const bool is_other_object = kind == TYPE_REFERENCE && named.kind == CXCursor_ParmDecl;
  return kind == TYPE_POINTER || kind == TYPE_FUNCTION || (kind == TYPE_REFERENCE && !is_other_object);
}

static void inherit(struct record *record, const struct record *base) {
  record->base_count++;
  record->has_methods |= base->has_methods;
  record->has_odd_fields |= base->has_odd_fields;
  record->is_allocator |= base->is_allocator;
  if (!record->own_new) record->own_new = base->own_new;
}

static void contain(struct record *record, const struct record *part) {
  record->has_unseen_code |= part->has_unseen_code || part->has_busy_specials;
  record->has_bookkeeping |= part->has_bookkeeping;
  record->has_library_code |= part->has_library_code;
  record->has_references |= part->has_references;
}

struct field *field_of(CXCursor declaration) {
  if (!front.wants_anchors) return NULL;
  void **slot = cursor_slot(&front.fields, declaration);
  if (*slot) return *slot;
  struct field *field = *slot = NEW(struct field);
  field->name = cursor_name(declaration);
  field->identity = take_string(clang_getCursorUSR(declaration));
  field->offset = clang_Cursor_getOffsetOfField(declaration) / 8;
  field->anchor = anchor_of(declaration);
  field->type = type_of(clang_getCursorType(declaration));
  return field;
}

static enum CXVisitorResult add_part(CXCursor part, CXClientData data) {
  struct record *record = data;
  const struct type *type = type_of(clang_getCursorType(part));
  const bool is_base = part.kind == CXCursor_CXXBaseSpecifier;
  PUSH(record->parts, type);
  if (is_base && type->record) inherit(record, type->record);
  if (element_type(type)->record) contain(record, element_type(type)->record);
  record->has_bookkeeping |= is_base && clang_isVirtualBase(part);
  record->has_references |= type->kind == TYPE_REFERENCE;
  if (record->family != FAMILY_USER) return CXVisit_Continue;
  record->has_unseen_code |= cursor_contains(part, may_lead_to_memory);
  record->has_odd_fields |= !is_base && field_has_no_address(part);
  // This is the only way to the default member initialisers of a template's instantiation.
  if (!is_base) PUSH(front.unlowered, part);
  struct field *field = is_base ? NULL : field_of(part);
  if (field) PUSH(record->fields, field);
  return CXVisit_Continue;
}

bool field_has_no_address(CXCursor field) {
  const CXType type = clang_getCursorType(field),
               owner = clang_getCursorType(clang_getCursorSemanticParent(field));
  if (clang_Cursor_isBitField(field)) return true;
  if (kind_of_type(type) == TYPE_REFERENCE) return false;
  const long long alignment = clang_Type_getAlignOf(type), offset = clang_Cursor_getOffsetOfField(field) / 8;
  return alignment > 0 && offset >= 0 && (offset % alignment || clang_Type_getAlignOf(owner) < alignment);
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
         is_among(name, "operator-> operator() operator[] begin data");
}

static void note_users_method(struct record *record, CXCursor method) {
  const enum type_kind result = kind_of_type(clang_getCursorResultType(method));
  record->has_unseen_code |= method.kind == CXCursor_Destructor && is_busy(method);
  if (method.kind == CXCursor_Destructor && front.wants_anchors) record->destructor = function_of(method);
  record->has_busy_specials |= is_special(method) && is_busy(method);
  record->lends_memory |= is_called_by_libraries(method) &&
                          (result == TYPE_REFERENCE || (result == TYPE_POINTER && !record->is_closure));
}

static enum CXVisitorResult note_method(CXCursor method, CXClientData data) {
  struct record *record = data;
  if (clang_CXXMethod_isDeleted(method)) return CXVisit_Continue;
  record->has_bookkeeping |= clang_CXXMethod_isVirtual(method);
  record->has_move_constructor |= clang_CXXConstructor_isMoveConstructor(method);
  record->has_move_assignment |= clang_CXXMethod_isMoveAssignmentOperator(method);
  record->has_copy_assignment |= clang_CXXMethod_isCopyAssignmentOperator(method);
  if (clang_CXXMethod_isDefaulted(method)) return CXVisit_Continue;
  const char *name = cursor_name(method);
  record->has_methods = true;
  record->call_operator_count += equal(name, "operator()");
  record->has_bookkeeping |= method.kind == CXCursor_Destructor;
  record->has_library_code |= record->family != FAMILY_USER && !record->is_plain_data;
  record->is_allocator |= equal(name, "deallocate");
  if (starts_with(name, "operator new") && !record->own_new) record->own_new = function_of(method);
  if (record->family == FAMILY_USER) note_users_method(record, method);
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

// libclang lists the members of a template, and none of its instantiations'.
static bool has_method_templates(CXCursor declaration) {
  const CXCursor pattern = clang_getSpecializedCursorTemplate(declaration);
  return cursor_has(declaration, CXCursor_FunctionTemplate) ||
         (!clang_Cursor_isNull(pattern) &&
          cursor_has(clang_getCursorDefinition(pattern), CXCursor_FunctionTemplate));
}

struct record *record_of(CXType type) {
  const CXCursor declaration = clang_getTypeDeclaration(type);
  void **slot = cursor_slot(&front.records, declaration);
  if (*slot) return *slot;
  struct record *record = *slot = NEW(struct record);
  record->name = cursor_name(declaration);
  record->family = family_of(declaration);
  record->is_complete = !clang_Cursor_isNull(clang_getCursorDefinition(declaration));
  if (!record->is_complete) record->header = header_of(declaration);
  record->is_device_tag = record->family == FAMILY_CCCL &&
                          equal(cursor_name(clang_getCursorSemanticParent(declaration)), "cuda_cub");
  record->is_union = declaration.kind == CXCursor_UnionDecl;
  record->is_closure = starts_with(record->name, "(lambda");
  record->has_method_templates = record->family == FAMILY_USER && has_method_templates(declaration);
  record->is_plain_data = record->is_complete && clang_isPODType(type);
  if (front.request->language != LANGUAGE_C && record->is_complete) {
    clang_visitCXXMethods(type, note_method, record);
    clang_visitCXXBaseClasses(type, add_part, record);
  }
  if (record->is_complete) clang_Type_visitFields(type, add_part, record);
  add_template_arguments(record, type);
  return record;
}
