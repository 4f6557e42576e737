// One text with several meanings: templates, generic and extended lambdas, range-for, and C++20.
// flags: -std=c++20 --extended-lambda
#include <algorithm>
#include <array>
#include <cuda/std/span>
#include <ranges>
#include <span>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "device.h"

struct Two {
  int a, b;
  auto operator<=>(const Two &) const = default;
};
struct View {
  int *first;
  int *begin() const { return first; }
  int *end() const { return first + 3; }
};
namespace found_by_argument {
struct Cells {
  int *at;
};
int *begin(Cells cells) { return cells.at; }
int *end(Cells cells) { return cells.at + 2; }
} // namespace found_by_argument

template <class Range> static int sum_of(Range &&range) {
  int sum = 0;
  for (auto element : range) sum += element;
  return sum;
}
#define EACH(name, range) for (int name : range)

static void range_for() {
  EXPECT(sum_of(View{counted(N, 1)}), 6);
  EXPECT(sum_of(found_by_argument::Cells{counted(N, 2)}), 5);
  EXPECT(sum_of(*reinterpret_cast<int (*)[2]>(counted(N, 3))), 7);
  EXPECT(sum_of(*reinterpret_cast<std::array<int, 2> *>(counted(N, 4))), 9);
  EXPECT(sum_of(std::span(counted(N, 5), 2)) + sum_of(cuda::std::span(counted(N, 6), 2)), 24);
  EXPECT(sum_of(std::vector{1, 2}) + sum_of(std::views::iota(0, 3)), 6);
  EXPECT(sum_of(std::string_view(reinterpret_cast<char *>(counted(N, 7)), 1)), 7);

  View view{counted(N, 0)};
  long sum = 0;
  for (const long &converted : view) {
    sum += converted;
    add_on_device(view.first, 3, 10);
  }
  EXPECT(sum, 33);
  EACH(x, view)
    if (x == 31)
      break;
    else
      stir();
  for (int total = 0; [[maybe_unused]] const int x : View{counted(N, 1)})
    for (int y : View{counted(N, 10)}) sum = total += y;
  EXPECT(sum, 99);
  for (auto [a, b] : std::span(reinterpret_cast<Two *>(counted(N, 1)), 2)) sum += a * b;
  EXPECT(sum, 113);
  for (auto &[a, b] : std::span(reinterpret_cast<Two *>(view.first), 1)) a = b;
  EXPECT(device_value(view.first), 31);
}

static void ranges() {
  const std::span numbers(counted(N, 0), 6);
  const auto odd = [](int x) { return x % 2; };
  EXPECT(sum_of(numbers | std::views::filter(odd)), 9);
  add_on_device(numbers.data(), 6, 1);
  EXPECT(sum_of(numbers | std::views::transform(std::negate())), -21);
  add_on_device(numbers.data(), 6, 1);
  EXPECT(*(numbers | std::views::transform(std::negate())).begin(), -2);
  auto backwards = numbers | std::views::reverse;
  auto negated = numbers | std::views::transform(std::negate());
  add_on_device(numbers.data(), 6, 10);
  EXPECT(backwards.front(), 17);
  add_on_device(numbers.data(), 6, -10);
  EXPECT(negated[1], -3);
  stir();
  std::ranges::sort(numbers, std::greater());
  EXPECT(device_value(numbers.data()), 7);
  std::ranges::fill(View{numbers.data() + BLOCK_INTS}, 1);
  EXPECT(device_value(numbers.data() + BLOCK_INTS), 1);
  const Two *twos = reinterpret_cast<Two *>(counted(N, 1));
  EXPECT(twos[0] < twos[BLOCK_INTS] && twos[1] != twos[2], 1);
}

// Before main, another file's kernels may not be registered yet.
static int *set_on_device(int value) {
  int *cell;
  EXPECT(adsmMalloc(&cell, sizeof *cell) || cudaMemset(cell, value, 1) || adsmSync(), 0);
  return cell;
}
template <class T> struct Cache {
  T *source;
  T first = source[0];
  static inline T shared_start = *set_on_device(2);
  static T late_start;
  T offset(T by = *counted(N, 3)) const { return first + by; }
};
template <class T> T Cache<T>::late_start = *set_on_device(20);
template <class T> T start_of = *set_on_device(4);
struct Narrow {
  int field : 8;
};
struct Wide {
  int field;
};
template <class T> static void raise(T *p) { p->field += 1; }
template <class... Pointers> static int fold(Pointers... each) { return (*each + ...); }
template <class T> static decltype(auto) pick(T &&array) { return array[1]; }

static void templates() {
  const Cache<int> cache{counted(N, 1)};
  EXPECT(cache.offset() + Cache<int>::shared_start + Cache<int>::late_start + start_of<int>, 30);
  int *narrow = counted(N, 5), *wide = counted(N, 6);
  raise(reinterpret_cast<Narrow *>(narrow));
  raise(reinterpret_cast<Wide *>(wide));
  EXPECT(device_value(narrow) + device_value(wide), 13);
  EXPECT(fold(counted(N, 1), counted(N, 2), std::vector{3}.begin()), 6);
  pick(wide) = pick(std::vector<bool>{false, true});
  EXPECT(device_value(wide + 1), 1);
  EXPECT([]<class T>(T *p) { return p[2]; }(counted(N, 1)), 3);
}

