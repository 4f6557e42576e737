#include "program.h"

#include <assert.h>
#include <string.h>

enum allocator program_allocator(const struct program *program, int variable) {
  const struct pair *pair = &program->pairs[pair_of(variable)];
  if (pair->is_merged) return SHARED;
  return is_device(variable) ? DEVICE : pair->allocator;
}

bool program_omits(const struct program *program, const struct step *step) {
  const int pair = pair_of(step->operands[0]);
  if (!program->pairs[pair].is_merged) return false;
  return step->kind == RELEASE || (step->kind == COPY && pair_of(step->operands[1]) == pair);
}

int program_exchanged(const struct step *step, int variable) {
  for (int i = 0; i < 2; i++) {
    if (variable == step->operands[i]) return step->operands[1 - i];
    if (step->exchanges_pairs && variable == other_side(step->operands[i]))
      return other_side(step->operands[1 - i]);
  }
  return variable;
}

void program_insert(struct program *program, int at, struct step step) {
  assert(program->length < MOST_STEPS);
  memmove(&program->steps[at + 1], &program->steps[at], (size_t)(program->length++ - at) * sizeof step);
  program->steps[at] = step;
}

void program_append(struct program *program, struct step step) {
  program_insert(program, program->length, step);
}

void program_remove(struct program *program, int at) {
  memmove(&program->steps[at], &program->steps[at + 1],
          (size_t)(--program->length - at) * sizeof(struct step));
}

void program_wrap(struct program *program, int from, int to, struct step opener) {
  program_insert(program, to, (struct step){END});
  program_insert(program, from, opener);
}

int program_after(const struct program *program, int at) {
  if (!opens_block(&program->steps[at++])) return at;
  while (program->steps[at].kind != END) at = program_after(program, at);
  return at + 1;
}

int program_middle(const struct program *program, int opener) {
  int at = opener + 1;
  while (program->steps[at].kind < OTHERWISE) at = program_after(program, at);
  return at;
}

int program_enclosing(const struct program *program, int at) {
  int opener = at - 1;
  while (opener >= 0 && program_after(program, opener) <= at) opener--;
  return opener;
}

int program_find(const struct program *program, int from, int to, enum kind kind) {
  for (int at = from; at < to; at++)
    if (program->steps[at].kind == kind) return at;
  return -1;
}

static variable_set used_by(const struct step *step) {
  variable_set used = step->extent == COUNTED || step->kind == RESIZE ? only(COUNT) : 0;
  for (int i = 0; i < MOST_OPERANDS; i++) used |= only(step->operands[i]);
  if (step->exchanges_pairs)
    used |= only(other_side(step->operands[0])) | only(other_side(step->operands[1]));
  return used;
}

static variable_set assigned_by(const struct step *step) {
  if (step->kind == SWAP || step->kind == RESIZE) return used_by(step);
  return step->kind == ALLOCATE || step->kind == ASSIGN ? only(step->operands[0]) : 0;
}

static variable_set gather(const struct program *program, int from, int to,
                           variable_set (*of)(const struct step *)) {
  variable_set found = 0;
  for (int at = from; at < to; at++) {
    const struct step *step = &program->steps[at];
    if (step->kind != SHADOW) {
      found |= of(step);
      continue;
    }
    const int end = program_after(program, at) - 1;
    found |= gather(program, at + 1, end, of) & ~only(step->operands[0]);
    at = end;
  }
  return found;
}

variable_set program_uses(const struct program *program, int from, int to) {
  return gather(program, from, to, used_by);
}

variable_set program_assigns(const struct program *program, int from, int to) {
  return gather(program, from, to, assigned_by);
}
