// The fourth rung: a library call runs on the host, so what it touches is held for the call.
//
//   fread(p, 4, n, f)  ->  fread(ADSM_INOUT((adsmSize)(4) * (adsmSize)(n), p), 4, n, f)
//   memcpy(p, q, n)    ->  ADSM_COPY(memcpy)(p, q, n)
#include <string.h>

#include "../analyse/algorithms.h"
#include "extents.h"
#include "plan.h"
#include "print.h"

struct site {
  struct plan *plan;
  const struct node *call;
  const struct model *model;
  bool is_cxx;
};

static void hold(const struct site *site, const struct node *operand, enum layer layer, const char *macro,
                 const char *extent) {
  if (is_braced(operand)) return;
  if (has_fragile_literal(site->plan, site->call)) {
    plan_escape(site->plan, site->call, operand, NULL);
    return;
  }
  plan_wrap(site->plan, operand, layer, macro, extent);
  plan_end_holds(site->plan, site->call);
}

static void hold_everything(const struct site *site, const struct node *operand) {
  plan_remark(site->plan, operand->span,
              "every object is held for this call: its pointers go deeper than can be followed");
  hold(site, operand, LAYER_POINTER, "ADSM_EVERYTHING", NULL);
}

// The size is evaluated once more for the hold, so no operand of the call may have a side effect.
static const char *size_text(const struct node *call, size_t index) {
  if (index >= call->argument_count || kid(call, index)->type->kind != TYPE_INTEGER) return NULL;
  for (size_t i = 0; i < call->argument_count; i++)
    if (has_side_effects(kid(call, i)) && !(kid(call, index)->is_constant)) return NULL;
  return print_checked(kid(call, index));
}

static const char *factor_text(const struct node *call, const struct type *pointer, int factor) {
  if (factor != FACTOR_ELEMENT) return size_text(call, (size_t)factor);
  return pointer->target->size > 0 ? format("%lld", pointer->target->size) : NULL;
}

static const char *counted_extent(const struct node *call, const struct type *pointer, const int *factors) {
  const char *first = factor_text(call, pointer, factors[0]);
  if (!first || factors[1] == FACTOR_NONE) return first ? as_macro_argument(first) : "ADSM_REST";
  const char *second = factor_text(call, pointer, factors[1]);
  return second ? format("(adsmSize)(%s) * (adsmSize)(%s)", first, second) : "ADSM_REST";
}

const char *extent_text(enum extent extent) {
  switch (extent) {
  case EXTENT_STRING: return "ADSM_STRING";
  case EXTENT_TOKENS: return "ADSM_TOKENS";
  case EXTENT_POINTER: return "sizeof(void *)";
  case EXTENT_SCALAR: return format("%d", SCALAR_SIZE);
  case EXTENT_OBJECT: return "ADSM_OBJECT";
  default: return "ADSM_REST";
  }
}

static const char *extent_of(const struct site *site, const struct type *pointer, struct word word) {
  const bool can_count = word.extent == EXTENT_COUNTED && !site->plan->function->in_extended_lambda;
  return can_count ? counted_extent(site->call, pointer, word.factors) : extent_text(word.extent);
}

// Whether the call's format is a literal with none of these conversions.
static bool format_lacks(const struct node *call, const char *conversions) {
  const size_t named = call->signature ? call->signature->parameters.count : 0;
  const struct node *pattern = named && named <= call->argument_count ? strip(kid(call, named - 1)) : call;
  if (pattern->kind != NODE_STRING) return false;
  for (const char *at = pattern->name; (at = strchr(at, '%'));) {
    at += 1 + strspn(at + 1, "-+ #'0123456789.*$hljztqL");
    if (*at && strchr(conversions, *at)) return false;
    if (*at) at++;
  }
  return true;
}

// printf reads strings, and stores through %n. scanf stores one value or a string through each pointer.
static void hold_formatted(const struct site *site, const struct node *pointer, bool scans) {
  const struct type *target = strip_casts(pointer)->type->target;
  const bool is_number =
      target && target->size > 1 && (target->kind == TYPE_INTEGER || target->kind == TYPE_FLOATING);
  if (scans && is_number && format_lacks(site->call, "sc[SC"))
    hold(site, pointer, LAYER_POINTER, "ADSM_WRITE_AT", NULL);
  else if (scans || !format_lacks(site->call, "n"))
    hold(site, pointer, LAYER_POINTER, "ADSM_INOUT", "ADSM_REST");
  else if (!format_lacks(site->call, "sS"))
    hold(site, pointer, LAYER_POINTER, "ADSM_IN", is_number ? "ADSM_REST" : "ADSM_STRING");
}

