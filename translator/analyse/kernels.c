// Finds what a kernel reads, writes and polls by following its pointers through its body and callees.
//
// A value stands for the set of places that it may point to. Each variable that can hold pointers is a
// cell that collects every value it is ever given, and each chain of calls has its own cells, so a
// helper that reads one array and writes another keeps them apart. The walk repeats until nothing grows.
#include <string.h>

#include "analyse.h"

typedef uint64_t places;

enum {
  PARAMETER_BITS = 32, // bit i: the objects that parameter i points to
  LAST_CELL_BIT = 60,  // the bits between: a cell whose address is taken
  MAX_CALL_DEPTH = 64,
  MAX_STEPS = 2000000,
};
#define BIT(index) ((places)1 << (index))
#define PARAMETERS (BIT(PARAMETER_BITS) - 1)
#define ON_CHIP BIT(61) // a local or __shared__ variable that is no cell
#define GLOBAL BIT(62)  // a __device__, __constant__ or __managed__ variable
#define CELLS (ON_CHIP - 1 - PARAMETERS)

struct cell {
  places contents, address;
};

struct frame {
  const struct function *function;
  const struct frame *caller;
  places self, result;
  unsigned depth;
};

static struct walk {
  struct summary summary;
  struct map cells, frames;
  places addressed[LAST_CELL_BIT + 1]; // the contents of cells whose address is taken
  unsigned next_bit, steps;
  unsigned loops; // how many of those around this point may spin
  bool grew, polls, publishes;
  struct frame *frame;
} walk;

static places value(const struct node *node);
static places place(const struct node *node);

static void add(places *set, places more) {
  walk.grew |= (more & ~*set) != 0;
  *set |= more;
}

static void touch(const struct node *node, places where, bool writes, const char *why) {
  if (where & ANY_OBJECT && !walk.summary.why_open)
    walk.summary.why_open = format("%s %s", span_site(node->span), why);
  *(writes ? &walk.summary.writes : &walk.summary.reads) |= where & (PARAMETERS | ANY_OBJECT);
}

static places open_up(const struct node *node, const char *why) {
  touch(node, ANY_OBJECT, true, why);
  return ANY_OBJECT;
}

static void *entry(struct map *map, const void *owner, const void *key, size_t size) {
  const void *pair[] = {owner, key};
  void **slot = map_slot(map, (const void *)pair, sizeof pair);
  return *slot ? *slot : (*slot = allocate(size));
}

static struct cell *cell_for(const struct frame *frame, const void *key) {
  return entry(&walk.cells, frame, key, sizeof(struct cell));
}

static places contents_at(places where) {
  places contents = where & ~CELLS ? ANY_OBJECT : 0;
  for (unsigned bit = PARAMETER_BITS; bit <= LAST_CELL_BIT; bit++)
    if (where & BIT(bit)) contents |= walk.addressed[bit];
  return contents;
}

// What is stored anywhere else is unknown when it is loaded again.
static void store_at(places where, places stored) {
  for (unsigned bit = PARAMETER_BITS; bit <= LAST_CELL_BIT; bit++)
    if (where & BIT(bit)) add(&walk.addressed[bit], stored);
}

static places address_of_cell(struct cell *cell) {
  if (!cell->address)
    add(&cell->address, BIT(walk.next_bit < LAST_CELL_BIT ? walk.next_bit++ : LAST_CELL_BIT));
  store_at(cell->address, cell->contents);
  return cell->address;
}

static places cell_get(const struct cell *cell) { return cell->contents | contents_at(cell->address); }

static void cell_put(struct cell *cell, places stored) {
  add(&cell->contents, stored);
  store_at(cell->address, stored);
}

// A lambda finds what it captured in a caller's frame or, coming from the host, in itself.
static struct cell *cell_of(const struct variable *variable) {
  if (variable->storage >= STORAGE_STATIC || variable->is_block_shared) return NULL;
  if (!variable->is_alias && !holds_pointers(variable->type)) return NULL;
  for (const struct frame *frame = walk.frame; frame; frame = frame->caller)
    if (frame->function == variable->owner) return cell_for(frame, variable);
  struct cell *captured = cell_for(walk.frame, variable);
  cell_put(captured, variable->owner && !variable->is_alias ? contents_at(walk.frame->self) : ANY_OBJECT);
  return captured;
}

static void evaluate_kids(const struct node *node, size_t first) {
  for (size_t i = first; i < node->kids.count; i++) value(kid(node, i));
}

