#include "settings.h"

#include <ctype.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "report.h"

static struct settings current = {.device_limit = SIZE_MAX};
static atomic_bool is_read; // a launch asks several times

static bool parse_switch(const char *text, bool *value) {
  *value = strcmp(text, "1") == 0;
  return *value || strcmp(text, "0") == 0;
}

static bool parse_check(const char *text) { return parse_switch(text, &current.check); }
static bool parse_assume(const char *text) { return parse_switch(text, &current.assume_translated); }

static bool parse_protocol(const char *text) {
  static const char *const names[] = {
      [PROTOCOL_ROLLING] = "rolling", [PROTOCOL_LAZY] = "lazy", [PROTOCOL_MAPPED] = "mapped"};
  for (enum protocol each = PROTOCOL_ROLLING; each <= PROTOCOL_MAPPED; each++) {
    current.protocol = each;
    if (strcmp(text, names[each]) == 0) return true;
  }
  return false;
}

static bool parse_stats(const char *text) {
  current.stats = strcmp(text, "0") == 0 ? NULL : report_if_null(strdup(text));
  return true;
}

static bool parse_trace(const char *text) {
  current.trace = report_if_null(strdup(text));
  return true;
}

static bool parse_limit(const char *text) {
  static const char units[] = "KMGT";
  char *end = NULL;
  const unsigned long long number = strtoull(text, &end, 10);
  const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
  const unsigned shift = unit ? 10 * (unsigned)(unit - units + 1) : 0;
  current.device_limit = number > SIZE_MAX >> shift ? SIZE_MAX : number << shift;
  return isdigit((unsigned char)*text) && !end[unit != NULL];
}

static const struct variable {
  const char *name, *values;
  bool (*parse)(const char *text);
} variables[] = {
    {"ADSM_PROTOCOL", "rolling, lazy or mapped", parse_protocol},
    {"ADSM_CHECK", "0 or 1", parse_check},
    {"ADSM_STATS", "0, 1 or a file", parse_stats},
    {"ADSM_TRACE", "a file", parse_trace},
    {"ADSM_ASSUME_TRANSLATED", "0 or 1", parse_assume},
    {"ADSM_DEVICE_LIMIT", "a size such as 512M or 8G", parse_limit},
};
enum { VARIABLE_COUNT = sizeof variables / sizeof *variables };

static void warn_of_unknown(const char *name, int length) {
  char known[256] = "";
  for (size_t i = 0; i < VARIABLE_COUNT; i++) {
    strncat(known, i ? ", " : "", sizeof known - strlen(known) - 1);
    strncat(known, variables[i].name, sizeof known - strlen(known) - 1);
  }
  report_notice("%.*s is not a setting and is ignored; the settings are %s", length, name, known);
}

static void apply(const char *entry) {
  const size_t length = strcspn(entry, "=");
  const char *value = entry + length + (entry[length] != '\0');
  for (const struct variable *each = variables; each < variables + VARIABLE_COUNT; each++) {
    if (strlen(each->name) != length || strncmp(each->name, entry, length) != 0) continue;
    if (*value && !each->parse(value)) report_fatal("%s is not valid; use %s", entry, each->values);
    return;
  }
  warn_of_unknown(entry, (int)length);
}

static void read_environment(void) {
  const int saved = errno;
  for (char **entry = environ; entry && *entry; entry++)
    if (strncmp(*entry, "ADSM_", strlen("ADSM_")) == 0) apply(*entry);
  errno = saved;
  is_read = true;
}

const struct settings *settings(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (!is_read) pthread_once(&once, read_environment);
  return &current;
}
