// The ways that control can take through statements.
#include <string.h>

#include "spelling.h"
#include "walk.h"

static void run_scope(const struct node *node, void (*run_inside)(const struct node *node)) {
  const size_t count = walk.cleanups.count;
  run_inside(node);
  clean_up_to(count, node);
  walk.cleanups.count = count;
}

static void run_kids(const struct node *node) {
  EACH(each, node->kids) run(*each);
}

static void run_optional(const struct node *node) {
  struct event *end = new_join();
  flow_to(end);
  run(node);
  arrive_at(end);
}

static void run_if(const struct node *node) {
  const size_t condition = condition_index(node);
  for (size_t i = 0; i <= condition; i++) run(kid(node, i));
  struct event *start = walk.here, *end = new_join();
  for (size_t arm = condition + 1; arm <= condition + 2; arm++) {
    walk.here = start;
    assume(kid(node, condition), arm == condition + 1);
    if (arm < node->kids.count) run_scope(kid(node, arm), run);
    jump_to(end);
  }
  arrive_at(end);
}

static bool has_default(const struct node *body) {
  for (const struct node *node = body; node;) {
    if (node->kind == NODE_LABEL && equal(node->label, "default")) return true;
    const bool is_inner_switch = node->kind == NODE_BRANCH && equal(node->name, "switch");
    node = is_inner_switch ? node_after(node, body) : node_next(node, body);
  }
  return false;
}

static void run_switch(const struct node *node) {
  const struct position outer = walk.at;
  for (size_t i = 0; i + 1 < node->kids.count; i++) run(kid(node, i));
  walk.at.switch_head = new_join();
  walk.at.on_break = (struct exit){new_join(), walk.cleanups.count};
  if (!has_default(last_kid(node))) flow_to(walk.at.on_break.event);
  jump_to(walk.at.switch_head);
  run(last_kid(node));
  arrive_at(walk.at.on_break.event);
  walk.at = outer;
}

static void run_try(const struct node *node) {
  struct event *outer = walk.at.handler, *handler = new_join(), *end = new_join();
  walk.at.handler = handler;
  walk.at.try_depth++;
  run(kid(node, 0));
  walk.at.try_depth--;
  walk.at.handler = outer;
  for (size_t i = 1; i < node->kids.count; i++) {
    jump_to(end);
    arrive_at(handler);
    may_throw();
    run(kid(node, i));
  }
  arrive_at(end);
}

static void run_catch(const struct node *node) {
  if (node->kids.count > 1) memory_escape(pointers_to(variable_object(kid(node, 0)->variable, node)), node);
  run(last_kid(node));
}

static void run_branch(const struct node *node) {
  static const struct {
    const char *name;
    void (*run)(const struct node *node);
  } kinds[] = {{"if", run_if}, {"switch", run_switch}, {"try", run_try}, {"catch", run_catch}};
  for (size_t i = 0; i < COUNT_OF(kinds); i++)
    if (equal(kinds[i].name, node->name)) kinds[i].run(node);
}

static void test(const struct node *condition) {
  const bool is_known = condition->is_constant && condition->has_value;
  run(condition);
  if (is_known && !condition->value) jump_to(walk.at.on_break.event);
  if (!is_known) flow_to(walk.at.on_break.event);
}

static void run_body(const struct node *body) {
  run_scope(body, run);
  arrive_at(walk.at.on_continue.event);
}

static void bind_element(const struct node *loop, struct pointers elements) {
  const struct node *declaration = kid(loop, loop->kids.count - 3);
  const struct type *type = declaration->variable->type;
  const struct pointers own = pointers_to(variable_object(declaration->variable, declaration));
  const bool is_address = type->kind == TYPE_REFERENCE || is_aggregate(type);
  if (is_aggregate(type) && !(type->record && type->record->is_plain_data)) memory_escape(elements, loop);
  if (!*declaration->variable->name || *declaration->variable->name == '[') memory_escape(elements, loop);
  store(own, type, is_address ? (struct value){.to = elements} : load(elements, type, loop), declaration);
}

static struct pointers elements_of(const struct node *loop) {
  for (size_t i = 0; i + 3 < loop->kids.count; i++) run(kid(loop, i));
  const struct node *range = kid(loop, loop->kids.count - 2);
  const struct pointers whole = place_of(range);
  if (is_vector(range->type)) return pointers_anywhere(memory_load(whole, sizeof(void *)));
  if (range->type->kind == TYPE_ARRAY) return pointers_anywhere(whole);
  loosen_methods(range->type);
  memory_escape(whole, loop);
  return pointers_outside();
}

// The tree does not say which parts a `for` lacks, so those that it has run in any order.
static void run_unlabelled_parts(const struct node *loop, struct event *head) {
  const size_t count = loop->kids.count - 1;
  for (size_t i = 0; i < count; i++) run_optional(kid(loop, i));
  if (count) flow_to(head);
  if (count) flow_to(walk.at.on_break.event);
}

