#include "command.h"

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "system.h"

static const struct own_option {
  const char *names, *shown, *help;
  size_t flag; // where in struct command, unless it takes a value
} own_options[] = {
    {"-deviceemu --device-emulation", "-deviceemu", "build for the CPU emulator, which needs no GPU",
     offsetof(struct command, emulates)},
    {"--adsm-emit=*", "--adsm-emit=DIR", "write the translated sources into DIR, and stop", 0},
    {"--adsm-models=*", "--adsm-models=FILE", "add models of library functions; see adsm-models(5)", 0},
    {"--adsm-diff", "--adsm-diff", "print the translation as a unified diff, and stop",
     offsetof(struct command, diffs)},
    {"--adsm-explain", "--adsm-explain", "print a remark for each decision",
     offsetof(struct command, explains)},
};

void command_print_help(void) {
  puts(
      "Usage: adsmcc [nvcc's options and files]\n"
      "       adsmcc COMPILER [its options and files]\n\n"
      "Compiles CUDA programs in which the CPU and the GPU share one pointer, with no cudaMemcpy and no page\n"
      "faults. COMPILER is nvcc, gcc, g++, cc, c++, clang, clang++ or an MPI wrapper.\n\nOptions of its own:");
  for (size_t i = 0; i < COUNT_OF(own_options); i++)
    printf("  %-20s%s\n", own_options[i].shown, own_options[i].help);
  puts(
      "  --help, --version\n\nADSMCC_FLAGS adds options to every call. See adsmcc(1), adsm(3) and nvcc --help.");
}

static _Noreturn void reject(const char *word) {
  struct text valid = {0};
  for (size_t i = 0; i < COUNT_OF(own_options); i++)
    if (starts_with(own_options[i].shown, "--adsm-"))
      text_print(&valid, "%s%s", valid.size ? ", " : "", own_options[i].shown);
  fail("%s is not an option; the --adsm- options are %s", word, valid.bytes);
}

static void take_path(struct command *command, const char *word) {
  const char *path = strchr(word, '=') + 1;
  const bool is_folder = starts_with(word, "--adsm-emit=");
  if (!*path) fail("%s needs a %s", word, is_folder ? "folder" : "file");
  if (is_folder)
    command->emit_folder = path;
  else
    PUSH(command->model_files, path);
}

static bool take_own_option(struct command *command, const char *word) {
  for (const struct own_option *option = own_options; option < own_options + COUNT_OF(own_options);
       option++) {
    if (!is_among(word, option->names)) continue;
    if (option->flag)
      *(bool *)((char *)command + option->flag) = true;
    else
      take_path(command, word);
    return true;
  }
  if (is_among(word, "--adsm* -adsm*")) reject(word);
  if (command->compiler) return false; // the launcher form answers as its compiler does
  command->wants_help |= is_among(word, "--help -h");
  command->wants_version |= is_among(word, "--version -V");
  return is_among(word, "--help -h --version -V");
}

static bool names_compiler(const char *word) {
  const char *name = base_name(word), *after_target = strstr(name, "-gnu-");
  if (after_target) name = after_target + strlen("-gnu-");
  if (is_among(name, "mpicc.* mpicxx.* mpic++.*") && is_among(strchr(name, '.'), ".openmpi .mpich"))
    return true;
  return *word != '-' && !strchr(name, '.') &&
         is_among(
             name,
             "nvcc gcc g++ cc c++ clang clang++ gcc-* g++-* clang-* clang++-* mpicc mpicxx mpic++ mpiCC");
}

static bool language_of(const struct command *command, const char *name, enum language *language) {
  static const struct {
    const char *names;
    enum language language;
  } languages[] = {
      {"c .c", LANGUAGE_C}, {"c++ .cc .cpp .cxx .c++ .cp .C .CPP", LANGUAGE_CXX}, {"cu .cu", LANGUAGE_CUDA}};
  for (size_t i = 0; name && i < COUNT_OF(languages); i++) {
    if (!is_among(name, languages[i].names)) continue;
    const bool is_cxx_driver = !command->is_nvcc && (strstr(base_name(command->compiler), "++") ||
                                                     is_among(base_name(command->compiler), "mpicxx* mpiCC"));
    *language = is_cxx_driver && equal(name, ".c") ? LANGUAGE_CXX : languages[i].language;
    return command->is_nvcc || *language != LANGUAGE_CUDA;
  }
  return false;
}

