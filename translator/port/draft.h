// A file on its way to being ported: the changes and notes that the passes have made so far.
#ifndef ADSM_DRAFT_H
#define ADSM_DRAFT_H

#include "port.h"

struct change {
  const char *begin, *end, *text;
  size_t number;
};

struct draft {
  const char *path;
  struct text original;
  LIST(struct change) changes;
  struct ported ported;
};

// Places point into `original`. Changes at one place keep their order, and one inside another is dropped.
void draft_replace(struct draft *draft, const char *begin, const char *end, const char *text);
void draft_insert(struct draft *draft, const char *at, const char *text);

void draft_note(struct draft *draft, const char *at, const char *text);
void draft_leave_to_author(struct draft *draft, const char *at, const char *text);

// The way from the file's folder to a stand-in, which the tree then needs.
const char *draft_helper_path(struct draft *draft, const char *name);
// How many folders lie between the top of the tree and the file.
size_t draft_depth(const struct draft *draft);

struct ported draft_finish(struct draft *draft);

#endif
