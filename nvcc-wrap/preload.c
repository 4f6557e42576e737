#include "preload.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "system.h"
#include "toolchain.h"

// Through a link, because LD_PRELOAD cannot name a path with a space in it.
const char *preload_setting(const char *library, const char *folder) {
  const char *link = format("%s/%s", folder, library), *others = getenv("LD_PRELOAD");
  if (symlink(our_file(format("libexec/adsm/%s", library)), link))
    fail("cannot make %s: %s", link, strerror(errno));
  return format("LD_PRELOAD=%s%s%s", link, others ? ":" : "", others ? others : "");
}
