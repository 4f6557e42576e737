// Arrays of any of the helpers' element types, so that each helper is written once, in C.
#ifndef ADSM_SDK_ELEMENTS_H
#define ADSM_SDK_ELEMENTS_H

#include "base.h"

enum cutil_type { CUTIL_BYTE, CUTIL_USHORT, CUTIL_INT, CUTIL_UINT, CUTIL_FLOAT, CUTIL_DOUBLE };

CUTIL_FUNCTION size_t cutil_size_of(enum cutil_type type) {
  return type == CUTIL_BYTE ? 1 : type == CUTIL_USHORT ? 2 : type == CUTIL_DOUBLE ? 8 : 4;
}

CUTIL_FUNCTION double cutil_get(const void *array, enum cutil_type type, size_t i) {
  switch (type) {
  case CUTIL_BYTE: return ((const unsigned char *)array)[i];
  case CUTIL_USHORT: return ((const unsigned short *)array)[i];
  case CUTIL_INT: return ((const int *)array)[i];
  case CUTIL_UINT: return ((const unsigned *)array)[i];
  case CUTIL_FLOAT: return ((const float *)array)[i];
  default: return ((const double *)array)[i];
  }
}

CUTIL_FUNCTION void cutil_set(void *array, enum cutil_type type, size_t i, double value) {
  switch (type) {
  case CUTIL_BYTE: ((unsigned char *)array)[i] = (unsigned char)value; break;
  case CUTIL_USHORT: ((unsigned short *)array)[i] = (unsigned short)value; break;
  case CUTIL_INT: ((int *)array)[i] = (int)value; break;
  case CUTIL_UINT: ((unsigned *)array)[i] = (unsigned)(long long)value; break;
  case CUTIL_FLOAT: ((float *)array)[i] = (float)value; break;
  default: ((double *)array)[i] = value;
  }
}

#endif
