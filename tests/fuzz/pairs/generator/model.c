#include "model.h"

#include "memory.h"
#include "structure.h"

struct run {
  const struct program *program;
  struct memory memory;
  struct block *variables[VARIABLE_LIMIT], *shared[PAIR_LIMIT];
  unsigned counted_cells;
  int input, pass;
  uint64_t printed;
};

static uint64_t mix(uint64_t first, uint64_t second) {
  const uint64_t bits = (first * 0x9e3779b97f4a7c15U + second) * 0xbf58476d1ce4e5b9U;
  return (bits ^ bits >> 29) | 2;
}

static unsigned cells_of(const struct run *run, const struct step *step) {
  return step->extent == COUNTED ? run->counted_cells : extents[step->extent].cells;
}

static uint64_t defined(struct run *run, uint64_t value) {
  if (value == UNDEFINED) run->memory.has_fault = true;
  return value;
}

static struct block *reach(struct run *run, int variable, unsigned cells, int stream, bool writes) {
  struct block *block = run->variables[variable];
  memory_access(&run->memory, block, cells, stream, writes);
  return block;
}

static void allocate(struct run *run, const struct step *step) {
  const int variable = step->operands[0];
  const enum allocator allocator = program_allocator(run->program, variable);
  struct block **pointer = &run->variables[variable], **shared = &run->shared[pair_of(variable)];
  // A second resize would keep the contents, which is not what this step means.
  if (allocator == VECTOR && (*pointer)->live_cells) run->memory.has_fault = true;
  if (allocator == SHARED && !*shared) *shared = memory_allocate(&run->memory, SHARED, extents[WHOLE].cells);
  *pointer = allocator == SHARED ? *shared : memory_allocate(&run->memory, allocator, cells_of(run, step));
}

static void release(struct run *run, const struct step *step) {
  const int variable = step->operands[0];
  memory_release(&run->memory, run->variables[variable], program_allocator(run->program, variable));
}

static void copy(struct run *run, const struct step *step) {
  const int device_ends = is_device(step->operands[0]) + is_device(step->operands[1]);
  const int stream = device_ends ? step->stream : HOST, shift = step->is_shifted ? CELLS / 2 : 0;
  const unsigned cells = cells_of(run, step);
  struct block *to = reach(run, step->operands[0], cells, stream, true);
  const struct block *from =
      reach(run, step->operands[1], shift ? ~cells & extents[WHOLE].cells : cells, stream, false);
  if (to == from) run->memory.has_race = true;
  for (int i = 0; i < CELLS; i++)
    if (cells >> i & 1) to->cells[i] = from->cells[i ^ shift];
  if (device_ends == 1 && !stream) memory_wait(&run->memory, 0);
}

static void clear(struct run *run, const struct step *step) {
  const unsigned cells = cells_of(run, step);
  struct block *block =
      reach(run, step->operands[0], cells, is_device(step->operands[0]) ? step->stream : HOST, true);
  for (int i = 0; i < CELLS; i++)
    if (cells >> i & 1) block->cells[i] = ZERO;
}

static struct block *reach_to_compute(struct run *run, const struct step *step, int operand) {
  const int stream = step->is_kernel ? step->stream : HOST;
  struct block *block = reach(run, step->operands[operand], cells_of(run, step), stream, operand == 0);
  const bool is_for_both = block->allocator == PINNED || block->allocator == SHARED;
  if (!is_for_both && step->is_kernel != (block->allocator == DEVICE)) run->memory.has_fault = true;
  return block;
}

static void compute(struct run *run, const struct step *step) {
  const struct formula *formula = &formulas[step->formula];
  struct block *out = reach_to_compute(run, step, 0);
  for (int i = 0; i < CELLS; i++) {
    if (!(cells_of(run, step) >> i & 1)) continue;
    const int sources[] = {[SAME_CELL] = i, [MIRRORED_CELL] = CELLS - 1 - i, [FIRST_CELL] = 0};
    uint64_t value = mix(mix(step->formula, (uint64_t)i), (uint64_t)step->constant + (uint64_t)run->pass);
    if (formula->keeps_old) value = mix(value, defined(run, out->cells[i]));
    for (int operand = 1; operand <= formula->inputs; operand++) {
      const struct block *in = reach_to_compute(run, step, operand);
      if (in == out && formula->source != SAME_CELL) run->memory.has_race = true;
      value = mix(value, defined(run, in->cells[sources[formula->source]]));
    }
    out->cells[i] = value;
  }
}

static void report(struct run *run, const struct step *step) {
  const struct block *block = reach(run, step->operands[0], cells_of(run, step), HOST, false);
  for (int i = 0; i < CELLS; i++)
    if (cells_of(run, step) >> i & 1) run->printed = mix(run->printed, defined(run, block->cells[i]));
}

static void wait(struct run *run, const struct step *step) { memory_wait(&run->memory, step->stream); }

static void assign(struct run *run, const struct step *step) {
  struct block *old = run->variables[step->operands[0]];
  run->variables[step->operands[0]] = run->variables[step->operands[1]];
  if (step->kind == SWAP) run->variables[step->operands[1]] = old;
}

static void resize(struct run *run, const struct step *step) { run->counted_cells = cells_of(run, step); }

