// libclang does not show the first part of `switch (a; b)`. So two of its tokens are treated as macros, to be
// written out for the next parse as `if (a; false) {} else switch (b)`. They then go back to how they were.
#include "cursor.h"

// The index of the semicolon, or 0 if token `keyword` begins no such switch.
static size_t semicolon_of(const struct source *source, size_t keyword) {
  const char *bytes = source->parsed.bytes;
  const struct token *tokens = source->tokens.items;
  if (keyword >= source->tokens.count || bytes[tokens[keyword].begin] != 's' ||
      !equal(source_token_text(source, keyword), "switch"))
    return 0;
  int depth = 0;
  for (size_t at = keyword + 1; at < source->tokens.count; at++) {
    const char first = bytes[tokens[at].begin];
    depth += (first == '(' || first == '{') - (first == ')' || first == '}');
    if (depth <= 0 || (depth == 1 && first == ';')) return depth > 0 ? at : 0;
  }
  return 0;
}

static void respell(struct source *source, size_t index, const char *text) {
  const struct token token = source->tokens.items[index];
  PUSH(source->uses, (struct macro_use){.begin = token.begin, .end = token.end, .respelling = text});
}

void switches_note(struct source *source) {
  for (size_t at = 0; at < source->tokens.count; at++) {
    const size_t semicolon = source->tokens.items[at].in_directive ? 0 : semicolon_of(source, at);
    if (!semicolon) continue;
    respell(source, at, "if");
    respell(source, semicolon, "; false) {} else switch (");
  }
}

// Until it has been written out, the hidden part counts as unknown.
void switch_check(struct node *node, CXCursor cursor) {
  size_t keyword = 0;
  struct source *source = front.request->language == LANGUAGE_C ? NULL : spelled_token(cursor, &keyword);
  const size_t semicolon = source ? semicolon_of(source, keyword) : 0;
  if (!semicolon) return;
  const struct token *tokens = source->tokens.items;
  if (source_use_at(source, tokens[keyword].begin) &&
      source_use_at(source, tokens[keyword].begin)->respelling)
    span_need_edges((struct span){source, tokens[keyword].begin, tokens[semicolon].end});
  struct node *hidden = node_new(NODE_UNKNOWN, cursor);
  hidden->name = "initialiser of a switch in a macro";
  struct node *body = node->kids.items[--node->kids.count];
  node_add(node, hidden);
  node_add(node, body);
}