static places union_of_kids(const struct node *node, size_t first, places (*of)(const struct node *node)) {
  places all = 0;
  for (size_t i = first; i < node->kids.count; i++) all |= of(kid(node, i));
  return all;
}

static places place_of_variable(const struct variable *variable) {
  struct cell *cell = cell_of(variable);
  if (cell) return variable->is_alias ? cell_get(cell) : address_of_cell(cell);
  if (variable->is_alias) return variable->is_block_shared ? ON_CHIP : ANY_OBJECT;
  return variable->storage >= STORAGE_STATIC && !variable->is_block_shared ? GLOBAL : ON_CHIP;
}

static places place_of_temporary(const struct node *node, places contents) {
  if (!holds_pointers(node->type)) return ON_CHIP;
  struct cell *cell = cell_for(walk.frame, node);
  cell_put(cell, contents);
  return address_of_cell(cell);
}

static places place_of_member(const struct node *node) {
  evaluate_kids(node, 1);
  const places object = node->is_arrow ? value(kid(node, 0)) : place(kid(node, 0));
  const struct type *type = node->is_arrow ? kid(node, 0)->type->target : kid(node, 0)->type;
  // One member of a union may be stored as a number and loaded as a pointer.
  if (type->record && type->record->is_union) store_at(object, ANY_OBJECT);
  if (!node->is_alias) return object;
  touch(node, object, false, "follows a reference that it loads");
  return contents_at(object);
}

static bool is_value_list(const struct node *list) {
  const struct type *element = kid(list, 0)->type;
  return element->kind != list->type->kind || element->record != list->type->record;
}

static places call(const struct node *node);

static places place(const struct node *node) {
  switch (node->kind) {
  case NODE_VARIABLE: return place_of_variable(node->variable);
  case NODE_MEMBER:
  case NODE_MEMBER_POINTER: return place_of_member(node);
  case NODE_SUBSCRIPT:
  case NODE_DEREFERENCE:
    evaluate_kids(node, 1);
    return kid(node, 0)->type->kind == TYPE_POINTER ? value(kid(node, 0)) : place(kid(node, 0));
  case NODE_REINTERPRET: {
    const places where = place(last_kid(node));
    store_at(where, ANY_OBJECT);
    return where;
  }
  case NODE_PARENTHESES: return place(kid(node, 0));
  case NODE_CALL: return names_memory(node) ? call(node) : place_of_temporary(node, call(node));
  case NODE_CONVERSION:
  case NODE_CAST:
    if (node->type->kind == TYPE_RECORD || node->type->kind == TYPE_ARRAY) return place(last_kid(node));
    return place_of_temporary(node, value(node)) |
           (names_memory(strip_casts(node)) ? place(strip_casts(node)) : 0);
  case NODE_CONDITIONAL: return value(kid(node, 0)), union_of_kids(node, 1, place);
  case NODE_COMMA:
  case NODE_CHOICE: return evaluate_kids(node, 0), union_of_kids(node, 0, place);
  case NODE_ASSIGN:
  case NODE_STEP: return value(node), place(kid(node, 0));
  case NODE_LIST: // int &r{x}
    return place_of_temporary(node, value(node)) |
           (node->kids.count == 1 && !is_value_list(node) ? place(kid(node, 0)) : 0);
  default: return place_of_temporary(node, value(node));
  }
}

static void note_volatile(places where, bool writes) {
  if (!(where & (PARAMETERS | GLOBAL | ANY_OBJECT))) return;
  walk.publishes |= writes;
  walk.polls |= !writes && walk.loops;
}

// A variable that is used by name alone never needs an address.
static struct cell *direct_cell(const struct node *node) {
  const bool is_plain = node->kind == NODE_VARIABLE && !node->variable->is_alias;
  return is_plain ? cell_of(node->variable) : NULL;
}

static places load(const struct node *node) {
  if (node->type->kind == TYPE_ARRAY) return place(node);
  const struct cell *cell = direct_cell(node);
  if (cell) return cell_get(cell);
  const places where = place(node);
  if (node->use >= USE_READ) touch(node, where, false, "reads through a pointer that it loads or computes");
  if (node->type->is_volatile) note_volatile(where, false);
  return holds_pointers(node->type) ? contents_at(where) : 0;
}

