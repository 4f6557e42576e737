#include "families.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char c_headers[] =
    "aio.h alloca.h assert.h byteswap.h complex.h ctype.h dirent.h dlfcn.h endian.h err.h errno.h error.h "
    "execinfo.h fcntl.h fenv.h fnmatch.h ftw.h getopt.h glob.h grp.h iconv.h ifaddrs.h inttypes.h langinfo.h "
    "libgen.h libintl.h locale.h malloc.h math.h memory.h mqueue.h netdb.h poll.h pthread.h pwd.h regex.h "
    "sched.h search.h semaphore.h setjmp.h signal.h spawn.h stdio.h stdlib.h string.h strings.h syslog.h "
    "termios.h threads.h time.h uchar.h ucontext.h unistd.h utime.h wchar.h wctype.h wordexp.h";
static const char c_folders[] = "sys bits arpa netinet net gnu linux asm asm-generic";

// The toolkit's other headers belong to libraries that run on the device, and have no models.
static const char cuda_headers[] =
    "cuda.h cuda_* crt/* vector_* driver_* device_* sm_* texture_* surface_* channel_descriptor.h "
    "common_functions.h math_* library_types.h builtin_types.h cuComplex.h cudaProfiler.h cudaGL.h nvtx3/* "
    "nvrtc.h cooperative_groups* mma.h";

static const char *after(const char *path, const char *part) {
  const char *found = NULL;
  for (const char *at = path; (at = strstr(at, part)); at++) found = at + strlen(part);
  return found;
}

static enum family toolkit_family(const char *name) {
  if (is_among(name, "cccl/* thrust/* cub/* cuda/* nv/*")) return FAMILY_CCCL;
  return is_among(name, cuda_headers) ? FAMILY_CUDA : FAMILY_UNKNOWN;
}

// `name` is relative to an include folder, perhaps with a target such as x86_64-linux-gnu in front.
static bool is_c_header(const char *name) {
  const char *inside_target = after(name, "-linux-gnu/");
  if (inside_target) name = inside_target;
  const char *slash = strchr(name, '/');
  return slash ? is_among(copy_of(name, (size_t)(slash - name)), c_folders) : is_among(name, c_headers);
}

enum family family_of_header(const char *path, const char *toolkit) {
  char *resolved = realpath(path, NULL);
  const char *real = resolved ? copy_of(resolved, strlen(resolved)) : path;
  free(resolved);
  const char *name = after(real, "/include/");
  if (toolkit && starts_with(real, toolkit) && strstr(real, "/libcxx/")) return FAMILY_CCCL;
  if (!name) return FAMILY_UNKNOWN;
  if (strstr(real, "/c++/") || starts_with(name, "cuda_wrappers/")) return FAMILY_CXX;
  if (strstr(real, "/lib/clang/") || strstr(real, "/lib/gcc/") || is_c_header(name)) return FAMILY_C;
  return toolkit && starts_with(real, toolkit) ? toolkit_family(name) : FAMILY_UNKNOWN;
}

// A program may bring an mpi.h of its own, for builds with one process. That has none of these beside it.
bool is_mpi_header(const char *path) {
  static const char *const companions[] = {"mpi-ext.h", "mpio.h", "mpi_portable_platform.h", "mpif.h"};
  const char *name = base_name(path);
  if (strstr(path, "/ompi/mpi/cxx/") || strstr(path, "/openmpi/mpiext/")) return true;
  if (!is_among(name, "mpi.h mpi-ext.h mpio.h mpi_proto.h mpicxx.h")) return false;
  for (size_t i = 0; i < COUNT_OF(companions); i++)
    if (access(format("%.*s%s", (int)(name - path), path, companions[i]), F_OK) == 0) return true;
  return false;
}
