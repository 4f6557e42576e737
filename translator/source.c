#include "source.h"

#include <string.h>

unsigned source_start(const struct source *source) {
  return starts_with(text_string(&source->original), BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
}

size_t source_token_at(const struct source *source, unsigned offset) {
  size_t low = 0, high = source->tokens.count;
  while (low < high) {
    const size_t middle = (low + high) / 2;
    if (source->tokens.items[middle].begin < offset)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

// A token may be broken over lines, and one that follows a continuation starts with it.
static void add_token(struct text *text, const struct source *source, struct token token) {
  const char *bytes = source->parsed.bytes;
  for (unsigned at = token.begin; at < token.end; at++) {
    const unsigned carriage = bytes[at] == '\\' && bytes[at + 1] == '\r';
    if (bytes[at] == '\\' && bytes[at + 1 + carriage] == '\n')
      at += 1 + carriage;
    else
      text_add(text, &bytes[at], 1);
  }
}

const char *source_token_text(const struct source *source, size_t index) {
  struct text text = {0};
  if (index < source->tokens.count) add_token(&text, source, source->tokens.items[index]);
  return text_string(&text);
}

struct macro_use *source_use_at(const struct source *source, unsigned offset) {
  size_t low = 0, high = source->uses.count;
  while (low < high) {
    const size_t middle = (low + high) / 2;
    struct macro_use *use = &source->uses.items[middle];
    if (offset < use->begin)
      high = middle;
    else if (offset >= use->end)
      low = middle + 1;
    else
      return use;
  }
  return NULL;
}

static void want(struct macro_use *use) {
  if (use && !use->is_plain) use->wanted = true;
}

void span_need_edges(struct span span) {
  want(source_use_at(span.source, span.begin));
  if (span.end > span.begin) want(source_use_at(span.source, span.end - 1));
}

const char *span_spelling(struct span span) {
  struct text text = {0};
  const struct token *tokens = span.source->tokens.items;
  const size_t first = source_token_at(span.source, span.begin), end = source_token_at(span.source, span.end);
  for (size_t at = first; at < end; at++) {
    if (tokens[at].in_directive) return NULL;
    if (at > first && tokens[at].begin > tokens[at - 1].end) text_put(&text, " ");
    add_token(&text, span.source, tokens[at]);
  }
  return text.bytes;
}

// The text is repeated elsewhere, where a macro such as __LINE__ would mean something else.
const char *span_text(struct span span) {
  if (!span.source) return NULL;
  span_need_edges(span);
  const struct token *tokens = span.source->tokens.items;
  const size_t end = source_token_at(span.source, span.end);
  for (size_t at = source_token_at(span.source, span.begin); at < end && !tokens[at].in_directive; at++)
    want(source_use_at(span.source, tokens[at].begin));
  return span_spelling(span);
}

unsigned source_original_offset(const struct source *source, unsigned offset) {
  size_t low = 0, high = source->splices.count; // ends as the number of splices that begin by `offset`
  while (low < high) {
    const size_t middle = (low + high) / 2;
    if (source->splices.items[middle].begin <= offset)
      low = middle + 1;
    else
      high = middle;
  }
  if (!low) return offset;
  const struct splice splice = source->splices.items[low - 1];
  return offset >= splice.end ? splice.original_end + (offset - splice.end) : splice.original_begin;
}

static size_t line_index(struct source *source, unsigned original) {
  if (!source->line_starts.count)
    for (unsigned at = 0; at <= source->original.size; at++)
      if (!at || source->original.bytes[at - 1] == '\n') PUSH(source->line_starts, at);
  size_t low = 0, high = source->line_starts.count;
  while (high - low > 1) {
    const size_t middle = (low + high) / 2;
    if (source->line_starts.items[middle] <= original)
      low = middle;
    else
      high = middle;
  }
  return low;
}

unsigned source_line(struct source *source, unsigned offset) {
  return (unsigned)line_index(source, source_original_offset(source, offset)) + 1;
}

unsigned source_column(struct source *source, unsigned offset) {
  const unsigned original = source_original_offset(source, offset);
  const size_t line = line_index(source, original);
  return original - source->line_starts.items[line] + 1;
}

const char *span_site(struct span span) {
  return span.source ? format("%s:%u", span.source->path, source_line(span.source, span.begin)) : "(no line)";
}
