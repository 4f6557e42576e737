// What adsmcc was asked to do.
#ifndef ADSM_COMMAND_H
#define ADSM_COMMAND_H

#include <stdint.h>

#include "options.h"
#include "translator/translator.h"

// An option with its value, or a file.
struct argument {
  enum role role;
  strings words;
  const char *value;
  enum language language;    // of a source
  const char *language_name; // what -x called the file, or NULL
};

struct command {
  const char *compiler; // NULL: nvcc, wherever it is found
  bool is_nvcc;
  LIST(struct argument) arguments;

  bool emulates, explains, diffs, wants_help, wants_version;
  const char *emit_folder;
  strings model_files;
};

struct command command_parse(int count, char *const *words);
void command_print_help(void);

// The last argument in a role, or NULL.
const struct argument *command_find(const struct command *command, enum role role);
size_t command_count(const struct command *command, enum role role);

#define ROLES(role) ((uint32_t)1 << (role))
#define FILE_ROLES (ROLES(ROLE_SOURCE) | ROLES(ROLE_OTHER_FILE))

// The words of every argument whose role is not among `left_out`.
strings command_words(const struct command *command, uint32_t left_out);

#endif
