// The benchmark's project has many parts, each a copy of part.cu and part.cpp with another number for PART.
#ifndef FIELD_H
#define FIELD_H

#include <cstdio>
#include <string>
#include <vector>

struct Field {
  std::string name;
  float *values;
  int size;

  float &at(int i) { return values[i]; }
};

#endif
