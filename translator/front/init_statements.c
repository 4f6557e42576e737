// libclang does not show the first part of `switch (a; b)` or of `for (a; x : r)`. So two tokens are treated
// as macros, and written out for the next parse as `if (a; false) {} else switch (b)`. They then go back to
// how they were.
#include "cursor.h"

// The index of the semicolon, or 0 if token `keyword` begins no such statement.
static size_t semicolon_of(const struct source *source, size_t keyword) {
  const char *bytes = source->parsed.bytes;
  const struct token *tokens = source->tokens.items;
  if (keyword >= source->tokens.count ||
      (bytes[tokens[keyword].begin] != 's' && bytes[tokens[keyword].begin] != 'f') ||
      !is_among(source_token_text(source, keyword), "switch for"))
    return 0;
  size_t semicolon = 0;
  int depth = 0;
  for (size_t at = keyword + 1; at < source->tokens.count && (depth > 0 || at == keyword + 1); at++) {
    const char first = bytes[tokens[at].begin];
    depth += (first == '(' || first == '{') - (first == ')' || first == '}');
    if (depth != 1 || first != ';') continue;
    if (semicolon) return 0;
    semicolon = at;
  }
  return semicolon;
}

static void respell(struct source *source, size_t index, const char *text) {
  const struct token token = source->tokens.items[index];
  PUSH(source->uses, (struct macro_use){.begin = token.begin, .end = token.end, .respelling = text});
}

void init_statements_note(struct source *source) {
  for (size_t at = 0; at < source->tokens.count; at++) {
    const size_t semicolon = source->tokens.items[at].in_directive ? 0 : semicolon_of(source, at);
    if (!semicolon) continue;
    respell(source, at, "if");
    respell(source, semicolon, format("; false) {} else %s (", source_token_text(source, at)));
  }
}

struct node *init_statement_of(CXCursor statement) {
  size_t keyword = 0;
  struct source *source = front.request->language == LANGUAGE_C ? NULL : spelled_token(statement, &keyword);
  const size_t semicolon = source ? semicolon_of(source, keyword) : 0;
  if (!semicolon) return NULL;
  const struct token *tokens = source->tokens.items;
  const struct macro_use *use = source_use_at(source, tokens[keyword].begin);
  if (use && use->respelling) span_need_edges((struct span){source, use->begin, tokens[semicolon].end});
  struct node *hidden = node_new(NODE_UNKNOWN, statement);
  if (!use || !use->respelling) span_need_edges(hidden->span); // the macro that it is in is written out
  hidden->name = "initialising statement that a macro divides";
  return hidden;
}
