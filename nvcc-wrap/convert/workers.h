// Does one job for each of many items, each in a process of its own and as many at once as -j allows. A crash
// or a hang costs that item alone.
#ifndef ADSM_WORKERS_H
#define ADSM_WORKERS_H

#include "channel.h"

struct job {
  const char *title; // for the progress line
  unsigned seconds;  // 0: the work has time limits of its own
  const char *(*name)(const void *item);
  void (*work)(void *item);
  void (*pass_result)(struct channel *channel, void *item);
  // Runs in the parent, in place of taking a result.
  void (*note_failure)(void *item, const char *why);
};

typedef LIST(void *) job_items;
void workers_run(const struct job *job, job_items items);

#endif
