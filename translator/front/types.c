// libclang's types, reduced to what the analyses ask about.
#include "cursor.h"

enum type_kind type_kind_of(enum CXTypeKind kind) {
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
  type->kind = type_kind_of(canonical.kind);
  type->is_rvalue = canonical.kind == CXType_RValueReference;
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
