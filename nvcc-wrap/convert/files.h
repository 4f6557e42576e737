// Writes files so that each is either the old one or the new one, and never through a link at its name.
#ifndef ADSM_FILES_H
#define ADSM_FILES_H

#include <signal.h>

#include "stage.h"

// The folder above `path` must exist. The copy's owner may write it, whatever the source's mode.
void entry_write(const struct entry *entry, const char *path);
// With the source's exact mode and owner, and on the disk before the old file goes.
void entry_overwrite(const struct entry *entry, const char *path);

void file_replace(const char *path, struct text contents);
void link_replace(const char *path, const char *target);

mode_t current_umask(void);

// Puts off interrupts until the mask that it returns is given back.
sigset_t interrupts_hold(void);
void interrupts_allow(sigset_t before);

#endif
