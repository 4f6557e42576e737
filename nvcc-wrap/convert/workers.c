#include "workers.h"

#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "children.h"
#include "nvcc-wrap/system.h"
#include "printing.h"
#include "settings.h"

struct worker {
  struct child child;
  void *item;
};

static void show_progress(const char *line) {
  enum { USUAL_COLUMNS = 80 };
  struct winsize window = {0};
  if (!isatty(STDERR_FILENO)) return;
  ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
  fprintf(stderr, "\r\033[K%.*s", (window.ws_col ? window.ws_col : USUAL_COLUMNS) - 1, printable(line));
}

static const char *result_path(const struct child *child) { return format("%s.result", child->output); }

static struct worker start_worker(const struct job *job, void *item) {
  const struct child child = child_start(job->seconds);
  if (child.id) return (struct worker){child, item};
  struct channel channel = {0};
  job->work(item);
  job->pass_result(&channel, item);
  file_write(result_path(&child), channel.bytes);
  _exit(0);
}

static void finish_worker(const struct job *job, const struct worker *worker) {
  const char *failure = child_failure(&worker->child);
  if (failure)
    job->note_failure(worker->item, failure);
  else
    job->pass_result(&(struct channel){file_read(result_path(&worker->child)), .is_reading = true},
                     worker->item);
}

void workers_run(const struct job *job, job_items items) {
  LIST(struct worker) busy = {0};
  size_t started = 0;
  while (started < items.count || busy.count) {
    const size_t events = 2 * started - busy.count;
    if (started < items.count && busy.count < settings.jobs)
      PUSH(busy, start_worker(job, items.items[started++]));
    for (size_t i = busy.count; i--;) {
      if (!child_has_ended(&busy.items[i].child)) continue;
      finish_worker(job, &busy.items[i]);
      memmove(&busy.items[i], &busy.items[i + 1], (--busy.count - i) * sizeof *busy.items);
    }
    if (events == 2 * started - busy.count)
      children_pause();
    else if (busy.count)
      show_progress(format("%s [%zu/%zu] %s", job->title, started - busy.count, items.count,
                           job->name(busy.items[0].item)));
  }
  show_progress("");
}
