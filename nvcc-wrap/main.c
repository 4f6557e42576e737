// adsmcc: reads a compiler's command line, translates and compiles each source, and links.
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "compile.h"
#include "emit.h"
#include "link.h"
#include "scratch.h"
#include "system.h"
#include "toolchain.h"

// For commands that build no host code: the compiler answers, with our headers in reach.
static int pass_through(const struct command *command) {
  strings words = compiler_of(command);
  add_list(&words, command_words(command, 0));
  if (command_count(command, ROLE_SOURCE)) ADD(words, "-isystem", our_file("include"));
  return run_tool((struct run){.words = words});
}

// Build systems read nvcc's own lines, so those follow.
static int print_version(const struct command *command) {
  strings words = {0};
  puts("adsmcc " VERSION);
  if (!find_nvcc(command)) return 0;
  ADD(words, find_nvcc(command), "--version");
  return run_tool((struct run){.words = words});
}

static void check_inputs(const struct command *command) {
  EACH(argument, command->arguments)
    if (ROLES(argument->role) & FILE_ROLES && !equal(argument->value, "-") && access(argument->value, R_OK))
      fail("cannot read %s: %s", argument->value, strerror(errno));
}

static const char *object_for(const struct command *command, const struct argument *source) {
  const struct argument *output = command_find(command, ROLE_OUTPUT),
                        *folder = command_find(command, ROLE_OUTPUT_FOLDER);
  const char *name =
      output ? output->value
             : format("%s.%s", stem_of(source->value), command_find(command, ROLE_ASSEMBLY_ONLY) ? "s" : "o");
  return folder && *name != '/' ? format("%s/%s", folder->value, name) : name;
}

static int compile_only(const struct command *command) {
  const size_t sources = command_count(command, ROLE_SOURCE),
               others = command_count(command, ROLE_OTHER_FILE);
  // The compiler refuses one output for several files, in its own words.
  if (!sources || (sources > 1 && command_find(command, ROLE_OUTPUT))) return pass_through(command);
  int status = 0;
  EACH(source, command->arguments)
    if (source->role == ROLE_SOURCE && !status)
      status = compile_source(command, source, object_for(command, source));
  if (status || !others || command_find(command, ROLE_OUTPUT)) return status;
  strings words = compiler_of(command);
  add_list(&words, command_words(command, ROLES(ROLE_SOURCE)));
  return run_tool((struct run){.words = words});
}

static int compile_and_link(const struct command *command) {
  strings objects = {0};
  EACH(source, command->arguments) {
    if (source->role != ROLE_SOURCE) continue;
    PUSH(objects, format("%s/%s.o", scratch_folder(), stem_of(source->value)));
    const int status = compile_source(command, source, LAST(objects));
    if (status) return status;
  }
  return link_objects(command, objects);
}

int main(int count, char **words) {
  const struct command command = command_parse(count, words);
  if (command.wants_help) command_print_help();
  if (command.wants_help || command.wants_version) return command.wants_help ? 0 : print_version(&command);

  const bool shows = command.emit_folder || command.diffs;
  const bool has_inputs = command_count(&command, ROLE_SOURCE) || command_count(&command, ROLE_OTHER_FILE) ||
                          command_count(&command, ROLE_LIBRARY);
  if (!shows && (!has_inputs || command_find(&command, ROLE_NO_HOST_CODE))) return pass_through(&command);
  compiler_of(&command);
  check_inputs(&command);
  scratch_open();
  if (shows) return show_translation(&command);
  const bool links = !command_find(&command, ROLE_COMPILE_ONLY) &&
                     !command_find(&command, ROLE_COMPILE_RELOCATABLE) &&
                     !command_find(&command, ROLE_ASSEMBLY_ONLY);
  return links ? compile_and_link(&command) : compile_only(&command);
}
