// Whether a result matches its reference. A NaN matches nothing.
#ifndef ADSM_SDK_COMPARE_H
#define ADSM_SDK_COMPARE_H

#include <math.h>

#include "elements.h"

// `share` of the elements may be further apart than `tolerance`.
CUTIL_FUNCTION CUTBoolean cutil_match(const void *expected, const void *actual, enum cutil_type type,
                                      unsigned count, double tolerance, double share) {
  unsigned misses = 0, i;
  for (i = 0; i < count; i++)
    misses += !(fabs(cutil_get(expected, type, i) - cutil_get(actual, type, i)) <= tolerance);
  return cutil_boolean(misses == 0 || misses < count * share);
}

// Some comparisons exclude their bound, and never ask for less than a thousandth.
CUTIL_FUNCTION double cutil_just_below(float bound) { return (bound > 1e-3f ? bound : 1e-3f) * (1 - 1e-9); }

CUTIL_FUNCTION CUTBoolean cutComparei(const int *expected, const int *actual, unsigned count) {
  return cutil_match(expected, actual, CUTIL_INT, count, 0, 0);
}

CUTIL_FUNCTION CUTBoolean cutCompareuit(const unsigned *expected, const unsigned *actual, unsigned count,
                                        float tolerance, float share) {
  return cutil_match(expected, actual, CUTIL_UINT, count, tolerance, share);
}

CUTIL_FUNCTION CUTBoolean cutCompareub(const unsigned char *expected, const unsigned char *actual,
                                       unsigned count) {
  return cutil_match(expected, actual, CUTIL_BYTE, count, 0, 0);
}

CUTIL_FUNCTION CUTBoolean cutCompareube(const unsigned char *expected, const unsigned char *actual,
                                        unsigned count, float bound) {
  return cutil_match(expected, actual, CUTIL_BYTE, count, cutil_just_below(bound), 0);
}

CUTIL_FUNCTION CUTBoolean cutCompareubt(const unsigned char *expected, const unsigned char *actual,
                                        unsigned count, float bound, float share) {
  return cutil_match(expected, actual, CUTIL_BYTE, count, cutil_just_below(bound), share);
}

CUTIL_FUNCTION CUTBoolean cutComparef(const float *expected, const float *actual, unsigned count) {
  return cutil_match(expected, actual, CUTIL_FLOAT, count, 0, 0);
}

CUTIL_FUNCTION CUTBoolean cutComparefe(const float *expected, const float *actual, unsigned count,
                                       float tolerance) {
  return cutil_match(expected, actual, CUTIL_FLOAT, count, tolerance, 0);
}

CUTIL_FUNCTION CUTBoolean cutComparefet(const float *expected, const float *actual, unsigned count,
                                        float bound, float share) {
  return cutil_match(expected, actual, CUTIL_FLOAT, count, cutil_just_below(bound), share);
}

// The error's Euclidean norm, relative to the reference's. A reference of nearly nothing fails.
CUTIL_FUNCTION CUTBoolean cutCompareL2fe(const float *expected, const float *actual, unsigned count,
                                         float bound) {
  double squared_error = 0, squared_norm = 0;
  unsigned i;
  for (i = 0; i < count; i++) {
    const double wanted = expected[i], error = actual[i] - wanted;
    squared_error += error * error;
    squared_norm += wanted * wanted;
  }
  return cutil_boolean(squared_norm >= 1e-7 && squared_error < squared_norm * bound * bound);
}

#endif