static bool holds_deep_pointers(const struct type *type) {
  if (type->kind == TYPE_ARRAY) return holds_deep_pointers(type->target);
  if (!type->record) return is_data_pointer(type) && holds_pointers(type->target);
  EACH(part, type->record->parts)
    if (holds_deep_pointers(*part)) return true;
  return false;
}

// The pointers can be found only where it is known how many there are: in a whole array or variable.
static void hold_stored_pointers(const struct site *site, const struct node *pointer, bool is_single) {
  const struct node *bare = strip_casts(pointer);
  const bool is_array = bare->type->kind == TYPE_ARRAY && bare->type->size > 0;
  const bool is_variable = bare->kind == NODE_ADDRESS && strip(kid(bare, 0))->kind != NODE_SUBSCRIPT &&
                           root_variable(strip(kid(bare, 0)));
  if (bare->is_constant || is_program_arguments(bare)) return;
  if (is_single)
    hold(site, pointer, LAYER_POINTER, "ADSM_REACH_AT", NULL);
  else if ((!is_array && !is_variable) || holds_deep_pointers(bare->type->target))
    hold_everything(site, pointer);
  else
    hold(site, bare, LAYER_REACH, is_array ? "ADSM_REACH" : "ADSM_REACH_AT", NULL);
}

static enum action implied_by_type(const struct site *site, const struct type *type) {
  const struct type *target = type->target;
  const struct function *function = site->call->function;
  const bool is_c = function->family == FAMILY_C, is_foreign = model_is_foreign(function);
  if (target->kind == TYPE_VOID && !is_c && !is_foreign) return ACTION_NONE;
  // The pointers in these are the library's own.
  const bool is_opaque =
      target->record &&
      is_among(target->record->name,
               "tm __va_list* __jmp_buf_tag sigaction re_pattern_buffer pthread_* ucontext_t");
  if (holds_pointers(target) && !is_opaque && (is_foreign || (is_c && !model_has(function, TRAIT_WAITS))))
    return ACTION_FOLLOW;
  return target->is_const ? ACTION_READ : ACTION_WRITE;
}

static void plan_pointer(const struct site *site, const struct node *pointer, const struct type *type,
                         struct word word) {
  if (is_left_to_device(site->call, pointer)) return;
  if (word.action == ACTION_AUTO ||
      (site->is_cxx && (word.action == ACTION_CALLBACK || type->target->kind == TYPE_VOID)))
    word = (struct word){.action = implied_by_type(site, type)};
  if (word.action == ACTION_HOST) word.action = type->target->is_const ? ACTION_READ : ACTION_WRITE;
  if (word.action == ACTION_NONE || word.action == ACTION_COPY) return;
  if (word.action == ACTION_MAP || word.action == ACTION_CALLBACK) {
    plan_escape(site->plan, site->call, pointer, word.action == ACTION_CALLBACK ? "*" : NULL);
    return;
  }
  if (word.action == ACTION_FOLLOW) hold_stored_pointers(site, pointer, word.extent == EXTENT_POINTER);
  if (site->is_cxx &&
      (reach_of(type->target) & REACH_FOLLOWS ||
       (is_data_pointer(type->target) && type->target->target->size == 1)) &&
      !is_program_arguments(pointer))
    hold_everything(site, pointer);
  // strtok(NULL, ...) goes on in the last string.
  if (value_is_private(pointer) && word.extent != EXTENT_TOKENS) return;
  if (strip_casts(pointer)->is_constant && pointer->span.source)
    edit_wrap(pointer->span, LAYER_PREFIX, "(char *)", "");
  if (word.extent == EXTENT_FORMAT)
    hold_formatted(site, pointer, word.action == ACTION_WRITE);
  else
    hold(site, pointer, LAYER_POINTER, word.action == ACTION_READ ? "ADSM_IN" : "ADSM_INOUT",
         extent_of(site, type, word));
}

// These hide their arguments' types, so later calls cannot tell what to hold.
static bool erases_types(const struct node *call) {
  const struct function *function = call->function;
  if (!function->class_of) return is_among(function->name, "async make_any");
  return is_among(function->class_of->name, "function packaged_task thread jthread any") &&
         (function->is_constructor || is_among(function->name, "operator= emplace"));
}

