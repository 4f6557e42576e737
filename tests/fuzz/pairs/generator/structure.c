#include "structure.h"

static bool is_function_around(const struct program *program, int opener, int at) {
  const enum kind kind = program->steps[opener].kind;
  return kind == HELPER || kind == TWICE || kind == LAMBDA ||
         (kind == GUARD && at <= program_middle(program, opener));
}

int structure_jump_target(const struct program *program, int at, enum jump jump) {
  for (int opener = program_enclosing(program, at); opener >= 0;
       opener = program_enclosing(program, opener)) {
    const enum kind kind = program->steps[opener].kind;
    if (is_function_around(program, opener, at)) return jump == RETURN ? opener : NO_TARGET;
    if ((kind == LOOP && jump <= CONTINUE) || (kind == SWITCH && jump == BREAK)) return opener;
  }
  const bool has_label = program_find(program, at, program->length, CLEANUP) >= 0;
  return jump == RETURN || (jump == GOTO && has_label) ? LEAVES_PROGRAM : NO_TARGET;
}

bool structure_is_in_loop(const struct program *program, int at) {
  const int opener = program_enclosing(program, at);
  return opener >= 0 && (program->steps[opener].kind == LOOP || structure_is_in_loop(program, opener));
}

static bool is_vector(const struct program *program, int variable) {
  return program_allocator(program, variable) == VECTOR;
}

static bool has_its_counter(const struct program *program, int at) {
  return !conditions[program->steps[at].choice].is_of_pass || structure_is_in_loop(program, at);
}

static bool is_sound(const struct program *program, int at) {
  const struct step *step = &program->steps[at];
  const int first = step->operands[0], second = step->operands[1];
  switch (step->kind) {
  case ALLOCATE: return step->extent == WHOLE || (step->extent == COUNTED && !is_vector(program, first));
  case COPY: return first != second && step->extent != EVEN;
  case CLEAR: return step->extent != EVEN;
  case COMPUTE: return step->extent == WHOLE || formulas[step->formula].source == SAME_CELL;
  case SWAP: return first != second && is_vector(program, first) == is_vector(program, second);
  case ASSIGN: return first != second && !is_vector(program, first);
  case RELEASE:
  case SHADOW: return !is_vector(program, first);
  case JUMP:
    return has_its_counter(program, at) && structure_jump_target(program, at, step->jump) != NO_TARGET;
  case CLEANUP: return program_enclosing(program, at) < 0;
  case BRANCH: return has_its_counter(program, at);
  case GUARD:
  case LAMBDA: return !program->is_c;
  case TWICE: return first != second && !program_assigns(program, at, program_after(program, at));
  case ALIAS: return !(program_assigns(program, at, program_after(program, at)) & only(first));
  default: return true;
  }
}

bool structure_is_sound(const struct program *program) {
  for (int at = 0; at < program->length; at++)
    if (!is_sound(program, at)) return false;
  return true;
}
