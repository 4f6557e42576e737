// Stands in for the old SDK's libshrutil. Much of it is libcutil under other names.
#ifndef ADSM_SDK_SHRUTILS_H
#define ADSM_SDK_SHRUTILS_H

// Old programs count on getting these here.
#include <assert.h>
#include <sys/stat.h>

#include "arguments.h"
#include "compare.h"
#include "cores.h"
#include "files.h"
#include "images.h"
#include "log.h"

typedef CUTBoolean shrBOOL;
#define shrFALSE CUTFalse
#define shrTRUE CUTTrue

#define shrFree cutFree
#define shrFindFilePath cutFindFilePath
#define shrCheckCmdLineFlag cutCheckCmdLineFlag
#define shrGetCmdLineArgumenti cutGetCmdLineArgumenti
#define shrGetCmdLineArgumentf cutGetCmdLineArgumentf
#define shrGetCmdLineArgumentstr cutGetCmdLineArgumentstr
#define shrReadFilef cutReadFilef
#define shrReadFiled cutReadFiled
#define shrReadFilei cutReadFilei
#define shrReadFileui cutReadFileui
#define shrReadFileb cutReadFileb
#define shrReadFileub cutReadFileub
#define shrWriteFilef cutWriteFilef
#define shrWriteFiled cutWriteFiled
#define shrWriteFilei cutWriteFilei
#define shrWriteFileui cutWriteFileui
#define shrWriteFileb cutWriteFileb
#define shrWriteFileub cutWriteFileub
#define shrLoadPGMub cutLoadPGMub
#define shrLoadPPM4ub cutLoadPPM4ub
#define shrSavePGMub cutSavePGMub
#define shrSavePPM4ub cutSavePPM4ub
#define shrComparei cutComparei
#define shrCompareuit cutCompareuit
#define shrCompareub cutCompareub
#define shrCompareube cutCompareube
#define shrCompareubt cutCompareubt
#define shrComparef cutComparef
#define shrComparefe cutComparefe
#define shrComparefet cutComparefet
#define shrCompareL2fe cutCompareL2fe
#define shrComparePPM(path, reference, bound, share) cutil_match_images(path, reference, 4, bound, share)
#define shrComparePGM(path, reference, bound, share) cutil_match_images(path, reference, 1, bound, share)

#ifndef CLAMP
#define CLAMP(value, least, most) MIN(MAX(value, least), most)
#endif
#define TOPCLAMP(value, most) MIN(value, most)
#define ARGCHECK(result)                                                                                     \
  if ((result) != shrTRUE) return shrFALSE

CUTIL_FUNCTION int ConvertSMVer2Cores(int major, int minor) { return cutil_cores(major, minor); }

CUTIL_FUNCTION shrBOOL shrGetCmdLineArgumentu(int argc, const char *const *argv, const char *name,
                                              unsigned *value) {
  return cutil_scan_option(argc, argv, name, "=%u", value);
}

enum { CUTIL_COUNTERS = 3 };
CUTIL_ONE_COPY double cutil_counters[CUTIL_COUNTERS];

// The seconds since the last call for the same counter. Negative if there is no such counter.
CUTIL_FUNCTION double shrDeltaT(int counter) {
  double before;
  if (counter < 0 || counter >= CUTIL_COUNTERS) return -9999;
  before = cutil_counters[counter];
  cutil_counters[counter] = cutil_seconds();
  return before > 0 ? cutil_counters[counter] - before : 0;
}

CUTIL_FUNCTION void shrFillArray(float *array, int count) {
  int i;
  for (i = 0; i < count; i++) array[i] = (float)rand() / (float)RAND_MAX;
}

CUTIL_FUNCTION void shrPrintArray(const float *array, int count) {
  int i;
  for (i = 0; i < count; i++) shrLog("%d: %.3f\n", i, array[i]);
}

// The first `size` bytes of a file, for the caller to free, or NULL.
CUTIL_FUNCTION unsigned char *shrLoadRawFile(const char *path, size_t size) {
  FILE *file = path ? fopen(path, "rb") : NULL;
  unsigned char *bytes = file ? (unsigned char *)calloc(size, 1) : NULL;
  if (bytes && fread(bytes, 1, size, file) < size)
    fprintf(stderr, "%s has fewer than %lu bytes\n", path, (unsigned long)size);
  if (file) fclose(file);
  return bytes;
}

CUTIL_FUNCTION size_t shrRoundUp(int step, int size) {
  return ((size_t)size + (size_t)step - 1) / (size_t)step * (size_t)step;
}

// A program's own `clean_up` takes the place of exit.
CUTIL_FUNCTION void cutil_expect(int actual, int expected, void (*clean_up)(int), const char *file,
                                 int line) {
  if (actual == expected) return;
  shrLogEx(LOGBOTH | ERRORMSG, actual, "%s:%d expects %d\n", file, line, expected);
  if (!clean_up) exit(EXIT_FAILURE);
  clean_up(EXIT_FAILURE);
}

#define shrCheckErrorEX(actual, expected, clean_up)                                                          \
  cutil_expect((actual), (expected), (clean_up), __FILE__, __LINE__)
#define shrCheckError(actual, expected) shrCheckErrorEX(actual, expected, NULL)
#define shrExitEX(argc, argv, status) (cutil_prompt((argc), (const char **)(argv)), exit(status))
#define shrEXIT(argc, argv) shrExitEX(argc, argv, EXIT_SUCCESS)

#endif
