// The converter as adsm-convert sees it: the sources of one program go in, and come out with the host and
// device buffers that are provably one array merged. It runs no tool and writes no file.
#ifndef ADSM_CONVERT_H
#define ADSM_CONVERT_H

#include "../translator.h"

struct conversion_request {
  // Each by its real path. At most one defines main; with none, any visible function may be called.
  LIST(struct request) units;
  bool has_other_units; // the program has sources that are not among them
  // Whether the file at a real path may change. A pair that needs an edit elsewhere is kept.
  bool (*may_edit)(const char *path, const void *context);
  const void *context;
};

struct pair_outcome {
  const char *host, *device; // as the source names them
  const char *path;          // a merged pair's allocation, or the place that keeps a pair apart
  unsigned line;
  const char *cause;  // of a kept pair: a few fixed words, by which pairs are counted
  const char *reason; // of a kept pair: a sentence about this one
};

typedef LIST(struct pair_outcome) pair_outcomes;

struct conversion {
  const char *failure; // why nothing could be done, or NULL
  replacements files;  // those that changed
  strings read;        // every file of the user's that the program is made of
  pair_outcomes merged, kept;
  unsigned copies_removed;
};

// It may take long or, inside libclang, crash on odd input: call it in a process of its own.
struct conversion convert(const struct conversion_request *request);

#endif
