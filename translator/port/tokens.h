// A source as a list of tokens, without comments or skipped branches. Of the directives, only #define and
// #include leave any.
#ifndef ADSM_TOKENS_H
#define ADSM_TOKENS_H

#include "../support.h"

struct token {
  const char *text, *begin, *end;
  const char *directive; // where the directive that it is part of begins
  bool is_header;        // the name in an #include, with its brackets or quotes
  bool is_conditional;
};

// Tokens with empty text lie before and after the list, so a pattern may look TOKENS_MARGIN to either side.
enum { TOKENS_MARGIN = 8 };
typedef LIST(struct token) tokens;

tokens tokens_of(const char *source);

bool token_is(const struct token *token, const char *text);
bool token_is_name(const struct token *token);
// After a dot, an arrow or a scope's name.
bool token_is_member(const struct token *token);
// The bracket that matches a round, square or curly one, or else a token of the margin.
const struct token *token_partner(const struct token *bracket);
// The comma or bracket that ends the argument which starts at `first`.
const struct token *token_end_of_argument(const struct token *first);
size_t token_count_arguments(const struct token *opening);

// `names` is as for is_among.
bool tokens_mention(tokens all, const char *names);
// Whether the file has a macro, function or class of its own by that name.
bool tokens_define(tokens all, const char *name);

#endif
