// Messages, files and other programs. Tools are run directly, never through a shell.
#ifndef ADSM_SYSTEM_H
#define ADSM_SYSTEM_H

#include "translator/support.h"

// What messages begin with.
extern const char *program_name;
_Noreturn void fail(const char *pattern, ...) PRINTF_LIKE(1);
void warn(const char *pattern, ...) PRINTF_LIKE(1);

// These end the program with a message that names the file.
struct text file_read(const char *path);
void file_write(const char *path, struct text contents);
void folder_make(const char *path);

bool file_exists(const char *path);
bool file_is_readable(const char *path);
// Readable, and no device or pipe.
bool file_is_ordinary(const char *path);
// The names in a folder, in order, but for the hidden ones. There are none if it cannot be read.
strings folder_list(const char *path);
// NULL if there is no such file.
const char *real_path(const char *path);
const char *folder_of(const char *path);
// Whether one whole path is the other, or lies below it.
bool path_is_inside(const char *path, const char *folder);
const char *first_line(const char *text);
// The file's name without its folder and its last extension.
const char *stem_of(const char *path);

#define ADD(list, ...) add_all(&(list), (const char *const[]){__VA_ARGS__, NULL})
void add_all(strings *list, const char *const *words);
void add_list(strings *list, strings more);

struct run {
  strings words;
  strings environment;          // NAME=VALUE, on top of our own
  struct text *output, *errors; // where given, they take what the tool prints
};

// Returns the tool's exit status.
int run_tool(struct run run);
// What the tool prints, or NULL if it fails.
const char *output_of(strings words);
// Ends the program if the tool fails.
void run_or_fail(strings words);

// Stops the tool that is running, if any. Safe in a signal handler.
void stop_tool(int signal_number);

#endif
