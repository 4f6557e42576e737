#include "link.h"

#include <string.h>

#include "certificate.h"
#include "scratch.h"
#include "system.h"
#include "toolchain.h"

// nvcc takes lists with commas.
static strings values_of(const struct command *command, const struct argument *argument) {
  strings values = {0};
  for (char *rest = (char *)format("%s", argument->value); rest;)
    PUSH(values, strsep(&rest, command->is_nvcc ? "," : ""));
  return values;
}

// Only the user's own folders are searched: the system's libraries know nothing of the program.
static const char *find_library(const struct command *command, const char *name) {
  EACH(argument, command->arguments) {
    const strings folders =
        argument->role == ROLE_LIBRARY_FOLDER ? values_of(command, argument) : (strings){0};
    EACH(folder, folders) {
      const char *shared = format("%s/lib%s.so", *folder, name);
      const char *path = *name == ':'          ? format("%s/%s", *folder, name + 1)
                         : file_exists(shared) ? shared
                                               : format("%s/lib%s.a", *folder, name);
      if (file_exists(path)) return path;
    }
  }
  return NULL;
}

static void inspect_unless_known(const struct command *command, const char *path, inputs *all) {
  const char *real = path ? real_path(path) : NULL, *toolkit = find_toolkit(command);
  if (!real || is_among(real, "/usr/lib/* /usr/lib64/* /lib/* /lib64/*") ||
      is_among(base_name(real), "libadsm.a libadsm-emu.a"))
    return;
  if (!toolkit || !starts_with(real, format("%s/", toolkit))) inspect_file(path, all);
}

// Files can also reach the linker inside -Wl, and -Xlinker.
static void inspect_linker_options(const struct command *command, const struct argument *argument,
                                   inputs *all) {
  for (char *rest = argument->value ? (char *)format("%s", argument->value) : NULL; rest;) {
    const char *word = strsep(&rest, ", ");
    if (starts_with(word, "-l")) inspect_unless_known(command, find_library(command, word + 2), all);
    if (*word != '-' && (ends_with(word, ".o") || ends_with(word, ".a")))
      inspect_unless_known(command, word, all);
  }
}

static inputs inspect_inputs(const struct command *command, strings objects) {
  inputs all = {0};
  EACH(object, objects) inspect_file(*object, &all);
  EACH(argument, command->arguments) {
    if (argument->role == ROLE_OTHER_FILE) inspect_unless_known(command, argument->value, &all);
    if (argument->role == ROLE_AFTER_COMPILING) inspect_linker_options(command, argument, &all);
    const strings names = argument->role == ROLE_LIBRARY ? values_of(command, argument) : (strings){0};
    EACH(name, names) inspect_unless_known(command, find_library(command, *name), &all);
  }
  return all;
}

static const char *make_certificate(const struct command *command, strings objects) {
  const inputs all = inspect_inputs(command, objects);
  const strings facts = certify(&all, command_find(command, ROLE_SHARED) != NULL);
  const char *folder = scratch_folder(), *source = format("%s/certificate.c", folder),
             *object = format("%s/certificate.o", folder);
  struct text text = {0};
  strings words = {0};
  text_print(&text, "#include <adsm/unit.h>\n%s\n", translator_unit(&facts));
  file_write(source, text);
  ADD(words, c_compiler(command), "-x", "c", "-w", "-fPIC", "-I", our_file("include"), "-c", source, "-o",
      object);
  run_or_fail(words);
  return object;
}

static bool is_cuda_runtime(const struct argument *argument) {
  const bool is_library =
      argument->role == ROLE_LIBRARY && is_among(argument->value, "cuda cudart cudart_static cudadevrt");
  const bool is_file = argument->role == ROLE_OTHER_FILE &&
                       is_among(base_name(argument->value), "libcuda.so* libcudart* libcudadevrt*");
  return is_library || is_file || argument->role == ROLE_CUDA_RUNTIME;
}

static void add_users_arguments(strings *words, const struct command *command, strings objects) {
  size_t next = 0;
  EACH(argument, command->arguments) {
    const bool is_dropped = argument->role == ROLE_LANGUAGE || argument->role == ROLE_DEPENDENCIES ||
                            (command->emulates && is_cuda_runtime(argument));
    const bool keeps_language =
        argument->role == ROLE_OTHER_FILE && argument->language_name && !command->is_nvcc;
    if (argument->role == ROLE_SOURCE)
      PUSH(*words, objects.items[next++]);
    else if (keeps_language)
      ADD(*words, "-x", argument->language_name, argument->value, "-x", "none");
    else if (!is_dropped)
      add_list(words, argument->words);
  }
}

// A host compiler's link gets CUDA's runtime too, since the hooks call it. One that the user named comes
// first.
static void add_libraries(strings *words, const struct command *command) {
  const char *toolkit = find_toolkit(command);
  PUSH(*words, our_file("lib/libadsm.a"));
  if (command->emulates) PUSH(*words, our_file("lib/libadsm-emu.a"));
  if (command->emulates && command->is_nvcc) ADD(*words, "-cudart", "none", "-cudadevrt", "none", "-nodlink");
  if (!command->emulates && !command->is_nvcc && toolkit)
    ADD(*words, format("-L%s/lib64", toolkit), format("-L%s/lib", toolkit), "-lcudart_static");
  ADD(*words, "-lpthread", "-ldl", "-lrt", command->emulates ? "-lm" : NULL);
}

int link_objects(const struct command *command, strings objects) {
  strings words = compiler_of(command);
  add_users_arguments(&words, command, objects);
  if (!command_find(command, ROLE_ARCHIVE)) {
    PUSH(words, make_certificate(command, objects));
    add_libraries(&words, command);
  }
  return run_tool((struct run){.words = words});
}
