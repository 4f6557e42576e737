#include <algorithm>
#include <iostream>
#include <map>

#include "field.h"

float relax_PART(Field &field, int steps);

void report_PART(std::vector<Field> &fields) {
  std::map<std::string, float> changes;
  for (Field &field : fields) {
    for (int i = 0; i < field.size; i++) field.at(i) = static_cast<float>(i % 17);
    changes[field.name] = relax_PART(field, 10);
    std::vector<float> sorted(field.values, field.values + field.size);
    std::sort(sorted.begin(), sorted.end());
    std::cout << field.name << ": median " << sorted[sorted.size() / 2] << '\n';
  }
  for (const auto &change : changes) std::cout << change.first << " moved by " << change.second << '\n';
}
