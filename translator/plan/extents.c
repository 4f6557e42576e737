#include "extents.h"

#include <string.h>

#include "loops.h"

static const char loop_pragmas[] = "for simd unroll nounroll ivdep loop novector";
// With these, the loop's body may run after the loop, or the loop must stay directly inside another.
static const char troublesome_pragmas[] = "task taskloop target nowait barrier ordered critical";
// With these, a name may mean something else ahead of the loop.
static const char redefining_directives[] = "define undef include pop_macro";

static bool is(const struct source *source, size_t index, const char *tokens) {
  return is_among(source_token_text(source, index), tokens);
}

// Whether a word of the tokens, or of a _Pragma's string among them, is one of `words`.
static bool mentions(const struct source *source, size_t first, size_t end, const char *words) {
  for (size_t at = first; at < end; at++)
    for (const char *word = source_token_text(source, at); *word;) {
      const size_t length = strcspn(word, "\" (),");
      if (length && is_among(copy_of(word, length), words)) return true;
      word += length + (word[length] != '\0');
    }
  return false;
}

// The first token of the directives and _Pragma operators that stand just ahead of token `first`.
static size_t preamble_of(const struct source *source, size_t first) {
  while (first > 0) {
    if (source->tokens.items[first - 1].in_directive)
      first--;
    else if (first >= 4 && is(source, first - 4, "_Pragma"))
      first -= 4;
    else
      break;
  }
  return first;
}

static bool can_pass_over(const struct source *source, size_t first, size_t end, const char *pragmas) {
  int depth = 0;
  for (size_t at = first; at < end; at++) {
    const bool is_operator = is(source, at, "_Pragma");
    if (!is_operator && !is(source, at, "#")) continue;
    size_t next = at + 1;
    while (next < end && !is(source, next, "# _Pragma")) next++;
    depth += is(source, at + 1, "if ifdef ifndef") - is(source, at + 1, "endif");
    const bool is_conditional =
        is(source, at + 1, "if ifdef ifndef endif") || (depth && is(source, at + 1, "else elif"));
    const bool belongs = (is_operator || is(source, at + 1, "pragma")) && mentions(source, at, next, pragmas);
    if (depth < 0 || (!is_conditional && !belongs)) return false;
  }
  return depth == 0;
}

static bool preamble_mentions(const struct node *loop, const char *words) {
  const struct source *source = loop->span.source;
  const size_t first = source ? source_token_at(source, loop->span.begin) : 0;
  return source && mentions(source, preamble_of(source, first), first, words);
}

static bool has_directive(struct span span, size_t first, const char *words) {
  const struct source *source = span.source;
  const size_t end = source_token_at(source, span.end);
  for (size_t at = first; at < end; at++) {
    const bool in_pragma =
        source->tokens.items[at].in_directive || (at >= 2 && is(source, at - 2, "_Pragma"));
    if (in_pragma && mentions(source, at, at + 1, words)) return true;
  }
  return false;
}

static bool expands_pack(struct span span) {
  const size_t end = source_token_at(span.source, span.end);
  for (size_t at = source_token_at(span.source, span.begin); at < end; at++)
    if (span.source->parsed.bytes[span.source->tokens.items[at].begin] == '.' && is(span.source, at, "...") &&
        !is(span.source, at - 2, "catch"))
      return true;
  return false;
}

static bool ends_without_semicolon(const struct node *node) {
  while (is_statement(node) && node->kids.count && !equal(node->name, "do") &&
         (is_loop(node) || node->kind == NODE_BRANCH || node->kind == NODE_LABEL ||
          equal(node->name, "attributed")))
    node = last_kid(node);
  return node->kind == NODE_BLOCK;
}

static const char *find_begin(struct span *extent, const struct node *loop, const char *pragmas,
                              bool *has_pragma) {
  struct source *source = extent->source;
  const size_t first = source_token_at(source, extent->begin), preamble = preamble_of(source, first);
  if (!preamble) return "the loop starts its file";
  // A macro just ahead may stand for a pragma.
  const struct token before = source->tokens.items[preamble - 1];
  span_need_edges((struct span){source, before.begin, before.end});
  if (!is(source, preamble - 1, "; { } ) : else do"))
    return "something that may belong to the loop stands ahead of it";
  *has_pragma = preamble_mentions(loop, pragmas);
  if (*has_pragma && !can_pass_over(source, preamble, first, pragmas))
    return "the directives ahead of the loop cannot be passed over";
  if (*has_pragma) extent->begin = before.end;
  return NULL;
}

static bool find_end(struct span *extent, const struct node *statement) {
  const struct source *source = extent->source;
  const size_t next = source_token_at(source, extent->end);
  if (ends_without_semicolon(statement)) return true;
  if (!is(source, next, ";") || source->tokens.items[next].in_directive) return false;
  extent->end = source->tokens.items[next].end;
  return true;
}

