// Parses a source with libclang and builds tree.h's picture of it.
#ifndef ADSM_FRONT_H
#define ADSM_FRONT_H

#include "../tree.h"

struct parse {
  const struct request *request;
  const char *architecture; // the value of __CUDA_ARCH__, or NULL for the host's side
  replacements files;       // what libclang reads in place of these files
  bool wants_anchors;
  bool ignores_shared; // __shared__ means nothing, so only the host's code can be trusted
};

// Builds the program even if there are errors, of which `*error` is the first. Returns NULL if
// libclang gave up.
struct program *front_parse(const struct parse *parse, const char **error);

#endif
