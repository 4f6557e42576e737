#include "stats.h"

#include <errno.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "report.h"
#include "settings.h"

static const char *const names[COUNTER_COUNT] = {
    [BYTES_TO_DEVICE] = "bytes_to_device",
    [BYTES_TO_HOST] = "bytes_to_host",
    [LAUNCHES] = "launches",
    [OBJECTS] = "objects",
    [MAPPED_OBJECTS] = "mapped_objects",
};
static atomic_size_t counters[COUNTER_COUNT];
static pid_t owner;

void stats_add(enum counter counter, size_t amount) {
  atomic_fetch_add_explicit(&counters[counter], amount, memory_order_relaxed);
}

static void print_table(void) {
  for (enum counter each = 0; each < COUNTER_COUNT; each++)
    report_notice("%-16s %12zu", names[each], atomic_load(&counters[each]));
}

// What launchers call a process's rank.
static const char *rank(void) {
  static const char *const variables[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID"};
  const char *value = NULL;
  for (size_t i = 0; !value && i < sizeof variables / sizeof *variables; i++) value = getenv(variables[i]);
  return value ? value : "0";
}

static const char *path_for(const char *pattern) {
  static char path[PATH_MAX + 1];
  const char *mark = strstr(pattern, "%r");
  if (mark)
    snprintf(path, sizeof path, "%.*s%s%s", (int)(mark - pattern), pattern, rank(), mark + strlen("%r"));
  return mark ? path : pattern;
}

// Ranks that share a file take turns, so that it holds the whole report of one.
static bool write_json(const char *path) {
  FILE *file = fopen(path, "a");
  if (!file) return false;
  flock(fileno(file), LOCK_EX);
  if (ftruncate(fileno(file), 0) && errno != EINVAL) {
    fclose(file);
    return false;
  }
  for (enum counter each = 0; each < COUNTER_COUNT; each++)
    fprintf(file, "%s\n  \"%s\": %zu", each ? "," : "{", names[each], atomic_load(&counters[each]));
  fputs("\n}\n", file);
  return fclose(file) == 0;
}

// Reading the settings here reports a bad one before the program has done any work.
void stats_start(void) {
  if (settings()->stats) owner = getpid();
}

// This runs after the program's own exit handlers. A forked child leaves the report to its parent.
__attribute__((destructor(101))) static void finish(void) {
  if (owner != getpid()) return;
  const char *target = path_for(settings()->stats);
  if (strcmp(target, "1") == 0)
    print_table();
  else if (!write_json(target))
    report_notice("cannot write ADSM_STATS to %s: %s", target, strerror(errno));
}
