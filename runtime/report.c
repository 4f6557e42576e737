#include "report.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

__attribute__((format(printf, 2, 0))) static void say(const char *kind, const char *format, va_list values) {
  char line[1024];
  vsnprintf(line, sizeof line, format, values);
  fprintf(stderr, "adsm: %s%s\n", kind, line);
}

void report_notice(const char *format, ...) {
  va_list values;
  va_start(values, format);
  say("", format, values);
  va_end(values);
}

void report_fatal(const char *format, ...) {
  va_list values;
  va_start(values, format);
  say("error: ", format, values);
  va_end(values);
  // Exit handlers could touch shared memory and come back here, with the lock held.
  fflush(NULL);
  _exit(EXIT_FAILURE);
}

void *report_if_null(void *allocation) {
  if (!allocation) report_fatal("out of host memory");
  return allocation;
}

void *report_grow(void *items, size_t count, size_t *capacity, size_t item_size) {
  if (count < *capacity) return items;
  *capacity = *capacity ? 2 * *capacity : 2;
  return report_if_null(realloc(items, *capacity * item_size));
}
