// The source tree, and its private copy in the scratch folder. Every tool works on the copy, from which no
// link leads back. The result is made from the entries alone, so what a tool leaves in the copy goes nowhere.
#ifndef ADSM_STAGE_H
#define ADSM_STAGE_H

#include <sys/stat.h>

#include "translator/support.h"

enum entry_kind {
  ENTRY_FOLDER,
  ENTRY_FILE,
  ENTRY_LINK,          // to another entry, or to the system's files
  ENTRY_DANGLING_LINK, // is not in the copy, where a tool could write through it
};

// A link that leaves the tree becomes the file or the folder that it leads to.
struct entry {
  const char *path; // from the top of the tree
  enum entry_kind kind;
  const char *origin; // the real path of what it is a copy of; NULL if it is new
  const char *target; // of a link
  struct stat status;
  bool is_behind_link;            // a folder above it is a link that leaves the tree
  bool is_frozen;                 // the conversion may not change it
  struct text original, contents; // of a file, once entry_text has been called
};

struct stage {
  const char *origin;           // the real folder at the top of the source
  const char *root, *top;       // in the copy: what stands for /, and for `origin`
  const char *only_file;        // the source's name, if it is no folder
  LIST(struct entry *) entries; // each after its folder
  strings build_folders;        // CMake's, which are no entries, by their real paths
};

extern struct stage stage;

// Lists the source. Nothing is written yet.
void stage_read(const char *source);
// Makes the copy that `stage.root` and `stage.top` name.
void stage_open(void);
// Makes another copy, of the tree as it is now, and returns its root.
const char *stage_copy(void);
// Puts into the copies a file that lies outside the tree, where a relative #include looks for it.
void stage_add_neighbour(const char *staged_path);

const char *entry_staged(const struct entry *entry);
struct text entry_text(struct entry *entry);
bool entry_has_changed(const struct entry *entry);
// Whether a change to it could be delivered.
bool entry_is_writable(const struct entry *entry);
void entry_change(struct entry *entry, struct text contents);

// Adds a file, and the folders above it. A file that is there already stays as it is.
void stage_put(const char *path, struct text contents);

// The entry at a whole path in the copy, or NULL.
struct entry *stage_find(const char *staged_path);
// Where a tool should look for a whole path: in the copy if it is part of the tree, and else at its real
// place.
const char *stage_locate(const char *path);
// Whether writing at a real path would change the source.
bool stage_holds_origin(const char *path);

// With the copy's paths as the user would write them.
const char *stage_shown(const char *text);
// From the top of the tree, for a path inside it.
const char *stage_relative(const char *staged_path);

#endif
