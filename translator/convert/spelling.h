// How parts of the tree are written.
#ifndef ADSM_CONVERT_SPELLING_H
#define ADSM_CONVERT_SPELLING_H

#include "project.h"

// Tokens `first` up to `end` of a file. With no file, it is nowhere in the text.
struct stretch {
  struct file *file;
  size_t first, end;
};

struct stretch stretch_of(struct span span);
struct stretch name_token(struct anchor anchor);
const char *token_text(struct stretch stretch, size_t index);
unsigned stretch_begin(struct stretch stretch);
unsigned stretch_end(struct stretch stretch);
bool stretch_has_directive(struct stretch stretch);
bool stretch_has_word(struct stretch stretch, const char *word);

// The token after the one at `index`, and after all that it opens.
size_t past_brackets(const struct file *file, size_t index);

struct written_call {
  struct stretch whole, callee;
  LIST(struct stretch) arguments;
};
// It is nowhere if a macro's body holds it.
struct written_call written_call(const struct node *call);

// With its semicolon. It is nowhere if it shares a macro's use with other code.
struct stretch written_statement(const struct node *statement);
bool is_whole_statement(const struct node *node);
bool is_in_braces(const struct node *statement);
// Among the kids of an `if`, where a declaration or another statement may come first.
size_t condition_index(const struct node *branch);

struct written_declaration {
  struct stretch whole;
  LIST(struct stretch) declarators;
  size_t own; // among them
};
struct written_declaration written_declaration(struct anchor name);

// A variable or declaration, or members and dereferences of one, as code. NULL for any other node.
const char *path_text(const struct node *node);

#endif
