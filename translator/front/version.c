// Which libclang adsmcc has, and whether it is one that will do.
#include <string.h>
#include <unistd.h>

#include "cursor.h"

const char *translator_parser(void) { return take_string(clang_getClangVersion()); }

const char *translator_problem(void) {
  const char *built_with = base_name(CLANG_RESOURCES);
  if (!strstr(translator_parser(), format("version %s.", built_with)))
    return format(
        "adsmcc was built for libclang %s, and has loaded %s; check LD_LIBRARY_PATH, or build adsmcc again",
        built_with, translator_parser());
  if (access(CLANG_RESOURCES "/include/__clang_cuda_runtime_wrapper.h", R_OK) != 0)
    return format("libclang's headers are missing from " CLANG_RESOURCES
                  "; on Debian, install libclang-common-%s-dev",
                  built_with);
  return NULL;
}