// Whether it is the second half of a statement that front/init_statements.c has split for the parse.
static bool is_split_off(const struct node *statement) {
  const struct node *parent = statement->parent;
  struct source *source = parent && equal(parent->name, "if") ? parent->span.source : NULL;
  if (!source || statement != last_kid(parent)) return false;
  const char *written = source->original.bytes + source_original_offset(source, parent->span.begin);
  return starts_with(written, "for") || starts_with(written, "switch");
}

static bool is_clear_at(const struct source *source, unsigned offset) {
  const struct macro_use *use = source_use_at(source, offset);
  return !use || use->is_plain;
}

bool has_clear_edges(const struct node *node) {
  const struct span span = node->span;
  if (!span.source || !is_clear_at(span.source, span.begin) || !is_clear_at(span.source, span.end - 1))
    return false;
  // A macro just ahead of a loop may stand for a pragma.
  const size_t preamble =
      is_loop(node) ? preamble_of(span.source, source_token_at(span.source, span.begin)) : 0;
  return !preamble || is_clear_at(span.source, span.source->tokens.items[preamble - 1].begin);
}

const char *loop_extent(const struct node *node, struct span *extent, bool *has_pragma) {
  *extent = node->span;
  if (!extent->source) return "the loop is spread over files";
  if (is_split_off(node)) return "the range-for has an initialising statement";
  span_need_edges(*extent);
  for (const struct node *outer = loop_around(node); outer; outer = loop_around(outer))
    if (preamble_mentions(outer, "collapse tile")) return "the loop is collapsed into the one around it";
  const size_t first = source_token_at(extent->source, extent->begin);
  if (has_directive(*extent, first, redefining_directives)) return "a macro is defined inside the loop";
  if (has_directive(*extent, preamble_of(extent->source, first), troublesome_pragmas))
    return "a pragma lets the loop's body wait, or run later";
  if (expands_pack(*extent)) return "the loop expands a parameter pack";
  if (!find_end(extent, node)) return "the loop's semicolon is out of reach";
  return find_begin(extent, node, loop_pragmas, has_pragma);
}

bool atomic_extent(const struct node *statement, struct span *extent) {
  bool has_pragma = false;
  *extent = statement->span;
  if (!preamble_mentions(statement, "omp") || !preamble_mentions(statement, "atomic")) return false;
  span_need_edges(*extent);
  return find_end(extent, statement) && !find_begin(extent, statement, "atomic", &has_pragma);
}

bool statement_extent(const struct node *statement, struct span *extent) {
  bool has_pragma = false;
  if (is_split_off(statement)) statement = statement->parent;
  *extent = statement->span;
  if (!extent->source) return false;
  span_need_edges(*extent);
  if (!find_end(extent, statement)) return false;
  return !is_loop(statement) || !find_begin(extent, statement, loop_pragmas, &has_pragma);
}

bool global_extent(const struct node *declaration, struct span *extent) {
  *extent = declaration->span;
  const struct source *source = extent->source;
  if (!source) return false;
  span_need_edges(*extent);
  const size_t first = source_token_at(source, extent->begin), next = source_token_at(source, extent->end);
  const bool is_in_class = declaration->variable->is_declared_in_class;
  const bool starts_statement =
      !first || source->tokens.items[first - 1].in_directive || is(source, first - 1, "; { }");
  if (is_in_class || !starts_statement || !is(source, next, ";")) return false;
  extent->end = source->tokens.items[next].end;
  return true;
}

// The first token of what follows the last ( or ; that encloses token `last`.
static size_t start_of_clause(const struct source *source, size_t last) {
  int depth = 0;
  for (; last > 0 && (depth || !is(source, last - 1, "( ;")); last--)
    depth += is(source, last - 1, ") }") - is(source, last - 1, "( {");
  return last;
}

bool range_for_extents(const struct node *loop, struct span *declaration, struct span *body) {
  const struct span variable = kid(loop, loop->kids.count - 3)->span,
                    range = kid(loop, loop->kids.count - 2)->span;
  struct source *source = loop->span.source;
  if (variable.source != source || range.source != source) return false;
  span_need_edges(loop->span);
  span_need_edges(variable);
  span_need_edges(range);
  const size_t colon = source_token_at(source, range.begin) - 1, closing = source_token_at(source, range.end);
  if (!is(source, colon, ":") || !is(source, closing, ")")) return false;
  const struct token *tokens = source->tokens.items;
  *declaration = (struct span){source, tokens[start_of_clause(source, colon)].begin, tokens[colon - 1].end};
  *body = (struct span){source, tokens[closing].end, loop->span.end};
  return find_end(body, loop);
}
