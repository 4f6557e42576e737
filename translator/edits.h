// Edits, and the only place where they become text. Every edit wraps a span: it adds before and after,
// and never a line, so the user's comments, layout and line numbers stay.
#ifndef ADSM_EDITS_H
#define ADSM_EDITS_H

#include "source.h"

// Of two edits around one span, the later kind goes outside.
enum layer { LAYER_PREFIX, LAYER_ACCESS, LAYER_ARGUMENT, LAYER_REACH, LAYER_EXPRESSION, LAYER_STATEMENT };

struct edit {
  unsigned begin, end;
  enum layer layer;
  const char *before, *after;
  size_t number;
};

// The same edit, as from another instantiation of a template, is made once.
void edit_wrap(struct span span, enum layer layer, const char *before, const char *after);

// The file with its edits. `*alters_device_code` is set if a macro stays written out in device code.
struct text edits_apply(const struct source *source, bool *alters_device_code);

#endif
