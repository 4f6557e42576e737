// Classes in shared memory: their own operator new, placement new, and all that C++ runs with no call in
// the text.
#include <functional>
#include <memory>
#include <new>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "device.h"

struct Managed {
  static void *operator new(size_t size) {
    void *memory;
    EXPECT(adsmMalloc(&memory, size), cudaSuccess);
    return memory;
  }
  static void *operator new[](size_t size) { return operator new(size); }
  static void operator delete(void *memory) { adsmFree(memory); }
  static void operator delete[](void *memory) { adsmFree(memory); }
};

struct Point : Managed {
  int x = 1, y = 2;
};
struct Pair : Managed {
  int first, second;
  int &take(int &from) { return second += std::exchange(from, 0); }
};
static int stirred(int value) { return stir(), value; }
struct Late : Managed {
  int before = 3, during, after = 5;
  Late() : during((add_on_device(&before, 1, 10), 4)) {}
};

// In an instantiation, libclang loses the end of a new-expression that has no initialiser.
template <class T> static int made_in_template() {
  T *one = new T, *many = new T[2];
  Point *other = new Point;
  int **cell = ::new (counted(N, 0)) std::add_pointer_t<std::remove_cv_t<int>>;
  *cell = &other->y;
  return device_value(&one->x) + device_value(&many[1].y) + device_value(*cell);
}

static void own_operator_new() {
  EXPECT(made_in_template<Point>(), 5);
  EXPECT(device_value(&(new Point)->y), 2);
  Point *many = new Point[N];
  EXPECT(device_value(&many[N - 1].x), 1);
  delete[] many;
  Pair *pair = new Pair{{}, 6, stirred(7)};
  EXPECT(device_value(&pair->first) * 10 + device_value(&pair->second), 67);
  add_on_device(&pair->first, 2, 1);
  EXPECT(pair->second, 8);
  Late *late = new Late;
  EXPECT(device_value(&late->before) + device_value(&late->during) + device_value(&late->after), 22);

  auto owned = std::make_unique<Point>();
  EXPECT(device_value(&owned->x), 1);
  add_on_device(&owned->x, 2, 5);
  EXPECT(owned->y, 7);
  EXPECT(device_value(&std::make_unique<Point[]>(N)[N - 1].y), 2);
}

struct Pool {
  char *next;
};
void *operator new[](size_t size, Pool &pool) { return (pool.next += size) - size; }
void operator delete[](void *, Pool &) {}

static void placement_forms() {
  int *memory = counted(N, 100);
  Pool pool{reinterpret_cast<char *>(memory + BLOCK_INTS - 1)};
  int *pair = new (pool) int[2]{1, stirred(2)};
  EXPECT(device_value(pair) + device_value(pair + 1) + device_value(pair + 2), 3 + 101 + BLOCK_INTS);
  add_on_device(pair, 2, 1);
  EXPECT(pair[1], 3);
  int *row = new (counted(N, 0)) int[N]();
  EXPECT(device_value(row + N - 1), 0);
}

static int log_of_kinds;
struct Shape : Managed {
  int size = 1;
  virtual int kind() const { return 1; }
  // By now the object is a Shape again, which only a store with no text has made it.
  virtual ~Shape() { log_of_kinds = size * 10 + ask(this); }
  static __attribute__((noinline)) int ask(const Shape *shape) { return shape->kind(); }
};
struct Square : Shape {
  int kind() const override { return 2; }
};
struct Root {
  int value = 9;
};
struct Branch : virtual Root, Managed {};

static void hidden_pointers() {
  Shape *shape = new Square;
  add_on_device(&shape->size, 1, 2);
  EXPECT(shape->kind(), 2);
  stir();
  EXPECT(dynamic_cast<Square *>(shape) != nullptr && typeid(*shape) == typeid(Square), 1);
  stir();
  delete shape;
  EXPECT(log_of_kinds, 31);
  {
    std::unique_ptr<Shape> owner = std::make_unique<Square>();
    add_on_device(&owner->size, 1, 4);
    EXPECT(owner->kind(), 2);
    stir();
  }
  EXPECT(log_of_kinds, 51);

  Branch *branch = new Branch, *placed = ::new (counted(N, 0)) Branch;
  stir();
  add_on_device(&static_cast<Root *>(branch)->value, 1, 1);
  EXPECT(branch->value + placed->value, 19);
}

struct Named : Managed {
  int id = 1;
  std::string name = "short";
  std::vector<int> numbers{1, 2, 3};
  std::shared_ptr<int> shared;
};

static void library_members() {
  auto count = std::make_shared<int>(0);
  {
    std::unique_ptr<Named> named(new Named);
    named->shared = count;
    stir();
    named->name[0] = 'S';
    named->numbers.push_back(4);
    stir();
    Named copy = *named;
    EXPECT(copy.name == "Short" && copy.numbers.size() == 4, 1);
    add_on_device(reinterpret_cast<int *>(named->name.data()), 1, 1);
    EXPECT(named->name.c_str()[0], 'T');
    stir();
  }
  EXPECT(count.use_count(), 1);
}

struct Proxy {
  int *at;
  operator int &() const { return *at; }
};
struct Buffer {
  char *bytes;
  operator char *() const { return bytes; }
};
struct Flags {
  unsigned low : 4, high : 28;
  Flags *next;
};
struct Handle {
  std::unique_ptr<Flags, cudaError_t (*)(void *)> inner;
  auto &operator->() { return inner; }
};

