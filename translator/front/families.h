// Tells from a system header's path which library it belongs to.
#ifndef ADSM_FAMILIES_H
#define ADSM_FAMILIES_H

#include "../tree.h"

// `toolkit` is a real path, or NULL.
enum family family_of_header(const char *path, const char *toolkit);

// Whether the header is an MPI library's own. Its wrapper compilers name its folder with -I.
bool is_mpi_header(const char *path);

#endif
