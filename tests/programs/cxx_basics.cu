// The C++ that is followed: references, classes, templates, lambdas and library calls.
// stats: mapped_objects=0
#include <algorithm>
#include <memory>
#include <new>
#include <numeric>
#include <sstream>
#include <string_view>
#include <vector>

#include "device.h"

struct Counter {
  int count;
  unsigned flags : 4;
  explicit Counter(int start) : count(start), flags(1) {}
  int after_a_launch() {
    add_on_device(&count, 2, 1);
    flags += 1;
    return count;
  }
};

struct Row {
  int *cells;
  int &operator[](int i) const { return cells[i]; }
};

template <class Array> int first_of(const Array &array) { return array[0]; }
template <class T> struct Resetter {
  T *target;
  ~Resetter() { *target = 0; }
};
constexpr int second_of(const int *p) { return p[1]; }
constexpr int constants[] = {1, 2};
static_assert(second_of(constants) == 2, "still a constant expression");

static void references_and_classes() {
  int *p = counted(N, 0), &cell = p[1];
  add_on_device(p, N, 10);
  EXPECT(cell, 11);
  cell = 5;
  EXPECT(device_value(p + 1), 5);
  add_on_device(p, N, 1);
  EXPECT([=] { return cell; }(), 6);
  EXPECT(reinterpret_cast<long long &>(counted(N, 1)[BLOCK_INTS - 2]) >> 32, BLOCK_INTS);

  Counter *counter = new (counted(N, 0)) Counter(20);
  EXPECT(counter->after_a_launch(), 21);
  EXPECT(device_value(&counter->count + 1) & 15, 3);
  Row row{counted(N, 30)};
  row[1] += row[0];
  EXPECT(device_value(row.cells + 1), 61);
}

struct Stepper {
  long count;
  void step(int *values) {
    [=] {
      const std::vector<int> steps{1}; // so the lambda is not constexpr, and its loop can be hoisted
      for (int i = 0; i < count; i++) values[i] += 1;
    }();
  }
};

static void templates_and_lambdas() {
  int *stepped = counted(N, 0);
  Stepper{4}.step(stepped);
  EXPECT(device_value(stepped + 2), 3);
  EXPECT(first_of(counted(N, 1)) + first_of(Row{counted(N, 2)}) + first_of(std::vector<int>{4}), 7);
  EXPECT(second_of(counted(N, 3)), 4);
  int *p = counted(N, 5);
  (void)Resetter<int>{p};
  EXPECT(device_value(p), 0);
  auto last = [](auto array) { return array[N - 1]; };
  EXPECT(last(counted(N, 1)), N);
}

using Owner = std::unique_ptr<int[], cudaError_t (*)(void *)>;
static Owner owned(int first) {
  Owner owner(counted(N, first), cudaFree);
  return owner;
}

static void library_calls() {
  int *p = counted(N, 0);
  EXPECT(std::accumulate(p, p + N, 0LL), 1LL * N * (N - 1) / 2);
  p = counted(N, 0);
  std::reverse(p, p + N);
  EXPECT(device_value(p), N - 1);
  p = counted(N, 7);
  EXPECT(std::vector<int>(p, p + N).back(), N + 6);
  p = counted(N, 0);
  std::swap(p[0], p[BLOCK_INTS]);
  EXPECT(device_value(p), BLOCK_INTS);
  EXPECT(std::max(*counted(N, 3), 1), 3);

  p = counted(N, 0);
  std::move(p + 1, p + 3, p);
  std::copy(p, p + 1, p + BLOCK_INTS);
  EXPECT(device_value(p + BLOCK_INTS), 1);
  std::string("A").copy(reinterpret_cast<char *>(p = counted(N, 0)), 1);
  std::istringstream("B").get(reinterpret_cast<char *>(p + BLOCK_INTS), 2);
  EXPECT(device_value(p) + device_value(p + BLOCK_INTS), 'A' + 'B');

  // Taking a manipulator's address says nothing about other calls through pointers.
  std::ostringstream() << std::hex << 1;
  int (*volatile by_pointer)(const int *) = second_of;
  EXPECT(by_pointer(counted(N, 1)), 2);

  p = counted(N, 'a');
  const std::string_view view(reinterpret_cast<char *>(p), 1);
  add_on_device(p, N, 1);
  EXPECT(view == "b", 1);
  std::istringstream("12") >> p[BLOCK_INTS];
  EXPECT(device_value(p + BLOCK_INTS), 12);
  EXPECT(owned(8)[1], 9);
}

struct Walker {
  using iterator_category = std::forward_iterator_tag;
  using value_type = int;
  using difference_type = long;
  using pointer = int *;
  using reference = int &;
  int *at;
  int &operator*() const { return *at; }
  Walker &operator++() { return ++at, *this; }
  bool operator!=(const Walker &other) const { return at != other.at; }
};

struct Alias {
  int &target;
};
static __global__ void make_alias(Alias *alias, int *target) { new (alias) Alias{*target}; }

static void indirect_ways() {
  int *p = counted(N, 0), index = 3, copy = 0;
  std::fill(Walker{p}, Walker{p + 1}, 7);
  EXPECT(device_value(p), 7);
  p = counted(N, 10);
  std::transform(&index, &index + 1, &copy, [p](int i) -> int & { return p[i]; });
  EXPECT(copy, 13);

  Alias *alias = reinterpret_cast<Alias *>(counted(N, 0));
  make_alias<<<1, 1>>>(alias, counted(N, 20));
  EXPECT(adsmSync(), cudaSuccess);
  EXPECT(alias->target, 20);

  p = counted(N, 0);
  *p = __builtin_bit_cast(int, 30U);
  EXPECT(device_value(p), 30);
  int sum = 0;
  for (const auto &[array, at] : std::vector<std::pair<int *, int>>{{counted(N, 40), 1}}) sum += *array + at;
  EXPECT(sum, 41);
}

int main() {
  indirect_ways();
  references_and_classes();
  templates_and_lambdas();
  library_calls();
  puts("ok");
}