static __global__ void add_through_cast(int *a, int *b) { static_cast<int &>(*a ? *b : *a) += 1; }

static void casts_to_references() {
  int *p = counted(N, 1), *q = counted(N, 5);
  static_cast<int &>(*p ? p[BLOCK_INTS] : *p) += 2;
  EXPECT(device_value(p + BLOCK_INTS), BLOCK_INTS + 3);
  reinterpret_cast<unsigned &>((void)0, *q) = 7;
  add_through_cast<<<1, 1>>>(p, q);
  adsmSync();
  EXPECT(*q, 8);
  const_cast<int &>(static_cast<const int &>(*q)) += 1;
  EXPECT(device_value(q), 9);
  int local = 0, *at = &local, *const &fixed = at;
  const_cast<int *&>(fixed) = q;
  *at += 1;
  EXPECT(device_value(q), 10);

  struct Cell {
    int value;
    int &place() { return value; }
  } *cell = reinterpret_cast<Cell *>(counted(N, 3));
  int &(Cell::*method)() = &Cell::place;
  EXPECT((cell->*method)(), 3);
  (cell->*method)() += 1;
  EXPECT(device_value(&cell->value), 4);
}

static void conversions_and_arrows() {
  EXPECT(Proxy{counted(N, 3)} + 1, 4);
  EXPECT(std::max<int>(Proxy{counted(N, 5)}, 1), 5);
  Proxy proxy{counted(N, 6)};
  std::istringstream("7") >> proxy;
  EXPECT(device_value(proxy.at), 7);
  stir();
  proxy += 2;
  stir();
  ++proxy;
  EXPECT(device_value(proxy.at), 10);
  std::reference_wrapper<int> wrapper = *counted(N, 8);
  stir();
  EXPECT(wrapper + 1, 9);
  const std::function<int(int)> load = [p = counted(N, 10)](int i) -> int & { return p[i]; };
  stir();
  EXPECT(load(1), 11);

  const Buffer buffer{reinterpret_cast<char *>(counted(N, 'a'))};
  EXPECT(strcmp(buffer, "a"), 0);
  snprintf(buffer, 4, "b");
  EXPECT(device_value(reinterpret_cast<int *>(buffer.bytes)), 'b');

  Handle handle{{reinterpret_cast<Flags *>(counted(N, 0x21)), cudaFree}};
  handle->low += 2;
  EXPECT(device_value(reinterpret_cast<int *>(handle.inner.get())), 0x23);
  handle->next = reinterpret_cast<Flags *>(counted(N, 0x45));
  stir();
  EXPECT(handle->next->high, 4);
}

struct Base {
  int *cell;
  explicit Base(int *p) : cell(p) {}
};
struct Heir : Base {
  using Base::Base;
};
struct Numbers : std::vector<int> {
  using vector::vector;
};
struct Record {
  std::vector<int> numbers;
  std::string text;
};

static void hidden_constructors() {
  EXPECT(*Heir(counted(N, 1)).cell, 1);
  int *p = counted(N, 2);
  EXPECT(Numbers(p, p + 2)[1], 3);
  p = counted(N, 4);
  const Record record{{p, p + 2}, reinterpret_cast<char *>(counted(N, 'c'))};
  EXPECT(record.numbers[1] == 5 && record.text == "c", 1);
  const std::vector<std::string> texts{reinterpret_cast<char *>(counted(N, 'd'))};
  EXPECT(texts[0] == "d", 1);

  p = counted(N, 'e');
  EXPECT([length = strlen(reinterpret_cast<char *>(p))] { return length; }(), 1);
  stir();
  [old = p[0]++] {}();
  EXPECT(device_value(p), 'f');
  int (&row)[2] = *reinterpret_cast<int (*)[2]>(counted(N, 6));
  EXPECT([row] { return row[1]; }(), 7);
}

static void bindings() {
  auto [x, y] = *reinterpret_cast<Pair *>(counted(N, 1));
  auto [first, second] = *reinterpret_cast<int (*)[2]>(counted(N, 3));
  EXPECT(x + y + first + second, 10);
  auto &[left, right] = *reinterpret_cast<std::pair<int, int> *>(counted(N, 5));
  stir();
  left += right;
  EXPECT(device_value(&left), 11);
  int *bits = counted(N, 0x12);
  auto &[low, high, next] = *reinterpret_cast<Flags *>(bits);
  stir();
  low = high;
  EXPECT(device_value(bits), 0x11);

  int Pair::*member = &Pair::second;
  Pair *pair = reinterpret_cast<Pair *>(counted(N, 20));
  pair->*member += 1;
  EXPECT(device_value(&pair->second), 22);
  stir();
  EXPECT(std::invoke(member, pair), 22);
  int &(Pair::*method)(int &) = &Pair::take;
  stir();
  ((*pair).*method)(pair->first) += 1;
  stir();
  EXPECT((pair->*method)(pair->first) + device_value(&pair->first), 43);
}

int main() {
  own_operator_new();
  placement_forms();
  hidden_pointers();
  library_members();
  casts_to_references();
  conversions_and_arrows();
  hidden_constructors();
  bindings();
  puts("ok");
}
