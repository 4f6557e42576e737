#include "print.h"

#include <string.h>

#include "../analyse/analyse.h"

bool has_side_effects(const struct node *root) {
  EACH_NODE(node, root) {
    const bool is_pure_call = node->kind == NODE_CALL && node->function &&
                              is_among(node->function->name, "size length") && is_accessor(node);
    if (is_store(node) || (hidden_effects(node) && !is_pure_call) ||
        (node->kind == NODE_CALL && !is_pure_call))
      return true;
  }
  return false;
}

static bool needs_check(const struct node *root) {
  EACH_NODE(node, root)
    if (is_shared_access(node) ||
        (node->kind == NODE_CALL && node->object && !place_is_private(node->object)))
      return true;
  return false;
}

static bool add_between(struct text *text, struct span whole, unsigned begin, unsigned end) {
  if (source_token_at(whole.source, begin) >= source_token_at(whole.source, end)) return begin <= end;
  const char *between = span_text((struct span){whole.source, begin, end});
  const bool is_spaced = strchr(" \t", whole.source->parsed.bytes[begin]) != NULL;
  if (between) text_print(text, is_spaced ? " %s " : "%s", between);
  return between != NULL;
}

const char *print_checked(const struct node *node) {
  if (!node->span.source) return NULL;
  if (!needs_check(node)) return span_text(node->span);
  if (node->has_no_address || node->kind == NODE_CALL) return NULL;
  struct text text = {0};
  unsigned done = node->span.begin;
  span_need_edges(node->span);
  EACH(each, node->kids) {
    const struct node *operand = *each;
    if (operand->kind == NODE_THIS && !operand->span.source) continue;
    const char *printed = print_checked(operand);
    if (!printed || !add_between(&text, node->span, done, operand->span.begin)) return NULL;
    text_put(&text, printed);
    done = operand->span.end;
  }
  if (!add_between(&text, node->span, done, node->span.end)) return NULL;
  return is_shared_access(node) ? format("ADSM_READ(%s)", text_string(&text)) : text_string(&text);
}

const char *as_macro_argument(const char *text) { return strchr(text, ',') ? format("(%s)", text) : text; }

const char *as_operand(const char *text) {
  const size_t plain = strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.:[]");
  return text[plain] ? format("(%s)", text) : text;
}
