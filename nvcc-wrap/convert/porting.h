// Brings the staged tree up to today's toolkit, ahead of all else: an old file neither parses nor builds.
#ifndef ADSM_PORTING_H
#define ADSM_PORTING_H

#include "translator/port/port.h"

struct file_note {
  const char *path; // in the copy
  struct port_note note;
};
typedef LIST(struct file_note) file_notes;

file_notes port_tree(void);

#endif
