#include "deliver.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "files.h"
#include "nvcc-wrap/system.h"
#include "paths.h"
#include "settings.h"
#include "translator/port/port.h"

static bool is_folder(const char *path) { return file_exists(format("%s/.", path)); }

static bool out_is_file(void) {
  return stage.only_file && !ends_with(settings.out, "/") && !is_folder(settings.out);
}

static const char *out_folder(void) {
  return path_resolved(out_is_file() ? folder_of(settings.out) : settings.out);
}

static const char *destination(const char *folder, const struct entry *entry) {
  const bool is_renamed = out_is_file() && equal(entry->path, stage.only_file);
  return path_join(folder, is_renamed ? base_name(settings.out) : entry->path);
}

static bool has_contents(const char *path) {
  struct stat status;
  DIR *folder = opendir(path);
  bool has_any = false;
  if (!folder) return lstat(path, &status) == 0 && status.st_size > 0;
  for (const struct dirent *item = NULL; !has_any && (item = readdir(folder));)
    has_any = !is_among(item->d_name, ". ..");
  closedir(folder);
  return has_any;
}

static void check_can_write_in(const char *folder, const char *shown) {
  while (!file_exists(folder)) folder = folder_of(folder);
  if (!is_folder(folder)) fail("cannot write %s: %s is not a folder", shown, folder);
  if (access(folder, W_OK | X_OK)) fail("cannot write %s: %s", shown, strerror(errno));
}

// Devices and pipes, such as /dev/stdout, are written to and not replaced.
static bool is_stream(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && !S_ISDIR(status.st_mode) &&
         (!S_ISREG(status.st_mode) || is_among(path, "/dev/* /proc/*"));
}

static void check_out(void) {
  const char *folder = out_folder();
  EACH(entry, stage.entries) {
    const char *path = destination(folder, *entry);
    if (stage_holds_origin(path))
      fail("writing to %s would change the source at %s; name a place outside it, or use --in-place",
           settings.out, path);
  }
  if (is_stream(settings.out)) fail("%s is neither a file nor a folder", settings.out);
  check_can_write_in(folder, settings.out);
  if (!settings.forces && has_contents(settings.out))
    fail("%s is not empty; name another place, or add --force to write over what is there", settings.out);
}

static void check_report(const char *path) {
  if (!path || equal(path, "-") || is_stream(path)) return;
  if (is_folder(path) || ends_with(path, "/")) fail("cannot write %s: it is a folder", path);
  if (names_code(path) && file_exists(path)) fail("a report would overwrite the source file %s", path);
  check_can_write_in(path_resolved(folder_of(path)), path);
}

void delivery_check(void) {
  check_report(settings.json);
  check_report(settings.html);
  if (settings.out && settings_write_sources()) check_out();
}

// A single file may go into a folder that has the stand-ins from an earlier conversion.
static bool keeps_own_helpers(const char *folder) {
  return out_is_file() && file_exists(path_join(folder, PORT_HELPERS)) &&
         (!settings.forces || equal(folder, stage.origin));
}

// Each folder is made before what is in it, and replaces a link of its name, so no link is followed.
static void write_out(void) {
  const char *folder = out_folder();
  const bool skips_helpers = keeps_own_helpers(folder);
  folder_make(folder);
  EACH(entry, stage.entries) {
    const char *path = destination(folder, *entry);
    if (skips_helpers && path_is_inside((*entry)->path, PORT_HELPERS)) continue;
    if (stage_holds_origin(path)) fail("writing %s would change the source", path);
    entry_write(*entry, path);
  }
}

// A second name for the old file keeps its times and its owner, and a link stays a link.
static void back_up(const struct entry *entry, const char *path) {
  struct stat status;
  const char *backup = format("%s.orig", path);
  for (unsigned number = 1; lstat(backup, &status) == 0; number++)
    backup = format("%s.orig.%u", path, number);
  if (linkat(AT_FDCWD, path, AT_FDCWD, backup, 0) == 0) return;
  struct entry old = *entry;
  old.contents = old.original;
  entry_overwrite(&old, backup);
}

static void check_in_place(struct entry *entry) {
  const char *path = path_join(stage.origin, entry->path);
  struct stat status;
  check_can_write_in(folder_of(path), path);
  if (!entry->origin && lstat(path, &status) == 0) fail("%s is in the way of a new file", path);
  if (entry->origin && !texts_equal(file_read(path), entry->original))
    fail("%s was changed during the conversion, so nothing is written", path);
}

// The files of one program change together, so an interrupt waits for them all.
static void write_in_place(void) {
  EACH(entry, stage.entries)
    if (entry_has_changed(*entry)) check_in_place(*entry);
  const sigset_t before = interrupts_hold();
  EACH(entry, stage.entries) {
    const char *path = path_join(stage.origin, (*entry)->path);
    if (!(*entry)->origin && !(*entry)->target) {
      entry_write(*entry, path);
    } else if (entry_has_changed(*entry)) {
      back_up(*entry, path);
      entry_overwrite(*entry, path);
    }
  }
  interrupts_allow(before);
}

void deliver(void) {
  if (settings.is_in_place)
    write_in_place();
  else
    write_out();
}

void deliver_report(const char *path, struct text contents) {
  if (equal(path, "-")) {
    fwrite(contents.bytes, 1, contents.size, stdout);
  } else if (is_stream(path)) {
    fflush(NULL);
    file_write(path, contents);
  } else {
    folder_make(folder_of(path));
    file_replace(path, contents);
  }
}
