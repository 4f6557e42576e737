// Preloaded into the compilers: opening one of the user's files for reading opens its translation.
#undef _FORTIFY_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "names.h"

static const char *folder;

// The device's side of a .cu file is preprocessed from the user's own text, so its code is nvcc's own.
__attribute__((constructor)) static void start(int count, char **words) {
  folder = getenv(OVERLAY_VARIABLE);
  for (int i = 1; i < count && !getenv(OVERLAY_BOTH_SIDES); i++)
    if (strncmp(words[i], "-D__CUDA_ARCH__=", strlen("-D__CUDA_ARCH__=")) == 0 ||
        strncmp(words[i], "__CUDA_ARCH__=", strlen("__CUDA_ARCH__=")) == 0)
      folder = NULL;
}

static int redirect(int opened) {
  struct stat status;
  char path[PATH_MAX];
  if (fstat(opened, &status) || !S_ISREG(status.st_mode)) return opened;
  snprintf(path, sizeof path, OVERLAY_FILE, folder, (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
  const int replacement = openat(AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
  if (replacement < 0 && errno == ENOENT) return opened;
  close(opened);
  snprintf(path, sizeof path, OVERLAY_UNUSED, folder);
  if (replacement >= 0) unlink(path);
  return replacement;
}

static int open_through(const char *name, const char *path, int flags, va_list rest) {
  const mode_t mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
  int (*next)(const char *, int, ...) = NULL;
  *(void **)&next = dlsym(RTLD_NEXT, name);
  const int opened = next(path, flags, mode);
  return opened >= 0 && folder && (flags & O_ACCMODE) == O_RDONLY ? redirect(opened) : opened;
}

#define DEFINE_OPEN(name)                                                                                    \
  int name(const char *path, int flags, ...) {                                                               \
    va_list rest;                                                                                            \
    va_start(rest, flags);                                                                                   \
    const int opened = open_through(#name, path, flags, rest);                                               \
    va_end(rest);                                                                                            \
    return opened;                                                                                           \
  }

DEFINE_OPEN(open)
DEFINE_OPEN(open64)
