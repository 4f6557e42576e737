// What adsm-convert was asked to do.
#ifndef ADSM_SETTINGS_H
#define ADSM_SETTINGS_H

#include "translator/support.h"

struct settings {
  const char *source, *out;
  const char *json, *html;
  const char *verify; // NULL, "gpu", "emulated", or empty for whichever there is
  bool forces, is_in_place, diffs, is_dry_run;
  unsigned jobs;
  unsigned run_seconds, tool_seconds;
  strings compiler_flags;
};

extern struct settings settings;

// Ends the program after --help, --version or a mistake.
void settings_parse(int count, char **words);

bool settings_write_sources(void);

#endif
