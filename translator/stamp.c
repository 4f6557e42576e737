#include "stamp.h"

#include <stdint.h>
#include <sys/stat.h>
#include <zlib.h>

// Package managers set the time of modification, but nobody can set that of the last change.
const char *stamp_of(const char *path) {
  struct stat status;
  if (stat(path, &status)) return "absent";
  return format("%jd:%jd.%ld:%jd.%ld", (intmax_t)status.st_size, (intmax_t)status.st_mtim.tv_sec,
                status.st_mtim.tv_nsec, (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

unsigned long checksum_of(struct text text) { return crc32_z(0, (const Bytef *)text.bytes, text.size); }
