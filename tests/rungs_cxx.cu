// The C++ examples of docs/translation.md, which a test holds against what adsmcc makes of this file.
#include <adsm.h>

#include <algorithm>
#include <map>
#include <vector>

struct Counter {
  int count;
  void add(int &amount) { count += amount; }
};

class Row {
  int *cells;

public:
  int at(int i) const { return cells[i]; }
};

void add_up(const Row &row, int n, int sum) {
  while (n--) sum += row.at(n);
}

template <class Array> int first(Array array) { return array[0]; }

template <class T> struct Pool {
  using value_type = T;
  T *allocate(size_t n) {
    T *memory;
    adsmMalloc(&memory, n * sizeof(T));
    return memory;
  }
  void deallocate(T *memory, size_t) { adsmFree(memory); }
};

using Numbers = std::vector<int, Pool<int>>;
using Table = std::map<int, int, std::less<int>, adsm::allocator<std::pair<const int, int>>>;

template int first(int *);
template int first<Numbers &>(Numbers &);

int rungs(Numbers &v, Table &table, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) sum += v[i];
  for (int x : v) sum += x;
  for (int &x : v) x++;
  std::sort(v.begin(), v.end());
  v.push_back(7);
  Numbers zeros(n);
  sum += table.count(7);
  return sum;
}