// std::ref(local)
static bool refers_to_private(const struct node *operand) {
  const struct node *call = strip(operand);
  return call->kind == NODE_CALL && model_of(call->function) && is_among(call->function->name, "ref cref") &&
         call->argument_count == 1 && place_is_private(kid(call, 0)) &&
         !(reach_of(kid(call, 0)->type) & REACH_FOLLOWS);
}

// A function object keeps a copy, and loads what a lambda's result refers to. A thread's arguments are only
// moved or bound, and its function is the user's.
static void check_erased(const struct site *site, const struct node *operand, const struct type *type,
                         unsigned reach) {
  const struct record *record = type->record;
  if ((record && record == site->call->function->class_of) || refers_to_private(operand)) return;
  if (record && record->family == FAMILY_USER && reach & REACH_LENDS && !(reach & REACH_OWNS)) {
    *map_slot(&site->plan->read_results, (const void *)&type->record, sizeof(const struct record *)) =
        type->record;
    if (record->is_closure) return;
  }
  plan_map_everything(site->plan, operand->span, "the library keeps a way to shared memory, to use it later",
                      "pass it a lambda that captures by reference");
}

static void hold_beyond(const struct site *site, const struct node *operand, const struct type *type,
                        bool is_pointer) {
  if (is_left_to_device(site->call, operand)) return;
  // Thrust's iterators get their methods from an empty base, which works on what derives from it.
  const struct type *given = is_pointer ? strip(operand)->type->target : strip(operand)->type;
  if (type->record && type->record->family == FAMILY_CCCL && given && given->record) type = given;
  const unsigned reach = reach_in_call(site->call, operand, type);
  if (reach & REACH_FOLLOWS && operand != site->call->object && erases_types(site->call))
    check_erased(site, operand, type, reach);
  plan_reach(site->plan, operand, reach, is_pointer);
}

static void hold_place(const struct site *site, const struct node *place, bool writes) {
  if (is_braced(place)) return;
  plan_wrap_place(site->plan, place, writes ? "ADSM_WRITE" : "ADSM_SHOW");
}

static void plan_object(const struct site *site, const struct node *object) {
  const struct node *call = site->call;
  const bool writes = !is_accessor(call) && !call->function->is_const;
  hold_beyond(site, object, call->is_arrow ? object->type->target : object->type, call->is_arrow);
  if (call->is_arrow ? value_is_private(object) : place_is_private(object)) return;
  if (call->is_arrow)
    hold(site, object, LAYER_POINTER, writes ? "ADSM_WRITE_AT" : "ADSM_READ_AT", NULL);
  else
    hold_place(site, object, writes);
}

static bool has_address(const struct node *node) {
  for (node = strip(node); node; node = enclosing_object(node))
    if (node->has_no_address) return false;
  return true;
}

static void plan_reference(const struct site *site, const struct node *argument, const struct type *target,
                           struct word word) {
  if (word.action == ACTION_NONE) return;
  if (is_data_pointer(target) && (word.action != ACTION_CALLBACK || !site->is_cxx))
    plan_pointer(site, argument, target, word);
  hold_beyond(site, argument, target, false);
  // A reference to a bit-field binds to a copy, whose load is checked.
  if (!place_is_private(argument) && has_address(argument))
    hold_place(site, argument, !target->is_const && !is_accessor(site->call));
}

static void plan_argument(const struct site *site, const struct node *argument) {
  const struct type *declared = parameter_type(site->call, argument->place),
                    *type = declared ? declared : argument->type;
  const struct word word = host_word(site->call, argument);
  const struct type *passed = type->kind == TYPE_REFERENCE ? type->target : type;
  if (argument->kind == NODE_CONSTANT && !argument->span.source) return;
  if (model_is_foreign(site->call->function) && passed->record && holds_pointers(passed) &&
      word.action != ACTION_NONE && word.action != ACTION_COPY)
    hold_everything(site, argument);
  if (type->kind == TYPE_REFERENCE)
    plan_reference(site, argument, type->target, word);
  else if (is_data_pointer(type))
    plan_pointer(site, argument, type, word);
  else if (type->record && word.action == ACTION_MAP)
    plan_escape(site->plan, site->call, argument, NULL);
  else if (site->is_cxx)
    hold_beyond(site, argument, type, false);
}

