// The standard containers and smart pointers, on adsm::allocator and on allocators of the user's own.
#include <algorithm>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <memory_resource>
#include <numeric>
#include <queue>
#include <string>
#include <unordered_map>
#include <vector>

#include "device.h"

template <class T> using Vector = std::vector<T, adsm::allocator<T>>;
using Ints = Vector<int>;
static void add(Ints &v, int amount) { add_on_device(v.data(), v.size(), amount); }

static Ints global{1, 2, 3};
Ints sized(4, 5);

struct Model {
  Ints weights, fixed{7, 8}, filled = Ints(2, 9);
  explicit Model(int n) : weights(n, 6) { add(weights, 1); }
};
static Ints braced() { return {4, 5}; }
static int last_of(Ints copy) { return device_value(&copy.back()); }

static void construction() {
  EXPECT(device_value(&global[2]) + device_value(&sized[3]), 8);
  Ints listed{1, 2}, second = {3}, empty;
  EXPECT(device_value(&listed[1]) + device_value(&second[0]) + device_value(braced().data()), 9);
  Model model(N);
  EXPECT(device_value(&model.weights[N - 1]) + device_value(&model.fixed[1]) + device_value(&model.filled[1]),
         24);
  add(model.fixed, 1);
  Model copy = model;
  EXPECT(device_value(&copy.fixed[1]), 9);
  add(listed, 1);
  EXPECT(last_of(listed) + last_of({10, 20}), 23);
  EXPECT(device_value(&std::make_shared<Model>(1)->fixed[0]), 7);
  if (Ints local{5}; true) EXPECT(device_value(local.data()), 5);
}

struct Holder {
  Ints numbers;
};
// Its destructor leaves it with no move constructor.
struct Copied {
  Ints numbers;
  ~Copied() {}
};
static Copied either(bool first) {
  Copied one{{1}}, other{{2}};
  add(other.numbers, 1);
  if (first) return one;
  return other;
}

static void hidden_copies() {
  Ints v(3, 1);
  add(v, 1);
  Holder holder{v};
  EXPECT(device_value(&holder.numbers[2]), 2);
  add(v, 1);
  EXPECT([v] { return v[0]; }(), 3);
  add(v, 1);
  EXPECT([=] { return v[0]; }(), 4);
  EXPECT(either(false).numbers[0], 3);
  Copied left{{10}}, right{{20}};
  add(left.numbers, 1);
  std::swap(left, right);
  EXPECT(device_value(&left.numbers[0]) * 100 + device_value(&right.numbers[0]), 2011);
}

static void growth_and_algorithms() {
  Ints v;
  for (int i = 0; i < N; i++) {
    v.push_back(i);
    if (i % 9000 == 1) stir();
  }
  add(v, 1);
  EXPECT(std::accumulate(v.begin(), v.end(), 0LL), 1LL * N * (N + 1) / 2);
  stir();
  std::sort(v.rbegin(), v.rend());
  EXPECT(device_value(&v[0]), N);
  stir();
  v.erase(v.begin());
  stir();
  v.insert(v.end() - 1, {70, 71});
  EXPECT(device_value(&v[0]) + device_value(&v[N - 1]), N - 1 + 71);
  Ints same = v;
  add(same, 1);
  EXPECT(same == v, 0);
  add(v, 1);
  EXPECT(same == v, 1);
  stir();
  for (auto it = v.begin(); it != v.begin() + 2; ++it) *it = 0;
  EXPECT(device_value(&v[1]), 0);

  std::basic_string<char, std::char_traits<char>, adsm::allocator<char>> text(40, 'a');
  add_on_device(reinterpret_cast<int *>(text.data()), 1, 1);
  text += "z";
  EXPECT(text.find('b') + text.find('z'), 40);
  Vector<bool> bits(100, true);
  stir();
  bits[3] = false;
  stir();
  int set = 0;
  for (bool bit : bits) set += bit;
  stir();
  EXPECT(set + std::as_const(bits)[4], 100);
}

// Each element's constructor launches, in the middle of the container's own work.
struct Restless {
  int value = 1, twice;
  Restless() : twice((stir(), 2)) {}
};

static void braced_lists() {
  Ints a(2, 1), b(2, 2);
  int n = 3, &shared = *counted(N, 4);
  const Ints scalars{n, n + 1, 7};
  EXPECT(scalars.size() * 10 + scalars[0], 33);
  const std::vector<Ints> named{a, b}, made = {Ints(n, 5), Ints(n, 6)}, inner{{n, n}, {n}};
  EXPECT(named.size() + made.size() + inner.size() + inner[0].size(), 8);
  EXPECT(named[0][0] + made[0][0], 6);
  const std::map<int, Ints> keyed{{1, a}, {2, b}};
  EXPECT(keyed.size(), 2);
  const std::vector<std::function<int()>> closures{[shared] { return shared; }, [] { return 0; }};
  EXPECT(closures.size() * 10 + closures[0](), 24);
  int count = 0;
  for (const Ints &each : {a, b}) count += each[0];
  EXPECT(count, 3);
}

