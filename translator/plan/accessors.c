// Checks make a small inline function look too large to inline. That would cost its callers more than the
// checks do, and keep ADSM_UNCHECKED from reaching them.
//
//   int size() const { return n; }  ->  ADSM_SMALL int size() const { return ADSM_READ(n); }
#include "plan.h"

enum { MAX_NODES = 120 };

// Its callees count too, so one that calls itself is not small.
static bool is_small(const struct function *function, size_t *nodes) {
  EACH_NODE(node, function->body) {
    const struct function *callee = node->kind == NODE_CALL ? node->function : NULL;
    if (++*nodes > MAX_NODES || is_loop(node) || node->kind == NODE_LABEL || node->kind == NODE_LAMBDA)
      return false;
    if (!callee || (!callee->body && is_accessor(node))) {
      if (hidden_effects(node) & EFFECT_WAITS) return false;
    } else if (callee->body ? !callee->says_inline || !is_small(callee, nodes)
                            : hidden_effects(node) || starts_with(callee->name, "__builtin_") ||
                                  ends_with(callee->name, "alloca")) {
      return false;
    }
  }
  return true;
}

// An attribute of the user's might say the opposite, and a macro might hide one.
static bool is_plain_token(const struct source *source, size_t at) {
  const char *text = source_token_text(source, at);
  if (source->tokens.items[at].in_directive || is_among(text, "__attribute* extern friend requires"))
    return false;
  if (equal(text, "[")) return !equal(source_token_text(source, at + 1), "[");
  return !source_use_at(source, source->tokens.items[at].begin) || is_among(text, "__host__ __device__");
}

// The first token that is no macro, after any template <...>.
static size_t first_specifier(const struct source *source, size_t at, size_t end) {
  for (int depth = 0; at < end; at++) {
    const char *text = source_token_text(source, at);
    if (!depth && !is_among(text, "template < __host__ __device__")) break;
    if (is_among(text, "( >> <<")) return end;
    depth += equal(text, "<") - equal(text, ">");
  }
  return at;
}

void propose_inlining(const struct plan *plan, proposals *all) {
  const struct function *function = plan->function;
  struct source *source = function->span.source;
  size_t nodes = 0;
  if (!function->says_inline || !(function->is_edited || function->effects & EFFECT_ACCESSES) ||
      function->is_virtual || function->type->is_variadic ||
      (function->member_of && function->member_of->is_closure) || function->is_constructor ||
      *function->name == '~' || !source || source != function->body->span.source ||
      !is_small(function, &nodes))
    return;
  const size_t first = source_token_at(source, function->span.begin),
               end = source_token_at(source, function->body->span.begin);
  for (size_t at = first; at < end; at++)
    if (!is_plain_token(source, at)) return;
  const size_t specifier = first_specifier(source, first, end);
  if (specifier == end) return;
  const struct token token = source->tokens.items[specifier];
  PUSH(*all, (struct proposal){{source, token.begin, token.end},
                               LAYER_STATEMENT,
                               "ADSM_SMALL ",
                               "",
                               .remark = format("%s is always inlined when optimising", function->name)});
}