static places assign(const struct node *node) {
  const struct node *target = strip(kid(node, 0));
  const bool replaces = node->kind == NODE_ASSIGN && equal(node->name, "=");
  const places stored = replaces ? value(kid(node, 1)) : (evaluate_kids(node, 1), value(target));
  struct cell *cell = direct_cell(target);
  if (cell) return cell_put(cell, stored), stored;
  const places where = place(target);
  touch(target, where, true, "writes through a pointer that it loads or computes");
  if (target->type->is_volatile) note_volatile(where, true);
  store_at(where, stored);
  return stored;
}

static places convert(const struct node *node) {
  const struct node *operand = last_kid(node);
  const places operand_value = value(operand);
  if (node->type->kind != TYPE_POINTER) return holds_pointers(node->type) ? operand_value : 0;
  if (operand->type->kind == TYPE_INTEGER) return operand->is_constant ? 0 : ANY_OBJECT;
  // Through a pointer of another type, a cell can be given a pointer that was never seen as one.
  const bool changes_type = node->kind == NODE_CAST && operand->type->target && !node->type->target->is_const;
  if (changes_type) store_at(operand_value, ANY_OBJECT);
  return operand_value;
}

static places operand_of(const struct node *operand) {
  return operand->use == USE_ADDRESS ? place(operand) : value(operand);
}

static void note_library_polling(const struct node *node, places where) {
  const char *name = node->function->name;
  const bool is_atomic_class = node->function->family == FAMILY_CCCL;
  const bool sees_host =
      ends_with(name, "_system") || is_among(name, "__ldcv __nv_atomic_*") ||
      (is_atomic_class && is_among(name, "load exchange compare_exchange* fetch_* operator* test*"));
  if (!(where & (PARAMETERS | GLOBAL | ANY_OBJECT))) return;
  if (sees_host && !node->function->is_conversion &&
      !is_among(name, "__ldcv load __nv_atomic_load* __nv_atomic_store* operator= test __threadfence*"))
    walk.summary.updates |= where & (PARAMETERS | ANY_OBJECT);
  walk.polls |= (sees_host && walk.loops) || (is_atomic_class && equal(name, "wait"));
  walk.publishes |=
      (sees_host && !is_among(name, "__ldcv load")) || (is_atomic_class && equal(name, "store"));
}

// The pointers in these, which a callback may use, lead only to the library's own memory.
static bool keeps_to_itself(const struct type *type) {
  return is_stream(type) || is_standard(type, "mutex recursive_mutex condition_variable") ||
         (type->record && type->record->family == FAMILY_C &&
          is_among(type->record->name, "pthread_* _IO_FILE"));
}

static places lend_to_library(const struct node *node, const struct node *operand) {
  const struct type *declared = operand == node->object ? NULL : parameter_type(node, operand->place);
  const struct type *type = declared ? declared : operand->type;
  const bool is_indirect = operand->use == USE_ADDRESS || type->kind == TYPE_POINTER;
  const struct type *object =
      type->kind == TYPE_POINTER || type->kind == TYPE_REFERENCE ? type->target : type;
  const bool may_call_back =
      object->record && object->record->family == FAMILY_USER && object->record->has_methods;
  if (may_call_back && !node->function->is_generated) open_up(node, "hands its own class to a library");

  const bool only_read = operand == node->object ? node->function->is_const
                                                 : object->is_const || equal(node->function->name, "printf");
  const places given = operand_of(operand);
  const places beyond = !holds_pointers(object) || keeps_to_itself(object) ? 0
                        : is_indirect                                      ? contents_at(given)
                                                                           : given;
  if (is_indirect) touch(node, given, !only_read, "passes on a pointer that it loads or computes");
  // A copy, or a move, takes the pointers along and follows none.
  const bool only_copies =
      node->function->is_generated || is_among(node->function->name, "move forward swap min max");
  if (!only_copies)
    touch(node, beyond | (object->record && reach_of(object) & (REACH_DEEP | REACH_LENDS) ? ANY_OBJECT : 0),
          true, "passes stored pointers to a library");
  note_library_polling(node, given | beyond);
  return (is_indirect ? given : 0) | beyond;
}