struct Stack : Ints {
  using Ints::Ints;
  void repeat_top() { push_back(back()); }
};

static void derived() {
  Stack stack(N, 1);
  add(stack, 1);
  stack.repeat_top();
  EXPECT(device_value(&stack[0]) + device_value(&stack[N]), 4);
}

static void nesting() {
  Vector<Ints> rows;
  for (int r = 0; r < 5; r++) {
    rows.emplace_back(3, r);
    add(rows.back(), 10);
    stir();
  }
  auto copy = rows;
  EXPECT(device_value(&copy[4][2]), 14);
  stir();
  int sum = 0;
  for (Ints row : rows) sum += device_value(&row[0]);
  EXPECT(sum, 60);
  Vector<Restless> restless(3);
  EXPECT(device_value(&restless[2].value) + device_value(&restless[0].twice), 3);
  stir();
}

// It never calls CUDA, and hands out memory that a kernel has written.
template <class T> struct Pooled {
  using value_type = T;
  char **next;
  explicit Pooled(char **from) : next(from) {}
  template <class U> Pooled(const Pooled<U> &other) : next(other.next) {}
  T *allocate(size_t n) {
    return reinterpret_cast<T *>((*next += (n * sizeof(T) + 15) / 16 * 16) - (n * sizeof(T) + 15) / 16 * 16);
  }
  void deallocate(T *, size_t) {}
  bool operator==(const Pooled &other) const { return next == other.next; }
  bool operator!=(const Pooled &other) const { return next != other.next; }
};

struct Resource : std::pmr::memory_resource {
  void *do_allocate(size_t size, size_t) override { return counted(size / 4 + 1, 0); }
  void do_deallocate(void *memory, size_t, size_t) override { adsmFree(memory); }
  bool do_is_equal(const memory_resource &other) const noexcept override { return this == &other; }
};

static void own_allocators() {
  char *next = reinterpret_cast<char *>(counted(N, 0)), *other = reinterpret_cast<char *>(counted(N, 0));
  std::vector<int, Pooled<int>> v(BLOCK_INTS + 1, 3, Pooled<int>(&next)), w{Pooled<int>(&other)};
  EXPECT(device_value(&v.back()), 3);
  add_on_device(&v.back(), 1, 1);
  w = std::move(v); // the allocators differ, so the elements are copied
  EXPECT(device_value(&w.back()), 4);

  Resource resource;
  std::pmr::vector<int> polymorphic(N, 5, &resource);
  EXPECT(device_value(&polymorphic.back()), 5);
}

static void reference_counts() {
  std::shared_ptr<int> first = std::allocate_shared<int>(adsm::allocator<int>(), 1);
  EXPECT(device_value(first.get()), 1);
  {
    std::shared_ptr<int> second = first;
    add_on_device(second.get(), 1, 1);
    EXPECT(*second, 2);
    add_on_device(second.get(), 1, 1);
  }
  EXPECT(*first, 3);
  EXPECT(first.use_count(), 1);
  stir();
  EXPECT(*first + first.use_count(), 4);
}

static void nodes() {
  std::list<int, adsm::allocator<int>> list{1, 2, 3};
  add_on_device(&list.front(), 1, 10);
  EXPECT(std::accumulate(list.begin(), list.end(), 0), 16);
  stir();
  list.sort();
  stir();
  *std::next(list.begin()) += 1;
  EXPECT(device_value(&*++list.begin()) + device_value(&list.back()), 15);

  using Entry = std::pair<const int, int>;
  std::map<int, int, std::less<int>, adsm::allocator<Entry>> map;
  std::unordered_map<int, int, std::hash<int>, std::equal_to<int>, adsm::allocator<Entry>> table;
  for (int i = 0; i < 20; i++) {
    map[i] = table[i] = i;
    add_on_device(&map[i], 1, 1);
    stir();
  }
  int sum = 0;
  for (auto [key, value] : map) sum += value - table.at(key);
  EXPECT(sum, 20);

  std::queue<int, std::deque<int, adsm::allocator<int>>> queue;
  for (int i = 0; i < 300; i++) queue.push(i);
  EXPECT(device_value(&queue.back()), 299);
  std::deque<int, adsm::allocator<int>> deque(500, 1);
  add_on_device(&deque[250], 1, 5);
  EXPECT(std::accumulate(deque.begin(), deque.end(), 0), 505);
}

int main() {
  construction();
  hidden_copies();
  growth_and_algorithms();
  braced_lists();
  derived();
  nesting();
  own_allocators();
  reference_counts();
  nodes(); // last, since from here on every object has a shadow
  puts("ok");
}
