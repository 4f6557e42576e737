// Works out, from the top down, what is done with each expression.
#include "analyse.h"

static const struct program *current_program;
static const struct function *current_function;
static bool const_is_cast_away; // from a reference, somewhere in the program

static enum use through_conversion(const struct node *node) {
  const struct type *from = kid(node, 0)->type;
  if (from->kind == TYPE_ARRAY) {
    const bool is_indexed = node->parent && node->parent->kind == NODE_SUBSCRIPT;
    return is_indexed ? USE_PART : USE_ADDRESS;
  }
  // C++ copies a class by calling its constructor, so converting one only adjusts a reference.
  if (from->kind == TYPE_RECORD && current_program->language != LANGUAGE_C) return node->use;
  // A class that converts to a reference can be the target of += or ++.
  if (node->use == USE_UPDATE) return USE_UPDATE;
  if (!names_memory(strip(node))) return node->use == USE_PART ? USE_PART : USE_READ;
  // A reference to const is bound through a conversion too, and reading then does no harm.
  return node->type->is_volatile || (node->type->is_const && const_is_cast_away) ? USE_READ_OR_BIND
                                                                                 : USE_READ;
}

static enum use in_call(const struct node *call, const struct node *operand) {
  if (operand == call->object) return call->is_arrow ? USE_READ : USE_ADDRESS;
  return operand->place < call->argument_count && binds_reference(call, operand->place) ? USE_ADDRESS
                                                                                        : USE_READ;
}

static enum use use_of(const struct node *operand) {
  const struct node *node = operand->parent;
  const bool is_first = operand->place == 0, is_last = operand == last_kid(node);
  switch (node->kind) {
  case NODE_PARENTHESES:
  case NODE_CHOICE: return node->use;
  case NODE_CONVERSION: return through_conversion(node);
  case NODE_CONDITIONAL: return is_first ? USE_READ : node->use;
  case NODE_COMMA: return is_last ? node->use : USE_PART;
  case NODE_MEMBER:
  case NODE_MEMBER_POINTER: return is_first && !node->is_arrow && !node->is_alias ? USE_PART : USE_READ;
  case NODE_SUBSCRIPT: return is_first && operand->type->kind != TYPE_POINTER ? USE_PART : USE_READ;
  case NODE_REINTERPRET:
  case NODE_ADDRESS: return USE_ADDRESS;
  case NODE_CAST: return node->type->kind == TYPE_VOID ? USE_PART : USE_READ;
  case NODE_ASSIGN: return !is_first ? USE_READ : equal(node->name, "=") ? USE_WRITE : USE_UPDATE;
  case NODE_STEP: return USE_UPDATE;
  case NODE_CALL: return in_call(node, operand);
  case NODE_DECLARATION: return node->variable->is_alias && is_last ? USE_ADDRESS : USE_READ;
  case NODE_RETURN: return current_function->type->target->kind == TYPE_REFERENCE ? USE_ADDRESS : USE_READ;
  case NODE_RANGE_FOR: return operand->place + 2 == node->kids.count ? USE_ADDRESS : USE_PART;
  case NODE_ASM: return USE_UPDATE;
  case NODE_LIST:
  case NODE_LAMBDA:
  case NODE_NEW:
  case NODE_OPERANDS:
  case NODE_UNKNOWN: return USE_READ_OR_BIND;
  default: return is_statement(node) ? USE_PART : USE_READ;
  }
}

// libclang does not say what is an lvalue, but whatever is stored to must be one.
static void make_target(struct node *node) {
  const bool stands_for_kid = node->kind >= NODE_PARENTHESES && node->kind <= NODE_COMMA;
  if (node->kind == NODE_CAST) node->kind = NODE_REINTERPRET;
  if (names_memory(node) || stands_for_kid || node->kind == NODE_ASSIGN || node->kind == NODE_STEP ||
      node->kind == NODE_THROW || node->type->record || node->parent->kind == NODE_ASM ||
      current_program->language == LANGUAGE_C)
    return;
  node->kind = NODE_UNKNOWN;
  node->name = "target of a store";
}

// The GNU `a ?: b` can be an lvalue in C++, but is followed only as a value.
static bool is_bound_choice(const struct node *node) {
  const bool is_only_read = node->use == USE_READ || (node->use == USE_PART && !node->type->record);
  return node->kind == NODE_LOGICAL && equal(node->name, "?:") && !is_only_read;
}

// A cast to a value has a load beneath it, whose type is not const.
static bool casts_const_away(const struct node *node) {
  return (node->kind == NODE_CAST || node->kind == NODE_REINTERPRET) && !node->type->is_const &&
         (node->type->kind == TYPE_POINTER || node->type->kind == TYPE_INTEGER) &&
         last_kid(node)->type->is_const && last_kid(node)->type->kind == node->type->kind;
}

void analyse_uses(const struct program *program) {
  const_is_cast_away = false;
  EACH(function, program->functions)
    EACH_NODE(node, (*function)->body)
      const_is_cast_away |= program->language != LANGUAGE_C && casts_const_away(node);
  current_program = program;
  EACH(function, program->functions) {
    current_function = *function;
    EACH_NODE(node, (*function)->body) {
      node->use = node->parent ? use_of(node) : USE_PART;
      if (node->use == USE_WRITE || node->use == USE_UPDATE) make_target(node);
      if (is_bound_choice(node)) node->kind = NODE_UNKNOWN;
    }
  }
}