static places call_library(const struct node *node) {
  const char *name = node->function->name;
  if (is_among(name, "tex1D* tex2D* tex3D* texCube* surf1D* surf2D* surf3D* surfCube*"))
    touch(node, ANY_OBJECT, starts_with(name, "surf"), "uses a texture or surface");
  if (starts_with(name, "cudaGraph")) open_up(node, "launches or changes a graph");
  walk.publishes |= is_among(name, "__threadfence_system atomic_thread_fence");
  places all = 0;
  EACH(operand, node->kids) all |= lend_to_library(node, *operand);
  // It may store any of these through any other, or bytes that turn out to be a pointer.
  EACH(operand, node->kids) {
    const bool is_untyped =
        (*operand)->type->kind == TYPE_POINTER && (*operand)->type->target->kind == TYPE_VOID;
    if ((*operand)->use == USE_ADDRESS || (*operand)->type->kind == TYPE_POINTER)
      store_at(operand_of(*operand), (all & ~CELLS) | (is_untyped ? ANY_OBJECT : 0));
  }
  if (equal(name, "malloc")) return GLOBAL;
  if (node->function->is_constructor && node->function->is_generated) return all;
  if (!names_memory(node) && !holds_pointers(node->type)) return 0;
  // CUDA's own classes, such as a thread block's group, point only to CUDA's own memory.
  const bool is_cudas_own = node->function->family == FAMILY_CUDA && node->type->record;
  return all ? all : is_cudas_own ? ON_CHIP : ANY_OBJECT;
}

static struct frame *frame_for(const struct node *node) {
  for (const struct frame *frame = walk.frame; frame; frame = frame->caller)
    if (frame->function == node->function) return (struct frame *)frame; // recursion shares its cells
  struct frame *frame = entry(&walk.frames, walk.frame, node, sizeof *frame);
  frame->function = node->function;
  frame->caller = walk.frame;
  frame->depth = walk.frame->depth + 1;
  return frame;
}

static places call_own(const struct node *node) {
  const struct function *callee = node->function;
  struct frame *caller = walk.frame, *frame = frame_for(node);
  for (size_t i = 0; i < node->argument_count; i++) {
    const places argument = operand_of(kid(node, i));
    if (i < callee->parameters.count) cell_put(cell_for(frame, callee->parameters.items[i]), argument);
  }
  if (node->object) add(&frame->self, operand_of(node->object));
  if (callee->is_constructor) add(&frame->self, place_of_temporary(node, 0));
  if (frame->depth > MAX_CALL_DEPTH) return open_up(node, "nests its calls too deeply to follow");
  if (frame->depth > caller->depth) {
    walk.frame = frame;
    value(callee->body);
    walk.frame = caller;
  }
  return callee->is_constructor ? contents_at(frame->self & CELLS) : frame->result;
}

static places call(const struct node *node) {
  const struct function *callee = node->function;
  if (node->configuration) value(node->configuration);
  if (callee && !node->is_dynamic && callee->body) return call_own(node);
  if (callee && !node->is_dynamic && (callee->family != FAMILY_USER || callee->is_generated))
    return call_library(node);
  evaluate_kids(node, 0);
  return open_up(node, "calls a function whose body cannot be seen");
}

static void declare(const struct node *node) {
  struct cell *cell = cell_of(node->variable);
  evaluate_kids(node, 0);
  if (cell && node->has_initializer) cell_put(cell, operand_of(last_kid(node)));
}

// The loop reads the range, and its variable stands for an element.
static void range_for(const struct node *node) {
  const struct node *range = kid(node, node->kids.count - 2);
  const struct variable *element = kid(node, node->kids.count - 3)->variable;
  const places where = range->type->kind == TYPE_ARRAY ? place(range) : open_up(node, "loops over a class");
  touch(node, where, false, "reads through a pointer that it loads or computes");
  struct cell *cell = element ? cell_of(element) : NULL;
  if (cell) cell_put(cell, element->is_alias ? where : contents_at(where));
}

static void run_asm(const struct node *node) {
  EACH(operand, node->kids)
    if ((*operand)->type->kind == TYPE_POINTER && names_memory(*operand))
      store_at(place(*operand), ANY_OBJECT);
  if (!strchr(node->name, '[') && !strstr(node->name, "call")) return;
  open_up(node, "has asm that touches memory");
  const bool sees_host = strstr(node->name, ".volatile") || strstr(node->name, ".sys");
  walk.polls |= sees_host && walk.loops;
  walk.publishes |= sees_host;
}

