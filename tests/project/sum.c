#include "project.h"

long sum(const int *array) {
  long total = 0;
  for (int i = 0; i < COUNT; i++) total += array[i];
  return total;
}
