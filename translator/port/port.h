// Brings a file written for CUDA 3 or 4 and its SDK up to today's toolkit. It works on text alone, since
// such a file no longer parses.
#ifndef ADSM_PORT_H
#define ADSM_PORT_H

#include "../support.h"

// The folder at the top of a converted tree that holds the stand-ins for cutil and shrUtils. It is a copy of
// share/adsm/sdk.
#define PORT_HELPERS "adsm-sdk"

struct port_note {
  unsigned line;
  const char *text;
  bool needs_author; // nothing was changed, and the file will not build until someone does
};

struct ported {
  struct text contents; // the same bytes if the file needs nothing
  LIST(struct port_note) notes;
  bool uses_helpers; // the tree needs PORT_HELPERS
};

// `path` is relative to the top of the tree. It tells a source from a Makefile; other files stay as they are.
struct ported port_file(const char *path, struct text contents);

// Whether a file is one of the SDK's own helpers that a stand-in replaces, and so is no program to convert.
bool port_is_replaced(const char *path);

#endif