static void run_statement(const struct node *node) {
  if (node->kind == NODE_DECLARATION) {
    declare(node);
  } else if (node->kind == NODE_RETURN) {
    if (node->kids.count) add(&walk.frame->result, operand_of(kid(node, 0)));
  } else {
    if (node->kind == NODE_RANGE_FOR) range_for(node);
    if (node->kind == NODE_ASM) run_asm(node);
    const bool waits = is_loop(node) && loop_may_spin(node);
    walk.loops += waits;
    evaluate_kids(node, 0);
    walk.loops -= waits;
  }
}

// An element may be a value to copy or a place to refer to.
static places element_of(const struct node *node) {
  const bool may_bind =
      node->type->kind != TYPE_ARRAY && names_memory(node->type->record ? strip(node) : node);
  const bool may_bind_const = node->kind == NODE_CONVERSION && node->type->is_const;
  return value(node) | (may_bind || may_bind_const ? place(node) : 0);
}

static places list(const struct node *node) {
  const places elements = union_of_kids(node, 0, element_of);
  const bool initializes_member =
      walk.frame->function->is_constructor && node->parent == walk.frame->function->body;
  if (initializes_member) store_at(walk.frame->self, elements);
  return elements;
}

static places value(const struct node *node) {
  if (++walk.steps > MAX_STEPS) return open_up(node, "is too large to follow");
  if (node->type->record && node->type->record->has_unseen_code)
    open_up(node, "uses a class that runs code of its own, such as a destructor");
  if (node->is_constant) return 0;
  if (names_memory(node)) return load(node);
  if (is_statement(node)) return run_statement(node), 0;
  switch (node->kind) {
  case NODE_CALL: return call(node);
  case NODE_ASSIGN:
  case NODE_STEP: return assign(node);
  case NODE_ADDRESS: return place(kid(node, 0));
  case NODE_CONVERSION:
  case NODE_CAST: return convert(node);
  case NODE_THIS:
    return walk.frame->function->class_of && walk.frame->function->class_of->is_closure ? ANY_OBJECT
                                                                                        : walk.frame->self;
  case NODE_STRING: return ON_CHIP;
  case NODE_LIST:
  case NODE_LAMBDA: return list(node);
  case NODE_NEW:
  case NODE_ATOMIC:
    touch(node, union_of_kids(node, 0, value), true, "writes through a pointer that it loads or computes");
    return node->kind == NODE_NEW && !node->is_placed ? GLOBAL : ANY_OBJECT;
  case NODE_DEFAULT_ARGUMENT: return open_up(node->parent, "uses a default argument that is not a constant");
  case NODE_UNKNOWN: return open_up(node, "has a construct that is not followed");
  case NODE_OPERANDS: return evaluate_kids(node, 0), holds_pointers(node->type) ? ANY_OBJECT : 0;
  default: {
    const places operands = union_of_kids(node, 0, value);
    if (node->kind == NODE_BINARY && node->type->kind == TYPE_POINTER &&
        kid(node, kid(node, 0)->type->kind != TYPE_POINTER)->is_constant)
      return ANY_OBJECT; // (char *)0 + address
    return holds_pointers(node->type) || node->type->kind == TYPE_ARRAY ? operands : 0;
  }
  }
}

struct summary summarise_kernel(const struct function *kernel) {
  if (!kernel->body) return (struct summary){.writes = ANY_OBJECT, .why_open = "its body is in another file"};
  struct frame frame = {.function = kernel};
  walk = (struct walk){.next_bit = PARAMETER_BITS, .frame = &frame};
  for (size_t i = 0; i < kernel->parameters.count; i++)
    cell_put(cell_for(&frame, kernel->parameters.items[i]), i < PARAMETER_BITS ? BIT(i) : ANY_OBJECT);
  if (kernel->class_of) {
    struct cell *object = cell_for(&frame, kernel);
    cell_put(object, BIT(PARAMETER_BITS - 1));
    frame.self = address_of_cell(object);
  }
  do {
    walk.grew = false;
    value(kernel->body);
  } while (walk.grew && walk.steps <= MAX_STEPS);
  // The host trades with a polling kernel what it reads, and what it writes if it says when that is done.
  if (walk.polls) walk.summary.polls = walk.summary.reads | (walk.publishes ? walk.summary.writes : 0);
  walk.summary.waits = walk.polls;
  walk.frame = NULL;
  return walk.summary;
}

void summary_merge(struct summary *into, struct summary other) {
  into->reads |= other.reads;
  into->writes |= other.writes;
  into->polls |= other.polls;
  into->updates |= other.updates;
  into->waits |= other.waits;
  if (!into->why_open) into->why_open = other.why_open;
}
