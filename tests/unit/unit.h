// A unit test is a program that exits 0, or names the first check that fails.
#ifndef UNIT_H
#define UNIT_H

#include <stdio.h>
#include <stdlib.h>

static inline void check_at(const char *file, int line, const char *condition, int holds) {
  if (holds) return;
  fprintf(stderr, "%s:%d: not true: %s\n", file, line, condition);
  exit(1);
}
#define CHECK(...) check_at(__FILE__, __LINE__, #__VA_ARGS__, (__VA_ARGS__) != 0)

#endif
