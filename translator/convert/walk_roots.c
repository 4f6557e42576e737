// Where walks start: at main, and at each function that something out of sight may call.
#include <string.h>

#include "walk.h"

// In nodes of the functions that are written out. Further calls are treated as calls to unseen code.
enum { MOST_WRITTEN_OUT = 1500000 };

struct walk walk;

static struct roots {
  struct map frames, is_reached, is_loose, loosened_records;
  functions loose;
  LIST(struct object *) addressed;
  size_t written_out;
} roots;

static bool is_first_time(struct map *set, const void *key, size_t size) {
  void **slot = map_slot(set, key, size);
  const bool is_first = !*slot;
  *slot = set;
  return is_first;
}

// A static function in a header is one function here, however many units have it.
static bool is_newly_reached(const struct function *function) {
  const struct span span = function->span;
  const char *key = format("%p %u %s", span.source ? (void *)file_of(span.source) : (const void *)function,
                           span.begin, function->symbol);
  return is_first_time(&roots.is_reached, key, strlen(key));
}

void loosen(struct function *function) {
  function = definition_of(function);
  if (function->body && function->on_host &&
      is_first_time(&roots.is_loose, (const void *)&function, sizeof(struct function *)))
    PUSH(roots.loose, function);
}

static bool is_called_implicitly(const struct function *method) {
  return method->is_constructor || method->is_conversion ||
         is_among(method->name, "operator* ~* begin end get");
}

void loosen_methods(const struct type *type) {
  while (type->target && type->kind != TYPE_FUNCTION) type = type->target;
  const struct record *record = type->record;
  if (!record || !is_first_time(&roots.loosened_records, (const void *)&record, sizeof(struct record *)))
    return;
  EACH(argument, record->template_arguments) loosen_methods(*argument);
  if (record->family != FAMILY_USER) return;
  EACH(part, record->parts) loosen_methods(*part);
  EACH(function, project.functions) {
    const struct record *owner = (*function)->class_of;
    const bool is_member = owner && equal(owner->name, record->name) && is_called_implicitly(*function);
    if (is_member || (!owner && is_among((*function)->name, "operator* swap"))) loosen(*function);
  }
}

struct pointers function_address(struct function *function) {
  function = definition_of(function);
  struct object *object = object_for(NULL, function, ORIGIN_FUNCTION);
  if (!object->function) PUSH(roots.addressed, object);
  object->function = function;
  return pointers_to(object);
}

struct frame *frame_for(struct function *function, const void *call, const void *variant) {
  const void *key[] = {walk.at.frame, function, call, variant};
  struct frame *frame = map_get(&roots.frames, (const void *)key, sizeof key);
  if (frame) return frame;
  for (const struct frame *outer = walk.at.frame; outer; outer = outer->caller)
    if (outer->function == function) return NULL;
  if (walk.at.frame && roots.written_out > MOST_WRITTEN_OUT) return NULL;
  EACH_NODE(node, function->body) roots.written_out++;
  is_newly_reached(function);
  frame = *map_slot(&roots.frames, (const void *)key, sizeof key) = NEW(struct frame);
  *frame = (struct frame){.function = function, .caller = walk.at.frame};
  return frame;
}

void give_up(const struct node *at, const char *why) {
  if (trace.why) return;
  trace.obstacle = at;
  trace.why = why;
}

static void start(bool is_loose) {
  walk.is_loose = is_loose;
  walk.here = NULL;
  if (record((struct event){.kind = is_loose ? EVENT_QUEUE : EVENT_JOIN})) PUSH(trace.entries, walk.here);
}

static void walk_from(struct function *function) {
  struct call call = {.node = function->body, .function = function, .self = pointers_outside()};
  for (size_t i = 0; i < function->parameters.count; i++)
    PUSH(call.arguments, (struct value){.to = pointers_outside()});
  memory_escape(enter(frame_for(function, NULL, walk.is_loose ? function : NULL), &call).to, function->body);
}

static bool declares_global(const struct function *function) {
  return !*function->name && kid(function->body, 0)->kind == NODE_DECLARATION;
}

static void walk_once(void) {
  start(false);
  EACH(function, project.functions)
    if (declares_global(*function) && (*function)->on_host) walk_from(*function);
  if (project.main) walk_from(project.main);
  record((struct event){.kind = EVENT_END});
  for (size_t i = 0; i < roots.loose.count; i++) {
    start(true);
    walk_from(roots.loose.items[i]);
    record((struct event){.kind = EVENT_END});
  }
  EACH(object, roots.addressed)
    if ((*object)->has_escaped) loosen((*object)->function);
}

static void settle(void) {
  for (size_t known = SIZE_MAX; known != memory_knowledge() + roots.loose.count;) {
    known = memory_knowledge() + roots.loose.count;
    walk_once();
  }
}

// A function that nothing calls may be a constructor by attribute, and an edit must not break it anyway.
// Callers tend to come last, and what they call needs no start of its own.
static void loosen_the_unreached(void) {
  for (size_t i = project.functions.count; i--;) {
    struct function *function = project.functions.items[i];
    if (!function->on_host || declares_global(function) || !is_newly_reached(function)) continue;
    loosen(function);
    start(true);
    walk_from(function);
  }
}

static void check_pragmas(const struct program *unit) {
  EACH(each, unit->sources)
    for (size_t i = 1; unit->uses_openmp && i < (*each)->tokens.count; i++)
      if (equal(source_token_text(*each, i), "omp") && equal(source_token_text(*each, i - 1), "pragma"))
        give_up(NULL, "the program runs code on several threads with OpenMP");
}

void walk_program(void) {
  walk = (struct walk){0};
  roots = (struct roots){0};
  trace = (struct trace){0};
  memory_reset();
  EACH(unit, project.units) check_pragmas(*unit);
  EACH(each, project.functions) {
    struct function *function = *each;
    const bool is_exported = project.is_open && function->is_visible && !function->is_inline;
    if (function->is_virtual || (is_exported && function != project.main)) loosen(function);
  }
  settle();
  loosen_the_unreached();
  settle();
  walk.is_recording = true;
  walk_once();
  trace_finish();
}
