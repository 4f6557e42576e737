#include "system.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

const char *program_name = "adsmcc";

void fail(const char *pattern, ...) {
  va_list values;
  va_start(values, pattern);
  fprintf(stderr, "%s: error: %s\n", program_name, format_list(pattern, values));
  va_end(values);
  exit(EXIT_FAILURE);
}

void warn(const char *pattern, ...) {
  va_list values;
  va_start(values, pattern);
  fprintf(stderr, "%s: warning: %s\n", program_name, format_list(pattern, values));
  va_end(values);
}

static bool read_all(int descriptor, struct text *text) {
  char buffer[1 << 16];
  ssize_t count = 0;
  text_put(text, "");
  while ((count = read(descriptor, buffer, sizeof buffer)) > 0) text_add(text, buffer, (size_t)count);
  return count == 0;
}

struct text file_read(const char *path) {
  struct text text = {0};
  FILE *file = fopen(path, "rb");
  if (!file || !read_all(fileno(file), &text)) fail("cannot read %s: %s", path, strerror(errno));
  fclose(file);
  return text;
}

void file_write(const char *path, struct text contents) {
  FILE *file = fopen(path, "wb");
  if (!file) fail("cannot write %s: %s", path, strerror(errno));
  const bool is_written = fwrite(text_string(&contents), 1, contents.size, file) == contents.size;
  if (fclose(file) || !is_written) fail("cannot write %s: %s", path, strerror(errno));
}

void folder_make(const char *path) {
  if (file_exists(path)) return;
  folder_make(folder_of(path));
  if (mkdir(path, 0777) && errno != EEXIST) fail("cannot make the folder %s: %s", path, strerror(errno));
}

bool file_exists(const char *path) { return access(path, F_OK) == 0; }

bool file_is_readable(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && !S_ISDIR(status.st_mode) && access(path, R_OK) == 0;
}

bool file_is_ordinary(const char *path) {
  struct stat status;
  return file_is_readable(path) && stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

strings folder_list(const char *path) {
  struct dirent **entries = NULL;
  strings names = {0};
  const int count = scandir(path, &entries, NULL, alphasort);
  for (int i = 0; i < count; i++) {
    if (entries[i]->d_name[0] != '.') PUSH(names, format("%s", entries[i]->d_name));
    free(entries[i]);
  }
  free((void *)entries);
  return names;
}

const char *real_path(const char *path) {
  char resolved[PATH_MAX];
  return realpath(path, resolved) ? format("%s", resolved) : NULL;
}

const char *folder_of(const char *path) {
  const char *slash = strrchr(path, '/');
  return !slash ? "." : slash == path ? "/" : copy_of(path, (size_t)(slash - path));
}

bool path_is_inside(const char *path, const char *folder) {
  const size_t length = strlen(folder);
  return equal(folder, "/") || (starts_with(path, folder) && (!path[length] || path[length] == '/'));
}

const char *first_line(const char *text) { return copy_of(text, strcspn(text, "\r\n")); }

const char *stem_of(const char *path) {
  const char *name = base_name(path), *dot = strrchr(name, '.');
  return dot ? copy_of(name, (size_t)(dot - name)) : name;
}

void add_all(strings *list, const char *const *words) {
  for (; *words; words++) PUSH(*list, *words);
}

void add_list(strings *list, strings more) {
  EACH(word, more) PUSH(*list, *word);
}

static volatile sig_atomic_t running;

void stop_tool(int signal_number) {
  if (running > 0 && kill(running, signal_number) == 0) waitpid(running, NULL, 0);
}

static char *const *terminated(strings list) {
  strings copy = {0};
  add_list(&copy, list);
  PUSH(copy, NULL);
  return (char *const *)copy.items;
}

static strings environment_with(strings changes) {
  strings all = {0};
  add_list(&all, changes);
  for (char **entry = environ; *entry; entry++) {
    bool is_replaced = false;
    EACH(change, changes) is_replaced |= strncmp(*change, *entry, strcspn(*change, "=") + 1) == 0;
    if (!is_replaced) PUSH(all, *entry);
  }
  return all;
}

static int capture(posix_spawn_file_actions_t *actions, const struct text *wanted, int stream) {
  const int descriptor = wanted ? memfd_create("adsmcc", MFD_CLOEXEC) : -1;
  if (wanted && descriptor < 0) fail("cannot capture a tool's output: %s", strerror(errno));
  if (wanted) posix_spawn_file_actions_adddup2(actions, descriptor, stream);
  return descriptor;
}

static void collect(int descriptor, struct text *text) {
  if (descriptor < 0) return;
  lseek(descriptor, 0, SEEK_SET);
  read_all(descriptor, text);
  close(descriptor);
}

int run_tool(struct run run) {
  enum { KILLED = 128 };
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const int output = capture(&actions, run.output, STDOUT_FILENO),
            errors = capture(&actions, run.errors, STDERR_FILENO);
  pid_t child = 0;
  int status = 0;
  fflush(NULL);
  const int error = posix_spawnp(&child, run.words.items[0], &actions, NULL, terminated(run.words),
                                 terminated(environment_with(run.environment)));
  posix_spawn_file_actions_destroy(&actions);
  if (error) fail("cannot run %s: %s", run.words.items[0], strerror(error));
  running = child;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  running = 0;
  collect(output, run.output);
  collect(errors, run.errors);
  return WIFEXITED(status) ? WEXITSTATUS(status) : KILLED + WTERMSIG(status);
}

const char *output_of(strings words) {
  struct text output = {0}, errors = {0};
  return run_tool((struct run){.words = words, .output = &output, .errors = &errors}) ? NULL
                                                                                      : text_string(&output);
}

void run_or_fail(strings words) {
  if (run_tool((struct run){.words = words})) fail("%s failed", base_name(words.items[0]));
}
