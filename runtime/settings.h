// The ADSM_ environment variables, read once when the program starts.
#ifndef ADSM_SETTINGS_H
#define ADSM_SETTINGS_H

#include <stdbool.h>
#include <stddef.h>

enum protocol { PROTOCOL_ROLLING, PROTOCOL_LAZY, PROTOCOL_MAPPED };

struct settings {
  enum protocol protocol;
  bool check;
  bool assume_translated;
  size_t device_limit;
  const char *stats; // NULL, "1" or a file
  const char *trace; // NULL or a file
};

const struct settings *settings(void);

#endif
