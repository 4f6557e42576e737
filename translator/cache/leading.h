// The libraries' headers that a source includes before the user has defined or declared anything. They mean
// the same in every file that begins so.
#ifndef ADSM_LEADING_H
#define ADSM_LEADING_H

#include "../support.h"

// What on a command line belongs to the user's project, and not to its libraries.
struct project {
  strings quote_folders, folders;
  bool forces_header;
};

// The text of a file that includes just those. The search goes on into the user's own headers, as long as
// they too begin with includes.
const char *leading_includes(const char *source, const struct project *project);

// Whether the project has a header that would be found in place of one of these.
bool project_hides_any(const struct project *project, strings names);

#endif