// nvcc's -x holds for every source; the host compilers' for those that follow it.
static void classify_files(struct command *command) {
  const struct argument *forced = command->is_nvcc ? command_find(command, ROLE_LANGUAGE) : NULL;
  EACH(argument, command->arguments) {
    if (argument->role == ROLE_LANGUAGE && !command->is_nvcc)
      forced = equal(argument->value, "none") ? NULL : argument;
    if (argument->role != ROLE_OTHER_FILE) continue;
    const char *extension = strrchr(base_name(argument->value), '.');
    argument->language_name = forced ? forced->value : NULL;
    if (language_of(command, forced ? forced->value : extension, &argument->language) &&
        !equal(argument->value, "-"))
      argument->role = ROLE_SOURCE;
  }
}

static void take_words(struct command *command, strings words, unsigned depth);

static void take_options_file(struct command *command, const char *path, unsigned depth) {
  enum { MAX_DEPTH = 15 };
  if (depth == MAX_DEPTH) fail("options files nest more than %d deep at %s", MAX_DEPTH, path);
  const struct text contents = file_read(path);
  take_words(command, split_words(text_string(&contents)), depth + 1);
}

static void take_words(struct command *command, strings words, unsigned depth) {
  for (size_t at = 0; at < words.count; at++) {
    const char *word = words.items[at];
    if (take_own_option(command, word)) continue;
    struct argument argument = {.role = ROLE_OTHER_FILE, .value = word};
    PUSH(argument.words, word);
    if (*word == '@' && !command->is_nvcc)
      argument = (struct argument){.role = ROLE_OPTIONS_FILE, .value = word + 1};
    if (*word == '-' && word[1]) {
      const struct option *option = option_find(word, command->is_nvcc, &argument.value);
      argument.role = option ? option->role : ROLE_PLAIN;
      const bool lacks_value = option && option->arity != FLAG && !argument.value;
      if (lacks_value && at + 1 == words.count) fail("%s needs a value", word);
      if (lacks_value) PUSH(argument.words, argument.value = words.items[++at]);
    }
    if (argument.role != ROLE_OPTIONS_FILE) PUSH(command->arguments, argument);
    char *paths = argument.role == ROLE_OPTIONS_FILE ? (char *)format("%s", argument.value) : NULL;
    while (paths) take_options_file(command, strsep(&paths, command->is_nvcc ? "," : ""), depth);
  }
}

struct command command_parse(int count, char *const *given) {
  struct command command = {.is_nvcc = true};
  strings words = {0};
  for (int i = 1; i < count; i++) {
    const bool is_ours = is_among(given[i], "--adsm* -deviceemu");
    if (!words.count && is_ours)
      take_own_option(&command, given[i]);
    else if (!words.count && !command.compiler && names_compiler(given[i]))
      command.compiler = given[i];
    else
      PUSH(words, given[i]);
  }
  if (command.compiler) command.is_nvcc = equal(base_name(command.compiler), "nvcc");
  const char *extra = getenv("ADSMCC_FLAGS");
  take_words(&command, words, 0);
  take_words(&command, split_words(extra ? extra : ""), 0);
  classify_files(&command);
  return command;
}

const struct argument *command_find(const struct command *command, enum role role) {
  const struct argument *found = NULL;
  EACH(argument, command->arguments)
    if (argument->role == role) found = argument;
  return found;
}

size_t command_count(const struct command *command, enum role role) {
  size_t count = 0;
  EACH(argument, command->arguments) count += argument->role == role;
  return count;
}

strings command_words(const struct command *command, uint32_t left_out) {
  strings words = {0};
  EACH(argument, command->arguments)
    if (!(left_out & ROLES(argument->role))) add_list(&words, argument->words);
  return words;
}
