// Stand-ins for the MPI calls that move data. MPI has no binary interface, so each link compiles this file
// against the program's mpi.h, names the ones that it needs with BIND, and has the linker --wrap those. The
// rest are static and unused. The questions that stand-ins ask go to PMPI, unseen by profilers.
#include <adsm/access.h>
#include <mpi.h>
#include <stdlib.h>

#include "../staging.h"

// Not hidden, because GNU ld also wraps what the link's shared libraries refer to.
#define BIND(name)                                                                                           \
  extern __typeof__(name) __wrap_##name __attribute__((alias("stand_in_" #name), visibility("protected")));

#define STAND_IN(name, parameters)                                                                           \
  int __real_##name parameters;                                                                              \
  static inline int stand_in_##name parameters

#include "datatypes.h"

#include "buffers.h"

#include "requests.h"

#include "messages.h"

#include "collectives.h"

#include "neighbours.h"
