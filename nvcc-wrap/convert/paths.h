// Paths and other strings, as text.
#ifndef ADSM_PATHS_H
#define ADSM_PATHS_H

#include "translator/support.h"

// `path` as seen from `folder`. Either may be empty.
const char *path_join(const char *folder, const char *path);
// A whole path without its . and .. steps.
const char *path_normal(const char *path);
// The whole path, with links resolved as far as it exists.
const char *path_resolved(const char *path);
// What follows `folder` in a path that is inside it.
const char *path_below(const char *path, const char *folder);
// The way from one whole path to another.
const char *path_between(const char *folder, const char *path);

bool names_source(const char *path);
// A source or a header.
bool names_code(const char *path);
bool names_makefile(const char *path);

const char *with_replaced(const char *string, const char *old, const char *new);
struct text text_of(const char *string);
bool texts_equal(struct text a, struct text b);
// Each with its line end.
typedef LIST(struct text) texts;
texts lines_of(struct text text);
bool strings_have(strings list, const char *string);
void strings_add_new(strings *list, const char *string);
void strings_sort(strings list);

#endif
