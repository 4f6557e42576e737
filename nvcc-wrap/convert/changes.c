#include "changes.h"

#include <string.h>

#include "nvcc-wrap/scratch.h"
#include "nvcc-wrap/system.h"
#include "paths.h"

// patch reads an unusual name as a C string, though it knows no \?.
static const char *label(const char *side, const char *path) {
  const char *name = format("%s/%s", side, path), *literal = with_replaced(quoted(name), "\\?", "\\077");
  return strchr(name, ' ') || strchr(literal, '\\') ? literal : name;
}

static struct change change_of(const struct entry *entry, const char *folder) {
  enum { DIFFERENT = 1, HEADER_LINES = 2 };
  const char *old = path_join(folder, "old"), *new = path_join(folder, "new");
  struct change change = {.entry = entry};
  struct run run = {.output = &change.diff};
  file_write(old, entry->original);
  file_write(new, entry->contents);
  ADD(run.words, "diff", "-a", "-u", "--label", entry->origin ? label("a", entry->path) : "/dev/null",
      "--label", label("b", entry->path), old, new);
  PUSH(run.environment, "LC_ALL=C");
  if (run_tool(run) > DIFFERENT) fail("diff failed on %s", entry->path);
  const texts lines = lines_of(change.diff);
  for (size_t i = HEADER_LINES; i < lines.count; i++) {
    change.lines_removed += *lines.items[i].bytes == '-';
    change.lines_added += *lines.items[i].bytes == '+';
  }
  return change;
}

changes changes_find(void) {
  const char *folder = scratch_folder();
  changes all = {0};
  EACH(entry, stage.entries)
    if (entry_has_changed(*entry)) PUSH(all, change_of(*entry, folder));
  return all;
}
