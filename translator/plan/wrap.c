// Puts a macro around an expression, also where the text does not show the expression as such.
#include <string.h>

#include "extents.h"
#include "plan.h"

bool is_braced(const struct node *node) {
  if (!node->span.source) return false;
  if (strip(node)->kind == NODE_LIST) span_need_edges(node->span);
  return node->span.source->parsed.bytes[node->span.begin] == '{';
}

bool is_arrow_call(const struct node *node) {
  return node->kind == NODE_CALL && node->is_implicit && equal(node->function->name, "operator->");
}

bool is_conversion_call(const struct node *node) {
  return node->kind == NODE_CALL && node->is_implicit && !is_arrow_call(node);
}

static const struct node *copied_local(const struct node *node) {
  const struct node *call = strip(node);
  const bool constructs = call->kind == NODE_CALL && call->function && call->function->is_constructor;
  if (!constructs || call->argument_count != 1 || kid(call, 0)->span.begin != call->span.begin) return NULL;
  const struct node *source = strip(kid(call, 0));
  const bool is_local = source->kind == NODE_VARIABLE && source->variable->storage < STORAGE_STATIC &&
                        !source->variable->is_alias;
  return is_local ? source : NULL;
}

const struct node *returned_local(const struct node *node) {
  const struct node *context = context_of(node, NULL);
  return context && (context->kind == NODE_RETURN || context->kind == NODE_THROW) ? copied_local(node) : NULL;
}

// nvcc 13.0 turns {(a, b), c} into {((a, b), c)} where that makes a std::initializer_list, and so loses
// elements.
void plan_hide_comma(const struct node *node) {
  for (const struct node *outer = node->parent; outer && !is_statement(outer); outer = outer->parent)
    if (is_standard(outer->type, "initializer_list")) {
      edit_wrap(node->span, LAYER_RESTORE, "ADSM_LISTED(", ")");
      return;
    }
}

// [x] and [=] take no wrapper, so it goes ahead of the lambda.
static bool wrap_capture(const struct node *node, const char *before) {
  const struct node *capture = node;
  while (!capture->is_capture && capture->parent && strip(capture->parent) == strip(node))
    capture = capture->parent;
  if (!capture->is_capture || !capture->parent->span.source) return false;
  const struct variable *variable = strip(node)->kind == NODE_VARIABLE ? strip(node)->variable : NULL;
  const char *check = format("%s%s)", before, variable ? variable->name : "*this");
  // A lambda that lies inside the pack's expansion captures just one.
  const char *text = variable && variable->is_pack ? span_text(capture->parent->span) : NULL;
  if (text && strstr(text, "...")) check = format("ADSM_PACK(%s)", check);
  edit_wrap(capture->parent->span, LAYER_ACCESS, format("((void)%s, ", check), ")");
  plan_hide_comma(capture->parent);
  return true;
}

// A macro for a pointer may meet the text of a class that only turns into one.
static void spell_out_pointer(const struct node *pointer) {
  const struct node *bare = strip(pointer);
  if (is_conversion_call(bare) && bare->type->kind == TYPE_POINTER)
    edit_wrap(pointer->span, LAYER_CONVERSION, "+(", ")");
  struct text before = {0}, after = {0};
  for (; is_arrow_call(bare); bare = strip(bare->object)) {
    text_put(&before, "ADSM_ARROW(");
    text_put(&after, ")");
  }
  if (before.size) edit_wrap(pointer->span, LAYER_CONVERSION, before.bytes, after.bytes);
}

// There is no text to go around, so one prefix has all the wrappers of a member's `this`.
static void wrap_implicit_this(struct plan *plan, struct span member, const char *before) {
  const size_t key[] = {(size_t)member.source, member.begin, member.end};
  void **slot = map_slot(&plan->implicit_objects, key, sizeof key);
  const char *object = *slot ? *slot : "this";
  if (!strstr(object, before)) *slot = (void *)(object = format("%s%s)", before, object));
  edit_choose(member, LAYER_PREFIX, (struct choice){"this", strlen(object)}, format("%s->", object), "");
}

void plan_wrap(struct plan *plan, const struct node *node, enum layer layer, const char *macro,
               const char *argument) {
  const char *before = argument ? format("%s(%s, ", macro, argument) : format("%s(", macro);
  const struct node *parent = node->parent;
  plan->function->is_edited = true;
  if (!is_among(macro, "ADSM_READ* ADSM_PASS ADSM_MAPPED")) plan_keep_quiet(plan, node);
  if (wrap_capture(node, before)) return;
  plan_keep_declared_type(plan, node);
  if (node->span.source && (layer == LAYER_POINTER || layer == LAYER_UPDATE)) spell_out_pointer(node);
  if (node->span.source)
    edit_wrap(node->span, layer, before, ")");
  else if (node->kind == NODE_THIS && parent->span.source)
    wrap_implicit_this(plan, parent->span, before);
  else if (node->kind == NODE_DEFAULT_ARGUMENT)
    plan_map_everything(plan, parent->span, "a default argument here may lead to shared memory",
                        "write it out");
  else
    plan_map_everything(plan, parent->span, "an expression here has no text of its own to edit",
                        "write it out");
}

// A conversion or operator-> that gives a reference has no text but that of its object. The user's own
// checks what it returns, which serves a read, and the library's holds what the object points to.
static void hold_converted(struct plan *plan, const struct node *conversion, bool writes) {
  if (writes && conversion->function->family == FAMILY_USER)
    plan_reach(plan, conversion->object, REACH_DEEP | REACH_WRITES, false);
}

static bool is_odd_binding(const struct node *place) {
  return place->kind == NODE_VARIABLE && place->variable->may_have_no_address;
}

void plan_wrap_place(struct plan *plan, const struct node *place, const char *macro) {
  const bool writes = equal(macro, "ADSM_WRITE");
  if (strip(place)->is_implicit && names_memory(strip(place))) {
    hold_converted(plan, strip(place), writes);
  } else if (is_odd_binding(strip(place)) && place->span.source && !place->is_capture) {
    plan->function->is_edited = true;
    plan_keep_declared_type(plan, place);
    plan_remark(plan, place->span,
                "every object is held here: the name may stand for a bit-field; use the member");
    edit_wrap(place->span, LAYER_ACCESS,
              format("((void)%s(0), ", reach_macro(REACH_DEEP | (writes ? REACH_WRITES : 0), false)), ")");
    plan_hide_comma(place);
  } else {
    plan_wrap(plan, place, LAYER_ACCESS, macro, NULL);
  }
}

// A header may be emitted once for both languages, so there C++ gets the wrapper too.
void plan_end_holds(struct plan *plan, const struct node *expression) {
  const struct function *callee = expression->function;
  const bool is_header = expression->span.source != plan->program->sources.items[0];
  const bool may_serve_c = is_header && !plan->function->member_of && !plan->function->body->is_holder &&
                           expression->kind != NODE_NEW && (!callee || callee->has_c_linkage);
  if (plan->program->language == LANGUAGE_C || may_serve_c)
    plan_wrap(plan, expression, LAYER_EXPRESSION, "ADSM_HOLD", NULL);
}