static bool replace_callee(const struct site *site, const char *macro) {
  const struct node *call = site->call;
  struct source *source = call->span.source;
  if (!source || call->argument_count != 3 || !kid(call, 0)->span.source) return false;
  if (value_is_private(kid(call, 0)) &&
      (value_is_private(kid(call, 1)) || kid(call, 1)->type->kind != TYPE_POINTER))
    return true;
  span_need_edges(call->span);
  span_need_edges(kid(call, 0)->span);
  const size_t parenthesis = source_token_at(source, kid(call, 0)->span.begin) - 1;
  if (!equal(source_token_text(source, parenthesis), "(") ||
      source->tokens.items[parenthesis].begin <= call->span.begin)
    return false;
  site->plan->function->is_edited = true;
  edit_wrap((struct span){source, call->span.begin, source->tokens.items[parenthesis - 1].end}, LAYER_ACCESS,
            macro, ")");
  return true;
}

void plan_traits(struct plan *plan, const struct node *call) {
  const struct function *function = call->function;
  if (model_has(function, TRAIT_RETURNS_CODE)) plan_fact(plan, "takes *");
  if (model_has(function, TRAIT_FINDS_SYMBOLS)) plan_fact(plan, "takes dlsym");
  if (model_has(function, TRAIT_LOADS_KERNELS)) plan_fact(plan, "hides kernels");
  if (model_has(function, TRAIT_MPI)) plan_fact(plan, "mpi - %s", function->header);
  if (model_has(function, TRAIT_MAPS_ALL))
    plan_map_everything(plan, call->span,
                        format("what %s does with memory cannot be followed", function->name),
                        "do without it if you can");
}

// A memory resource of the library's hands out pieces of what the user's own gave it, out of sight.
static void check_resources(struct plan *plan, const struct node *call) {
  const struct function *function = call->function;
  if (!ends_with(function->name, "_resource") ||
      !(function->is_constructor || starts_with(function->name, "set_")))
    return;
  EACH(argument, call->kids) {
    const struct node *bare = strip_casts(*argument);
    const struct record *upstream = bare->type->kind == TYPE_POINTER ? bare->type->target->record : NULL;
    if (upstream && upstream->is_allocator && !(bare->kind == NODE_CALL && model_of(bare->function)))
      plan_map_everything(plan, call->span, "the library may pool what this resource gives",
                          "use the resource directly");
  }
}

// If `return local;` copies, the hold has to go around the statement.
static void plan_returned(struct plan *plan, const struct node *call, const struct node *local) {
  const struct node *statement = call;
  while (statement->parent && !is_statement(statement)) statement = statement->parent;
  struct span extent;
  if (!(reach_in_call(call, kid(call, 0), local->type) & REACH_FOLLOWS) || plan->function->is_constexpr)
    return;
  if (!statement_extent(statement, &extent)) {
    plan_map_everything(plan, call->span, "a copy here cannot be followed",
                        "give the class a move constructor");
    return;
  }
  plan->function->is_edited = true;
  plan_remark(plan, call->span,
              "every object is held while this is copied; give the class a move constructor");
  edit_wrap(extent, LAYER_STATEMENT, "{ adsmReleaseOnExit(); adsmAcquireWhole(ADSM_READING); ", " }");
}

void plan_library_call(struct plan *plan, const struct node *call) {
  const struct node *local = returned_local(call);
  if (local && local->type->record) {
    plan_returned(plan, call, local);
    return;
  }
  const enum family family = call->function->family;
  const struct site site = {plan, call, model_of(call->function),
                            family != FAMILY_C && family != FAMILY_CUDA && !model_is_foreign(call->function)};
  const size_t edits_before = call->span.source ? call->span.source->edits.count : 0;
  plan_traits(plan, call);
  check_resources(plan, call);
  if (site.model->tells_runtime) plan_device_call(plan, call);
  if (family == FAMILY_CCCL) plan_algorithm(plan, call);
  const bool is_replaced = !plan->function->is_constexpr &&
                           ((site.model->traits & TRAIT_COPIES && replace_callee(&site, "ADSM_COPY(")) ||
                            (site.model->traits & TRAIT_FILLS && replace_callee(&site, "ADSM_FILL(")));
  if (call->object) plan_object(&site, call->object);
  for (size_t i = 0; i < call->argument_count && !is_replaced; i++) plan_argument(&site, kid(call, i));
  if (call->span.source && call->span.source->edits.count > edits_before)
    plan_remark(plan, call->span, "what %s touches is held for the call, by its model", call->function->name);
}
