#include "overlay.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "overlay/names.h"
#include "scratch.h"
#include "toolchain.h"

int overlay_run(struct run run, const replacements *files) {
  const char *folder = scratch_folder(), *unused = format(OVERLAY_UNUSED, folder);
  EACH(file, *files) {
    struct stat status;
    if (stat(file->path, &status)) fail("cannot read %s: %s", file->path, strerror(errno));
    file_write(format(OVERLAY_FILE, folder, (uintmax_t)status.st_dev, (uintmax_t)status.st_ino),
               file->contents);
  }
  if (files->count) file_write(unused, (struct text){0});

  // Through a link, because LD_PRELOAD cannot name a path with a space in it.
  const char *library = format("%s/overlay.so", folder), *others = getenv("LD_PRELOAD");
  if (symlink(our_file("libexec/adsm/overlay.so"), library))
    fail("cannot make %s: %s", library, strerror(errno));
  ADD(run.environment, format("LD_PRELOAD=%s%s%s", library, others ? ":" : "", others ? others : ""),
      format(OVERLAY_VARIABLE "=%s", folder), format("TMPDIR=%s", folder));
  const int status = run_tool(run);
  if (!status && file_exists(unused))
    fail(
        "the host compiler did not read the translation of %s; it must be a dynamically linked program on this machine",
        files->items[0].path);
  return status;
}
