// Preloaded into a build by --adsm-wrap: starting a compiler starts adsmcc, as that compiler's launcher.
// It may run in the child of a vfork, so it allocates only on the stack.
#include <alloca.h>
#include <dlfcn.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "names.h"

static int (*next_execve)(const char *, char *const *, char *const *);
static int (*next_execvpe)(const char *, char *const *, char *const *);
static __typeof__(posix_spawn) *next_spawn, *next_spawnp;

// Another library's constructor may start a program ahead of this one's.
__attribute__((constructor)) static void start(void) {
  if (next_spawnp) return;
  *(void **)&next_execve = dlsym(RTLD_NEXT, "execve");
  *(void **)&next_execvpe = dlsym(RTLD_NEXT, "execvpe");
  *(void **)&next_spawn = dlsym(RTLD_NEXT, "posix_spawn");
  *(void **)&next_spawnp = dlsym(RTLD_NEXT, "posix_spawnp");
}

static const char *after(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

// A name may have this machine's target ahead of it, and a version behind it. MPI's wrappers call these.
static bool is_compiler(const char *path) {
  static const char *const names[] = {"nvcc", "gcc", "g++", "cc", "c++", "clang", "clang++"};
  const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
  const char *target = after(name, MACHINE "-"), *inside = target ? strstr(target, "linux-gnu-") : NULL;
  if (inside) name = inside + strlen("linux-gnu-");
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    const char *rest = after(name, names[i]);
    const bool is_whole =
        rest && (!*rest || (i && *rest == '-' && rest[1] && !rest[1 + strspn(rest + 1, "0123456789")]));
    if (is_whole) return !slash || access(path, X_OK) == 0;
  }
  return false;
}

static const char *value_in(char *const *environment, const char *name_and_sign) {
  for (; environment && *environment; environment++)
    if (after(*environment, name_and_sign)) return after(*environment, name_and_sign);
  return NULL;
}

struct call {
  const char *path;
  char *const *words;
};

// Enough for the words of the call, one more, and the end.
static size_t room_for(char *const *words) {
  size_t count = 0;
  while (words[count]) count++;
  return (count + 3) * sizeof *words;
}

static struct call reroute(const char *path, char *const *words, char *const *environment,
                           const char **room) {
  const char *adsmcc = value_in(environment, ROUTING_TARGET "=");
  start();
  if (!adsmcc || value_in(environment, ROUTING_INSIDE "=") || !words[0] || !is_compiler(path))
    return (struct call){path, words};
  room[0] = adsmcc;
  room[1] = path;
  for (size_t i = 1; (room[i + 1] = words[i]); i++) continue;
  return (struct call){adsmcc, (char *const *)room};
}

#define REROUTE(path, words, environment)                                                                    \
  reroute(path, words, environment, (const char **)alloca(room_for(words)))

int execve(const char *path, char *const words[], char *const environment[]) {
  const struct call call = REROUTE(path, words, environment);
  return next_execve(call.path, call.words, environment);
}

int execvpe(const char *path, char *const words[], char *const environment[]) {
  const struct call call = REROUTE(path, words, environment);
  return next_execvpe(call.path, call.words, environment);
}

int execv(const char *path, char *const words[]) { return execve(path, words, environ); }
int execvp(const char *path, char *const words[]) { return execvpe(path, words, environ); }

int posix_spawn(pid_t *child, const char *path, const posix_spawn_file_actions_t *actions,
                const posix_spawnattr_t *attributes, char *const words[], char *const environment[]) {
  const struct call call = REROUTE(path, words, environment);
  return next_spawn(child, call.path, actions, attributes, call.words, environment);
}

int posix_spawnp(pid_t *child, const char *path, const posix_spawn_file_actions_t *actions,
                 const posix_spawnattr_t *attributes, char *const words[], char *const environment[]) {
  const struct call call = REROUTE(path, words, environment);
  return next_spawnp(child, call.path, actions, attributes, call.words, environment);
}
