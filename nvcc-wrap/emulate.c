#include "emulate.h"

#include <glob.h>

#include "host_call.h"
#include "inspect.h"
#include "outputs.h"
#include "system.h"
#include "toolchain.h"

// Of several architectures, the last in order of name.
static const char *kept_file(const char *folder, const char *pattern) {
  glob_t found = {0};
  const char *path = glob(format("%s/%s", folder, pattern), 0, NULL, &found)
                         ? NULL
                         : format("%s", found.gl_pathv[found.gl_pathc - 1]);
  globfree(&found);
  return path;
}

static bool is_relocatable(const struct command *command) {
  const struct argument *choice = command_find(command, ROLE_RELOCATABLE);
  return command_find(command, ROLE_COMPILE_RELOCATABLE) || (choice && equal(choice->value, "true"));
}

int emulate_kernels(const struct command *command, const char *kept_folder, const char *object) {
  const char *ptx = kept_file(kept_folder, "*.ptx"), *module_id = kept_file(kept_folder, "*.module_id");
  const char *source = format("%s/" OUR_SOURCE_PREFIX "kernels.c", kept_folder);
  const char *kernels = format("%s/kernels.o", kept_folder);
  const char *joined = format("%s/joined.o", kept_folder);
  if (!ptx) {
    warn("-deviceemu needs PTX, and nvcc made none; leave out link-time optimisation");
    return 1;
  }
  strings steps[4] = {0};
  ADD(steps[0], our_file("libexec/adsm/ptx2c"), ptx, source, is_relocatable(command) ? module_id : NULL);
  ADD(steps[1], c_compiler(command), "-x", "c", "-O2", "-fPIC", "-w", "-fno-strict-aliasing",
      "-ffp-contract=off", "-I", our_file("include"), "-c", source, "-o", kernels,
      command_find(command, ROLE_DEBUG) ? "-g" : NULL);
  ADD(steps[2], "ld", "-r", object, kernels, "-o", joined);
  // Each object registers its own kernels, so static ones of one name stay apart.
  ADD(steps[3], "objcopy", "--wildcard", "-L", "__cudaRegisterFatBinary", "-L", "__cudaRegisterLinkedBinary*",
      joined, object);
  int status = 0;
  for (size_t i = 0; i < COUNT_OF(steps) && !status; i++) status = run_tool((struct run){.words = steps[i]});
  return status;
}

// Each object registers itself, so nothing calls the device link's code.
int emulate_device_link(const struct command *command) {
  strings words = {0};
  if (!is_among(command_find(command, ROLE_ARCHIVE)->words.items[0], "-dlink --device-link")) return 0;
  ADD(words, "objcopy", "--weaken-symbol=__cudaRegisterFatBinary", output_path(command, "a_dlink.o"));
  return run_tool((struct run){.words = words});
}
