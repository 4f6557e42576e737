// Edits, and the only place where they become text. Every edit wraps a span: it adds before and after,
// and never a line, so the user's comments, layout and line numbers stay.
#ifndef ADSM_EDITS_H
#define ADSM_EDITS_H

#include "source.h"

// Of two edits around one span, the later kind goes outside.
enum layer {
  LAYER_PREFIX,
  LAYER_CALL,       // of a call that tells the runtime about itself
  LAYER_ACCESS,     // of the place that the text names
  LAYER_REACH,      // of what is stored there
  LAYER_CONVERSION, // from a class to a pointer
  LAYER_POINTER,    // of what the value points to
  LAYER_UPDATE,     // of the target of an atomic update
  LAYER_BUILD,
  LAYER_EXPRESSION,
  LAYER_TELL,    // of an argument of such a call
  LAYER_RESTORE, // of what the wrappers inside have changed for the compiler
  LAYER_STATEMENT,
  LAYER_BODY,
};

struct edit {
  unsigned begin, end;
  enum layer layer;
  const char *before, *after;
  size_t number;
  unsigned long long rank;
};

// The same edit, as from another instantiation of a template, is made once.
void edit_wrap(struct span span, enum layer layer, const char *before, const char *after);

// Of the edits on one span that have the same purpose, only the one of the highest rank is made.
struct choice {
  const char *purpose;
  unsigned long long rank;
};
void edit_choose(struct span span, enum layer layer, struct choice choice, const char *before,
                 const char *after);

// The file with its edits.
struct text edits_apply(const struct source *source);

#endif
