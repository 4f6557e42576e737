// How many cores a multiprocessor has, which no query reports.
#ifndef ADSM_SDK_CORES_H
#define ADSM_SDK_CORES_H

#include "base.h"

#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#endif
#ifndef MAX
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif

CUTIL_FUNCTION int cutil_cores(int major, int minor) {
  // Each row holds from its compute capability up to the next row's.
  static const int rows[][2] = {{10, 8},  {20, 32},  {21, 48}, {30, 192}, {50, 128},
                                {60, 64}, {61, 128}, {70, 64}, {86, 128}};
  size_t row = sizeof rows / sizeof *rows - 1;
  while (row > 0 && rows[row][0] > major * 10 + minor) row--;
  return rows[row][1];
}

#endif