static void run_round(const struct node *loop, struct pointers elements, struct event *head) {
  const size_t count = loop->kids.count;
  const bool tests_last = equal(loop->name, "do");
  if (loop->kind == NODE_RANGE_FOR) {
    flow_to(walk.at.on_break.event);
    bind_element(loop, elements);
  } else if (loop->kind == NODE_FOR || equal(loop->name, "while")) {
    if (loop->kind == NODE_LOOP && count > 2) run(kid(loop, 0));
    test(kid(loop, loop->kind == NODE_FOR ? 1 : count - 2));
  } else if (!tests_last) {
    run_unlabelled_parts(loop, head);
  }
  run_body(kid(loop, tests_last ? 0 : count - 1));
  if (loop->kind == NODE_FOR) run(kid(loop, 2));
  if (tests_last) test(kid(loop, 1));
}

static void run_loop(const struct node *loop) {
  const struct position outer = walk.at;
  if (loop->kind == NODE_FOR) run(kid(loop, 0));
  const struct pointers elements = loop->kind == NODE_RANGE_FOR ? elements_of(loop) : (struct pointers){0};
  struct event *head = new_join();
  walk.at.on_break = (struct exit){new_join(), walk.cleanups.count};
  walk.at.on_continue = (struct exit){new_join(), walk.cleanups.count};
  walk.at.is_repeated |= !(equal(loop->name, "do") && last_kid(loop)->is_constant && !last_kid(loop)->value);
  arrive_at(head);
  run_round(loop, elements, head);
  jump_to(head);
  arrive_at(walk.at.on_break.event);
  walk.at = outer;
}

static struct event *label_event(const char *label) {
  void **slot = map_slot(&walk.at.frame->labels, label, strlen(label));
  if (!*slot) *slot = new_join();
  return *slot;
}

static void run_label(const struct node *node) {
  const bool is_case = equal(node->name, "case");
  struct event *join = is_case ? new_join() : label_event(node->label);
  if (is_case && join && walk.at.switch_head) trace_link(walk.at.switch_head, join);
  arrive_at(join);
  walk.at.is_repeated |= !is_case;
  run_kids(node);
}

static bool holds_label(const struct node *scope, const char *label) {
  EACH_NODE(node, scope)
    if (node->kind == NODE_LABEL && equal(node->label, label)) return true;
  return false;
}

static struct exit exit_of_goto(const struct node *jump) {
  if (!jump->label) give_up(jump, "a goto is computed");
  size_t count = walk.cleanups.count;
  while (jump->label && count > walk.at.frame->cleanup_count &&
         !holds_label(walk.cleanups.items[count - 1].scope, jump->label))
    count--;
  return (struct exit){jump->label ? label_event(jump->label) : NULL, count};
}

static void leave(struct exit exit, const struct node *at) {
  clean_up_to(exit.cleanup_count, at);
  jump_to(exit.event);
}

static void run_jump(const struct node *node) {
  if (equal(node->name, "break"))
    leave(walk.at.on_break, node);
  else
    leave(equal(node->name, "continue") ? walk.at.on_continue : exit_of_goto(node), node);
}

static void run_return(const struct node *node) {
  const struct frame *frame = walk.at.frame;
  const struct type *type = frame->function->type->target;
  if (node->kids.count && type->kind == TYPE_VOID)
    run(kid(node, 0));
  else if (node->kids.count)
    initialize(temporary(frame->function->body), type, kid(node, 0), node);
  leave((struct exit){frame->end, frame->cleanup_count}, node);
}

static void run_asm(const struct node *node) {
  if (!walk.on_device) lose_operands(node);
  for (size_t i = 0; walk.on_device && i < node->kids.count; i++) {
    const struct node *operand = kid(node, i);
    const struct pointers pointers = value_of(operand).to;
    touch_all_from(pointers, true);
    if (names_memory(strip(operand))) touch(place_of(strip(operand)), true, true);
  }
}

// An expression that only names a reference's target does not read it.
static void run_expression(const struct node *node) {
  if (node->is_holder && node->kids.count && is_statement(kid(node, 0)))
    run(kid(node, 0));
  else if (node->is_holder && !*walk.at.frame->function->name)
    lose_operands(node);
  else if (names_memory(node))
    place_of(node);
  else if (!node->is_holder) // construct_parts has run a member's initialiser
    value_of(node);
}

void run(const struct node *node) {
  switch (node->kind) {
  case NODE_BLOCK: equal(node->name, "declarations") ? run_kids(node) : run_scope(node, run_kids); break;
  case NODE_DECLARATION: declare(node); break;
  case NODE_BRANCH: run_scope(node, run_branch); break;
  case NODE_FOR:
  case NODE_LOOP:
  case NODE_RANGE_FOR: run_scope(node, run_loop); break;
  case NODE_RETURN: run_return(node); break;
  case NODE_JUMP: run_jump(node); break;
  case NODE_LABEL: run_label(node); break;
  case NODE_ASM: run_asm(node); break;
  default: run_expression(node);
  }
}
