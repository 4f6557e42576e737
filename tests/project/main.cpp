#include "project.h"

int main() {
  int *array = make_array();
  for (int i = 0; i < COUNT; i++) array[i] = i;
  double_on_device(array);
  return sum(array) != long{COUNT} * (COUNT - 1);
}
