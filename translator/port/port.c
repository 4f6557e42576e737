#include "port.h"

#include <string.h>

#include "passes.h"

static const char source_extensions[] = ".cu .cuh .c .cc .cpp .cxx .C .h .hh .hpp .hxx .inl";

// What libcutil and libshrutil were built from.
static const char library_sources[] =
    "cutil.cpp shrUtils.cpp multithreading.cpp bank_checker.cpp cmd_arg_reader.cpp stopwatch.cpp "
    "stopwatch_linux.cpp";

static const char *extension_of(const char *path) {
  const char *dot = strrchr(base_name(path), '.');
  return dot ? dot : "";
}

static bool is_makefile(const char *path) {
  return is_among(base_name(path), "Makefile* makefile* GNUmakefile make.inc") ||
         is_among(extension_of(path), ".mk .mak .make");
}

static bool is_in(const char *path, const char *folder) {
  return ends_with(format("/%s", path), format("/%s/%s", folder, base_name(path)));
}

bool port_is_replaced(const char *path) {
  if (is_in(path, PORT_HELPERS)) return true;
  if (is_in(path, "common/inc") || is_in(path, "shared/inc")) return is_replaced_header(base_name(path));
  return (is_in(path, "common/src") || is_in(path, "shared/src")) &&
         is_among(base_name(path), library_sources);
}

static void port_source(struct draft *draft) {
  const tokens all = tokens_of(draft->original.bytes);
  port_includes(draft, all);
  port_calls(draft, all);
  port_warps(draft, all);
  port_properties(draft, all);
  port_textures(draft, all);
}

struct ported port_file(const char *path, struct text contents) {
  struct draft draft = {.path = path, .original = contents};
  if (!contents.size || port_is_replaced(path)) return draft_finish(&draft);
  if (is_among(extension_of(path), source_extensions))
    port_source(&draft);
  else if (is_makefile(path))
    port_makefile(&draft);
  return draft_finish(&draft);
}
