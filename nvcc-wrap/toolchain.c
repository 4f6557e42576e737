#include "toolchain.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "system.h"

static const char *own_path(void) {
  const char *path = real_path("/proc/self/exe");
  if (!path) fail("cannot find where adsmcc is installed: /proc/self/exe is missing");
  return path;
}

const char *our_file(const char *relative) {
  const char *path = format("%s/%s", folder_of(folder_of(own_path())), relative);
  if (!file_exists(path)) fail("%s is missing; build or install adsmcc again", path);
  return path;
}

// A link to adsmcc may itself be called nvcc.
static const char *usable(const char *path) {
  const char *real = access(path, X_OK) == 0 ? real_path(path) : NULL;
  return real && !equal(real, own_path()) ? path : NULL;
}

static const char *find_on_path(const char *name) {
  if (strchr(name, '/')) return usable(name);
  const char *path = getenv("PATH"), *found = NULL;
  for (char *rest = (char *)format("%s", path ? path : ""); rest && !found;) {
    const char *folder = strsep(&rest, ":");
    found = usable(format("%s/%s", *folder ? folder : ".", name));
  }
  return found;
}

const char *find_nvcc(const struct command *command) {
  static const char *const homes[] = {"CUDA_HOME", "CUDA_PATH"};
  if (command->is_nvcc && command->compiler && strchr(command->compiler, '/'))
    return usable(command->compiler);
  const char *found = find_on_path("nvcc");
  for (size_t i = 0; i < COUNT_OF(homes) && !found; i++) {
    const char *home = getenv(homes[i]);
    if (home) found = usable(format("%s/bin/nvcc", home));
  }
  return found;
}

const char *find_toolkit(const struct command *command) {
  const char *nvcc = find_nvcc(command);
  return nvcc ? folder_of(folder_of(real_path(nvcc))) : NULL;
}

strings compiler_of(const struct command *command) {
  const char *found = command->is_nvcc ? find_nvcc(command) : find_on_path(command->compiler);
  if (!found && command->compiler) fail("cannot find the compiler %s", command->compiler);
  if (!found)
    fail("cannot find nvcc; put the CUDA toolkit's bin folder on PATH, or set CUDA_HOME to the toolkit");
  strings words = {0};
  PUSH(words, found);
  return words;
}

strings our_flags(const struct command *command) {
  strings flags = {0};
  const char *toolkit = find_toolkit(command);
  ADD(flags, "-isystem", our_file("include"), "-include", "adsm/inserted.h");
  if (command->is_nvcc)
    ADD(flags, "-Xcompiler", "-include,adsm/hooks.h");
  else
    ADD(flags, "-include", "adsm/hooks.h");
  if (!command->is_nvcc && toolkit) ADD(flags, "-idirafter", format("%s/include", toolkit)); // for adsm.h
  return flags;
}

static bool contains(strings words, const char *patterns) {
  EACH(word, words)
    if (is_among(*word, patterns)) return true;
  return false;
}

strings compile_flags(const struct command *command, uint32_t also_left_out) {
  const uint32_t for_link = ROLES(ROLE_ARCHIVE) | ROLES(ROLE_SHARED) | ROLES(ROLE_AFTER_COMPILING) |
                            ROLES(ROLE_RUN) | ROLES(ROLE_LIBRARY) | ROLES(ROLE_LIBRARY_FOLDER);
  const uint32_t phases =
      ROLES(ROLE_COMPILE_ONLY) | ROLES(ROLE_COMPILE_RELOCATABLE) | ROLES(ROLE_ASSEMBLY_ONLY);
  // Ours come first, because a header that the user forces in may be translated too.
  strings flags = our_flags(command);
  add_list(&flags, command_words(command, FILE_ROLES | ROLES(ROLE_OUTPUT) | ROLES(ROLE_OUTPUT_FOLDER) |
                                              ROLES(ROLE_LANGUAGE) | for_link | phases | also_left_out));
  // The link must be able to read the object's symbols.
  if (contains(flags, "-flto*") && !strstr(command->compiler ? command->compiler : "", "clang"))
    PUSH(flags, "-ffat-lto-objects");
  if (command_find(command, ROLE_COMPILE_RELOCATABLE) && !command_find(command, ROLE_RELOCATABLE))
    PUSH(flags, "-rdc=true");
  return flags;
}

// The first step that names a language and is not for the device reads the user's source.
static bool read_dry_run(const char *steps, struct host_call *call) {
  for (char *rest = (char *)format("%s", steps); rest;) {
    const char *line = strsep(&rest, "\n");
    const strings words = split_words(line);
    if (!starts_with(line, "#$ ") || !contains(words, "-x") || contains(words, "-D__CUDA_ARCH__=*") ||
        words.count < 6)
      continue;
    call->compiler = words.items[1];
    // The step ends with the source, -o and the output.
    for (size_t at = 2; at + 3 < words.count; at++)
      if (equal(words.items[at], "-x"))
        at++;
      else if (!is_among(words.items[at], "-E -c"))
        PUSH(call->flags, words.items[at]);
    return true;
  }
  return false;
}

static bool ask_nvcc(strings words, struct host_call *call) {
  struct text output = {0}, steps = {0};
  ADD(words, "--dryrun", "-c", "-o", "unused.o");
  return run_tool((struct run){.words = words, .output = &output, .errors = &steps}) == 0 &&
         read_dry_run(text_string(&steps), call);
}

// libclang must be told what an MPI wrapper tells its compiler. Open MPI's and MPICH's both answer to -show.
static void add_wrappers_flags(struct host_call *call) {
  struct text output = {0}, errors = {0};
  struct run run = {.output = &output, .errors = &errors};
  ADD(run.words, call->compiler, "-show", "-c", "unused.c");
  if (!starts_with(base_name(call->compiler), "mpi") || run_tool(run)) return;
  const strings words = split_words(text_string(&output));
  for (size_t at = 1; at < words.count; at++) {
    const bool has_value = is_among(words.items[at], "-I -D -isystem") && at + 1 < words.count;
    if (is_among(words.items[at], "-I* -D* -isystem* -pthread")) PUSH(call->flags, words.items[at]);
    if (has_value) PUSH(call->flags, words.items[++at]);
  }
}

bool host_call_for(const struct command *command, const struct argument *source, struct host_call *call) {
  strings words = compiler_of(command),
          flags = compile_flags(command, ROLES(ROLE_DEPENDENCIES) | ROLES(ROLE_KEEP));
  if (command->is_nvcc) {
    add_list(&words, flags);
    if (source->language_name) ADD(words, "-x", source->language_name);
    PUSH(words, source->value);
    if (!ask_nvcc(words, call)) return false;
  } else {
    *call = (struct host_call){words.items[0], flags};
  }
  add_wrappers_flags(call);
  return true;
}

const char *c_compiler(const struct command *command) {
  const struct argument *chosen = command_find(command, ROLE_HOST_COMPILER);
  struct host_call call = {0};
  strings words = compiler_of(command);
  if (!command->is_nvcc) return words.items[0];
  if (chosen) add_list(&words, chosen->words);
  PUSH(words, "unused.c");
  return ask_nvcc(words, &call) ? call.compiler : "cc";
}
