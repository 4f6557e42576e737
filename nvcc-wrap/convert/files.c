#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "nvcc-wrap/system.h"
#include "paths.h"

sigset_t interrupts_hold(void) {
  sigset_t all, before;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &before);
  return before;
}

void interrupts_allow(sigset_t before) { sigprocmask(SIG_SETMASK, &before, NULL); }

mode_t current_umask(void) {
  const mode_t mask = umask(0);
  umask(mask);
  return mask;
}

static bool write_all(int descriptor, const char *bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    const ssize_t count = write(descriptor, bytes + done, size - done);
    if (count < 0) return false;
    done += (size_t)count;
  }
  return true;
}

static bool copy_all(int descriptor, const char *origin) {
  char buffer[1 << 16];
  const int source = open(origin, O_RDONLY | O_CLOEXEC);
  ssize_t count = -1;
  if (source < 0) return false;
  while ((count = read(source, buffer, sizeof buffer)) > 0 && write_all(descriptor, buffer, (size_t)count))
    continue;
  close(source);
  return count == 0;
}

// Code gets the present time and the rest keeps its own, so that make takes no old object for a current one.
static bool fill(int descriptor, const struct entry *entry) {
  if (!entry->origin || entry_has_changed(entry))
    return write_all(descriptor, entry->contents.bytes, entry->contents.size);
  const struct timespec times[] = {entry->status.st_atim, entry->status.st_mtim};
  if (!copy_all(descriptor, entry->origin)) return false;
  if (!names_code(entry->path)) futimens(descriptor, times);
  return true;
}

static bool set_access(int descriptor, const struct stat *status, bool is_in_place) {
  if (!is_in_place) return fchmod(descriptor, (status->st_mode & ACCESSPERMS) | S_IRUSR | S_IWUSR) == 0;
  // Most users cannot give a file away, and it is then theirs, as after any editor.
  const bool is_owned_as_before = fchown(descriptor, status->st_uid, status->st_gid) == 0;
  const mode_t mode = status->st_mode & (is_owned_as_before ? ALLPERMS : ACCESSPERMS);
  return fchmod(descriptor, mode) == 0 && fsync(descriptor) == 0;
}

static void write_file(const struct entry *entry, const char *path, bool is_in_place) {
  char *temporary = (char *)path_join(folder_of(path), format(".adsm-convert.XXXXXX"));
  const sigset_t before = interrupts_hold();
  const int descriptor = mkostemp(temporary, O_CLOEXEC);
  if (descriptor < 0) fail("cannot write %s: %s", path, strerror(errno));
  if (!fill(descriptor, entry) || !set_access(descriptor, &entry->status, is_in_place) || close(descriptor) ||
      rename(temporary, path)) {
    const int error = errno;
    unlink(temporary);
    fail("cannot write %s: %s", path, strerror(error));
  }
  interrupts_allow(before);
}

static void make_folder(const char *path, mode_t mode) {
  struct stat status;
  const bool exists = lstat(path, &status) == 0;
  if (exists && S_ISDIR(status.st_mode)) return;
  if (exists && S_ISLNK(status.st_mode)) unlink(path);
  if (mkdir(path, (mode & ACCESSPERMS) | S_IRWXU))
    fail("cannot make the folder %s: %s", path, strerror(errno));
}

void link_replace(const char *path, const char *target) {
  if ((unlink(path) && errno != ENOENT) || symlink(target, path))
    fail("cannot make the link %s: %s", path, strerror(errno));
}

void entry_write(const struct entry *entry, const char *path) {
  switch (entry->kind) {
  case ENTRY_FOLDER: make_folder(path, entry->status.st_mode); break;
  case ENTRY_FILE: write_file(entry, path, false); break;
  case ENTRY_LINK:
  case ENTRY_DANGLING_LINK: link_replace(path, entry->target); break;
  }
}

void entry_overwrite(const struct entry *entry, const char *path) { write_file(entry, path, true); }

void file_replace(const char *path, struct text contents) {
  const struct entry entry = {path, ENTRY_FILE, .status.st_mode = 0666 & ~current_umask(),
                              .contents = contents};
  write_file(&entry, path, false);
}
