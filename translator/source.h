// The user's files as bytes and tokens, and where macros are used in them.
#ifndef ADSM_SOURCE_H
#define ADSM_SOURCE_H

#include "support.h"

struct token {
  unsigned begin, end;
  bool in_directive, starts_line;
};

// What the real preprocessor makes of a condition, from the "if" to the end of its directive.
struct verdict {
  unsigned begin, end;
  bool holds;
};

// The outermost use of a macro, arguments included.
struct macro_use {
  unsigned begin, end;
  bool is_plain;          // it stands for one constant or name, so an edit beside it is never one inside it
  bool wanted;            // an edit falls inside it, so it must be written out
  const char *respelling; // if it is no macro, but a token that libclang must see as this; or NULL
};

// Text that was written in place of the original's, for a second parse. Where `original_end` is the
// smaller, the text in between is repeated.
struct splice {
  unsigned begin, end, original_begin, original_end;
  bool permanent;     // otherwise the original comes back, unless an edit falls inside
  const char *sequel; // goes after it if it stays, or NULL
};

// Bytes `begin` up to `end` of a parsed text. Code that the compiler made up has no source.
struct span {
  struct source *source;
  unsigned begin, end;
};

struct source {
  const char *path;
  struct text original, parsed; // `parsed` is the original with the splices
  LIST(struct splice) splices;
  LIST(struct token) tokens; // without comments
  LIST(struct macro_use) uses;
  LIST(struct span) skipped; // by libclang, once for each time
  unsigned times_included;
  LIST(struct verdict) verdicts; // in the original, where libclang would decide otherwise
  LIST(struct edit *) edits;
  LIST(unsigned) line_starts;
  struct map edits_by_place;
};

// Where the text begins, after any byte order mark.
unsigned source_start(const struct source *source);

// The index of the first token that begins at `offset` or later.
size_t source_token_at(const struct source *source, unsigned offset);
// An empty string for an index past either end.
const char *source_token_text(const struct source *source, size_t index);

// The use that contains the byte at `offset`, or NULL.
struct macro_use *source_use_at(const struct source *source, unsigned offset);

// Says that the span's edges are needed exactly, which marks the macro uses there as wanted.
void span_need_edges(struct span span);

// The span's tokens on one line, or NULL if a directive lies among them. The second leaves macros as they
// are.
const char *span_text(struct span span);
const char *span_spelling(struct span span);

// In the original file.
unsigned source_original_offset(const struct source *source, unsigned offset);
unsigned source_line(struct source *source, unsigned offset);
unsigned source_column(struct source *source, unsigned offset);
// "file:line"
const char *span_site(struct span span);

#endif
