// Which branches of #if today's toolkit certainly skips. Code that keeps an old call for old toolkits needs
// no porting.
#ifndef ADSM_CONDITIONS_H
#define ADSM_CONDITIONS_H

#include "../support.h"

struct condition {
  bool is_skipped, was_taken;
};

typedef LIST(struct condition) conditions;

// `name` is a directive's, and `rest` follows it up to the end of the line.
void conditions_follow(conditions *open, const char *name, const char *rest);
bool conditions_skip(const conditions *open);

#endif