template <class Function> static __global__ void apply(Function function) { function(2); }

__host__ __device__ static int side_of(int *p) {
#ifdef __CUDA_ARCH__
  return p[0] = 50;
#else
  return p[1];
#endif
}

// The loop mentions `to` first, and an acquire ahead of it would mention `from` first.
static void both_sides() {
  int *to = counted(N, 0), *from = counted(N, 10);
  const auto copy = [=] __host__ __device__(int n) {
    for (int i = 0; i < n; i++) to[i] = from[i];
  };
  apply<<<1, 1>>>(copy);
  EXPECT(adsmSync(), cudaSuccess);
  EXPECT(to[1] * 100 + from[1], 1111);
  copy(3);
  EXPECT(device_value(to + 2), 12);
  apply<<<1, 1>>>([=] __device__(int) { side_of(from); });
  EXPECT(adsmSync(), cudaSuccess);
  EXPECT(side_of(from) + from[0], 61);
}

template <class... T> static int captured(T &...each) {
  const int together = [each...] { return (each + ...); }();
  stir();
  return together + ([each] { return each; }() + ...);
}

template <int... shifts, class... T> static int shifted(int *array, T *...others) {
  int sum = 0;
  for (int i = 0; i < 2; i++) sum += (array[i + shifts] + ...) + (... + others[i]);
  return sum;
}

static __global__ void choose(int *to, int *from) {
  switch (int value = from[0]++; value) {
  case 1: *to = 7;
  }
}

static void initializing_statements() {
  int *p = counted(N, 1), *q = counted(N, 0), found = 0;
  switch (const int first = p[0], second = p[1]; first + second) {
  case 3: found = second;
  }
  stir();
  if (found) switch (p[0] = 1; p[2]) {
    case 3: found += 10;
    }
  else
    found = -1;
  choose<<<1, 1>>>(q, p);
  EXPECT(adsmSync(), cudaSuccess);
  EXPECT(found * 100 + q[0] * 10 + p[0], 1272);
  for (int *at = counted(N, 5), first = at[1]; int x : {1, 2}) found += first * x + at[0];
  EXPECT(found, 40);
  for (q[1] = 9; int x : std::span(counted(N, 1), 4) | std::views::filter([](int x) { return x > 3; }))
    found = x;
  EXPECT(found + device_value(q + 1), 13);
#define NUMBERED(i, x, range) for (int i = q[1]; int x : range)
#define SIGN_OF(p) switch (const char *text = "for (a; b)"; text[0] + p[0] > 1'000)
  stir();
  NUMBERED(at, x, std::span(counted(N, 1), 2)) found = x * at++;
  SIGN_OF(counted(N, 999)) {
  case true: found += text[1];
  }
  EXPECT(found, 20 + 'o');
  using Row = int[*counted(N, 3)];
  EXPECT(sizeof(Row), 12);
}

using Numbers = std::vector<int, adsm::allocator<int>>;
struct Fields {
  int first, second;
  decltype(auto) own() { return first; }
};
struct Starter {
  int *source, value = (source[1] = source[0]);
};
static_assert(std::is_nothrow_default_constructible_v<Starter>);

struct Owner {
  Numbers numbers;
};
template <class T> decltype(auto) first_of(T *fields) { return fields->first; }
template <class T> decltype(auto) place_of(T *fields) { return (fields->first); }
static decltype(auto) numbers_of(Owner &owner) { return owner.numbers; }

// Each but the last is a copy, which a later kernel does not change.
static void declared_types() {
  Fields *fields = (Fields *)counted(N, 1);
  Owner owner{Numbers(N, 1)};
  auto &[first, second] = *fields;
  decltype(auto) member = fields->first;
  decltype(auto) braced{fields->first};
  decltype(auto) binding = second;
  decltype(auto) returned = first_of(fields);
  decltype(auto) own = fields->own();
  decltype(auto) captured = [&]() -> decltype(auto) { return fields->first; }();
  decltype(auto) numbers = numbers_of(owner);
  decltype(auto) place = place_of(fields);
  add_on_device(&first, N, 10);
  add_on_device(owner.numbers.data(), N, 10);
  EXPECT(member + braced + binding + returned + own + captured, 7);
  EXPECT(numbers[N - 1], 1);
  EXPECT(place, 11);
}

static void caught_by_value() {
  const char *text = (char *)counted(N, 'a');
  try {
    throw std::runtime_error(text);
  } catch (std::string) {
    abort();
  } catch (std::runtime_error error) {
    EXPECT(*error.what(), 'a');
  }
}

static void packs() {
  EXPECT(captured(*counted(N, 1), *counted(N, 2)) + captured(*counted(N, 10)), 26);
  EXPECT((shifted<0, BLOCK_INTS>(counted(N, 0), counted(N, 10))), 2 * BLOCK_INTS + 23);
}

constexpr int at_compile_time() {
  int cells[] = {1, 2, 3}, sum = 0;
  for (int cell : std::span(cells)) sum += cell;
  std::vector<int> copy(cells, cells + 3);
  std::ranges::reverse(std::span(cells));
  return sum + copy[0] + cells[0];
}
static_assert(at_compile_time() == 10);

int main() {
  range_for();
  ranges();
  templates();
  both_sides();
  declared_types();
  caught_by_value();
  packs();
  initializing_statements();
  puts("ok");
}
