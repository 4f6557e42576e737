// Child processes, each at the head of a process group, so that a time limit or an interrupt ends all that it
// started. None has any input.
#ifndef ADSM_CHILDREN_H
#define ADSM_CHILDREN_H

#include <sys/types.h>

#include "translator/support.h"

struct child {
  pid_t id;
  const char *output, *errors; // the files that take what it prints
  unsigned seconds;
  double deadline;
  bool is_tool;
  const char *mishap; // once it has ended: what it "did" instead of exiting, or NULL
  int status;
};

// Forks. The id is 0 in the child.
struct child child_start(unsigned seconds);
// Does not wait.
bool child_has_ended(struct child *child);
void children_pause(void);

// Runs a tool in a folder, to its end. One that cannot be started exits with 127, as in a shell.
struct child child_run(const char *folder, strings words, unsigned seconds);
// Why it failed, from its own messages if they say, or NULL if it did not.
const char *child_failure(const struct child *child);

#endif
