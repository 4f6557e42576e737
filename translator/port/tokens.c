#include "tokens.h"

#include <ctype.h>
#include <string.h>

#include "../lexer.h"
#include "conditions.h"

struct scan {
  tokens found;
  conditions open;
  const char *directive;
  bool is_dropping; // the rest of the directive
};

static void add_token(struct scan *scan, const char *begin, const char *end, bool is_header) {
  if (scan->is_dropping || conditions_skip(&scan->open)) return;
  PUSH(scan->found, (struct token){copy_of(begin, (size_t)(end - begin)), begin, end, scan->directive,
                                   is_header, scan->open.count > 0});
}

static void add_margin(struct scan *scan, const char *at) {
  for (int i = 0; i < TOKENS_MARGIN; i++)
    PUSH(scan->found, (struct token){.text = "", .begin = at, .end = at});
}

static const char *after_blanks(const char *at) { return at + strspn(at, " \t"); }

static const char *scan_header(struct scan *scan, const char *at) {
  if (*at != '<' && *at != '"') return at;
  const char *last = at + 1 + strcspn(at + 1, ">\"\r\n");
  if (*last != '>' && *last != '"') return at;
  add_token(scan, at, last + 1, true);
  return last + 1;
}

static const char *scan_directive(struct scan *scan, const char *hash) {
  const char *begin = after_blanks(hash + 1), *end = begin;
  while (is_word_byte(*end)) end++;
  const char *name = copy_of(begin, (size_t)(end - begin));
  scan->directive = hash;
  conditions_follow(&scan->open, name, copy_of(end, strcspn(end, "\r\n")));
  if (equal(name, "include")) end = scan_header(scan, after_blanks(end));
  scan->is_dropping = !equal(name, "define");
  add_token(scan, begin, end, false);
  return end;
}

static size_t splice_size(const char *at) {
  return starts_with(at, "\\\n") ? 2 : starts_with(at, "\\\r\n") ? 3 : 0;
}

static const char *end_of_line_comment(const char *at) {
  while (*at && *at != '\n') at += splice_size(at) ? splice_size(at) : 1;
  return at;
}

static const char *scan_one(struct scan *scan, const char *at) {
  if (*at == '\n') scan->directive = NULL, scan->is_dropping = false;
  if (splice_size(at)) return at + splice_size(at);
  if (isspace((unsigned char)*at)) return at + 1;
  if (starts_with(at, "//")) return end_of_line_comment(at);
  if (*at == '#' && !scan->directive) return scan_directive(scan, at);
  const char *end = *at == '#' ? at + 1 : starts_with(at, "::") ? at + 2 : end_of_token(at);
  if (!starts_with(at, "/*")) add_token(scan, at, end, false);
  return end;
}

tokens tokens_of(const char *source) {
  struct scan scan = {0};
  const char *at = without_byte_order_mark(source);
  add_margin(&scan, at);
  while (*at) at = scan_one(&scan, at);
  const size_t count = scan.found.count - TOKENS_MARGIN;
  add_margin(&scan, at);
  return (tokens){scan.found.items + TOKENS_MARGIN, count, 0};
}

bool token_is(const struct token *token, const char *text) { return equal(token->text, text); }

bool token_is_name(const struct token *token) {
  return is_word_byte(*token->text) && !isdigit((unsigned char)*token->text);
}

bool token_is_member(const struct token *token) {
  return is_among(token[-1].text, ". ->") || (token_is(token - 1, "::") && token_is_name(token - 2));
}

static int nesting_of(const struct token *token) {
  return !*token->text ? 0 : strchr("([{", *token->text) ? 1 : strchr(")]}", *token->text) ? -1 : 0;
}

const struct token *token_partner(const struct token *bracket) {
  const int step = nesting_of(bracket);
  const struct token *at = bracket;
  for (int depth = step; depth && *at->text; depth += nesting_of(at)) at += step;
  return at;
}

const struct token *token_end_of_argument(const struct token *first) {
  const struct token *at = first;
  while (*at->text && !token_is(at, ",") && nesting_of(at) >= 0) {
    at = token_partner(at);
    if (*at->text) at++;
  }
  return at;
}

size_t token_count_arguments(const struct token *opening) {
  size_t count = !token_is(opening + 1, ")");
  for (const struct token *at = opening; token_is(at = token_end_of_argument(at + 1), ",");) count++;
  return count;
}

bool tokens_mention(tokens all, const char *names) {
  EACH(token, all)
    if (is_among(token->text, names)) return true;
  return false;
}

static bool has_body(const struct token *name) {
  return token_is(name + 1, "(") && token_is(token_partner(name + 1) + 1, "{");
}

bool tokens_define(tokens all, const char *name) {
  EACH(token, all)
    if (token_is(token, name) && (is_among(token[-1].text, "define struct class") || has_body(token)))
      return true;
  return false;
}
