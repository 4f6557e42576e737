#include "scratch.h"

#include <errno.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "system.h"

static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
static const char *root;
static volatile sig_atomic_t worker;

static void die_of(int signal_number) {
  signal(signal_number, SIG_DFL);
  raise(signal_number);
}

static void on_interrupt(int signal_number) {
  if (worker) {
    kill(worker, signal_number);
    return;
  }
  stop_tool(signal_number);
  die_of(signal_number);
}

// A signal that was ignored, as under nohup, stays ignored.
static void catch_interrupts(sigset_t *caught) {
  sigemptyset(caught);
  for (size_t i = 0; i < COUNT_OF(interrupts); i++) {
    struct sigaction action;
    sigaction(interrupts[i], NULL, &action);
    if (action.sa_handler == SIG_IGN) continue;
    action.sa_handler = on_interrupt;
    sigaction(interrupts[i], &action, NULL);
    sigaddset(caught, interrupts[i]);
  }
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
  (void)status, (void)kind, (void)walk;
  remove(path);
  return 0;
}

// An interrupted compiler's own children may still be writing there.
static void remove_root(void) {
  enum { OPEN_FOLDERS = 16, ATTEMPTS = 50, PAUSE_US = 20000 };
  for (int attempt = 0; attempt < ATTEMPTS && file_exists(root); attempt++) {
    if (attempt) usleep(PAUSE_US);
    nftw(root, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
  }
}

static _Noreturn void supervise(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  remove_root();
  if (WIFSIGNALED(status)) die_of(WTERMSIG(status));
  _exit(WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE);
}

// The path goes into LD_PRELOAD and through nvcc's shell, neither of which takes every name.
const char *scratch_parent(void) {
  const char *folder = getenv("TMPDIR");
  const char *real = folder && *folder ? real_path(folder) : NULL;
  return real && !real[strcspn(real, " \t\n:,\"'`$\\")] ? real : "/tmp";
}

void scratch_open(void) {
  sigset_t caught, before;
  catch_interrupts(&caught);
  sigprocmask(SIG_BLOCK, &caught, &before);
  root = mkdtemp((char *)format("%s/adsmcc.XXXXXX", scratch_parent()));
  if (!root) fail("cannot make a scratch folder in %s: %s", scratch_parent(), strerror(errno));
  fflush(NULL);
  const pid_t child = fork();
  if (child < 0) {
    remove_root();
    fail("cannot start a process: %s", strerror(errno));
  }
  worker = child;
  sigprocmask(SIG_SETMASK, &before, NULL);
  if (child) supervise(child);
}

const char *scratch_folder(void) {
  static unsigned count;
  const char *path = format("%s/%d-%u", root, (int)getpid(), count++);
  folder_make(path);
  return path;
}
