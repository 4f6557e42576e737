#include "porting.h"

#include "nvcc-wrap/system.h"
#include "nvcc-wrap/toolchain.h"
#include "paths.h"
#include "stage.h"

static bool may_need_porting(const struct entry *entry) {
  return entry->kind == ENTRY_FILE && !path_is_inside(entry->path, PORT_HELPERS) &&
         (names_makefile(entry->path) || names_code(entry->path));
}

static void add_helpers(const char *origin, const char *path) {
  if (file_is_ordinary(origin)) stage_put(path, file_read(origin));
  const strings names = folder_list(origin);
  EACH(name, names) add_helpers(path_join(origin, *name), path_join(path, *name));
}

// Returns whether the file uses the helpers.
static bool port_entry(struct entry *entry, file_notes *notes) {
  static const struct port_note unwritable = {
      1, "it needs porting, and --in-place does not write through the link to its folder", true};
  const struct ported ported = port_file(entry->path, entry_text(entry));
  if (!entry_is_writable(entry) && !texts_equal(ported.contents, entry->contents)) {
    PUSH(*notes, (struct file_note){entry_staged(entry), unwritable});
    return false;
  }
  entry_change(entry, ported.contents);
  EACH(note, ported.notes) PUSH(*notes, (struct file_note){entry_staged(entry), *note});
  return ported.uses_helpers;
}

file_notes port_tree(void) {
  file_notes notes = {0};
  bool uses_helpers = false;
  EACH(entry, stage.entries)
    if (may_need_porting(*entry)) uses_helpers |= port_entry(*entry, &notes);
  if (uses_helpers) add_helpers(our_file("share/adsm/sdk"), PORT_HELPERS);
  return notes;
}