static void (*const effects[END + 1])(struct run *, const struct step *) = {
    [ALLOCATE] = allocate, [RELEASE] = release, [COPY] = copy,   [CLEAR] = clear,   [COMPUTE] = compute,
    [REPORT] = report,     [WAIT] = wait,       [SWAP] = assign, [ASSIGN] = assign, [RESIZE] = resize,
};

static bool holds(const struct run *run, const struct step *step) {
  const struct condition *condition = &conditions[step->choice];
  return condition->holds_for >> (condition->is_of_pass ? run->pass : run->input) & 1;
}

static enum jump run_part(struct run *run, int at);

static enum jump run_second_part(struct run *run, int opener) {
  const int middle = program_middle(run->program, opener);
  return run->program->steps[middle].kind == OTHERWISE ? run_part(run, middle + 1) : NO_JUMP;
}

static enum jump run_switch(struct run *run, int opener) {
  const int value = run->input % 3;
  enum jump jump = value == 0 ? run_part(run, opener + 1) : NO_JUMP;
  if (value == 1 || (value == 0 && !jump && run->program->steps[opener].falls_through))
    jump = run_second_part(run, opener);
  return jump == BREAK ? NO_JUMP : jump;
}

static enum jump run_guard(struct run *run, int opener) {
  const enum jump jump = run_second_part(run, opener);
  run_part(run, opener + 1);
  return jump;
}

static enum jump run_loop(struct run *run, int opener) {
  const int outer_pass = run->pass, trips = trip_counts[run->program->steps[opener].choice].trips[run->input];
  enum jump jump = NO_JUMP;
  for (run->pass = 0; run->pass < trips && (!jump || jump == CONTINUE); run->pass++)
    jump = run_part(run, opener + 1);
  run->pass = outer_pass;
  return jump <= CONTINUE ? NO_JUMP : jump;
}

static enum jump run_shadow(struct run *run, int opener) {
  struct block **variable = &run->variables[run->program->steps[opener].operands[0]], *outer = *variable;
  *variable = run->memory.blocks;
  const enum jump jump = run_part(run, opener + 1);
  *variable = outer;
  return jump;
}

static void exchange(struct run *run, const struct step *step) {
  for (int variable = COUNT; variable < VARIABLE_LIMIT; variable++) {
    const int other = program_exchanged(step, variable);
    if (other > variable) assign(run, &(struct step){SWAP, {variable, other}});
  }
}

static void run_twice(struct run *run, int opener) {
  for (int call = 0; call < 2; call++) {
    run_part(run, opener + 1);
    exchange(run, &run->program->steps[opener]);
  }
}

static enum jump run_step(struct run *run, int at) {
  const struct step *step = &run->program->steps[at];
  switch (step->kind) {
  case JUMP: return holds(run, step) ? step->jump : NO_JUMP;
  case BRANCH: return holds(run, step) ? run_part(run, at + 1) : run_second_part(run, at);
  case SWITCH: return run_switch(run, at);
  case GUARD: return run_guard(run, at);
  case LOOP: return run_loop(run, at);
  case SHADOW: return run_shadow(run, at);
  case TWICE: run_twice(run, at); return NO_JUMP;
  case HELPER:
  case LAMBDA: run_part(run, at + 1); return NO_JUMP;
  case ALIAS:
    // An alias may be the address of the buffer's end.
    if (run->variables[step->operands[0]]->live_cells != extents[WHOLE].cells) run->memory.has_fault = true;
    return run_part(run, at + 1);
  default:
    if (effects[step->kind] && !program_omits(run->program, step)) effects[step->kind](run, step);
    return NO_JUMP;
  }
}

static enum jump run_part(struct run *run, int at) {
  const struct program *program = run->program;
  for (; at < program->length && program->steps[at].kind < OTHERWISE; at = program_after(program, at)) {
    const enum jump jump = run_step(run, at);
    if (jump) return jump;
  }
  return NO_JUMP;
}

struct outcome {
  uint64_t printed;
  bool has_fault, has_race;
};

static struct outcome outcome_of(const struct program *program) {
  struct outcome outcome = {0};
  for (int input = 0; input < INPUTS && !outcome.has_fault; input++) {
    struct run run = {.program = program, .counted_cells = extents[WHOLE].cells, .input = input};
    for (int i = 0; i < VARIABLE_LIMIT; i++) run.variables[i] = run.memory.blocks;
    if (run_part(&run, 0) == GOTO) run_part(&run, program_find(program, 0, program->length, CLEANUP));
    memory_leave(&run.memory);
    outcome.printed = mix(outcome.printed, run.printed);
    outcome.has_fault |= run.memory.has_fault;
    outcome.has_race |= run.memory.has_race;
  }
  return outcome;
}

bool model_is_well_defined(const struct program *program) {
  if (!structure_is_sound(program)) return false;
  const struct outcome outcome = outcome_of(program);
  return !outcome.has_fault && !outcome.has_race;
}

// Races do not count, since the runtime makes the host wait for a merged buffer.
bool model_agree(const struct program *first, const struct program *second) {
  const struct outcome outcome = outcome_of(second);
  return !outcome.has_fault && outcome.printed == outcome_of(first).printed;
}

bool model_is_unsafe(const struct program *program, int pair) {
  struct program merged = *program;
  merged.pairs[pair].is_merged = true;
  return !model_agree(program, &merged);
}
