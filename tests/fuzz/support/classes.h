// The kernels, views and allocators that the C++ programs have in common.
#ifndef CLASSES_H
#define CLASSES_H

#include <algorithm>
#include <array>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <numeric>
#include <sstream>
#include <typeinfo>
#include <utility>
#include <vector>
#if __cplusplus >= 202002L
#include <compare>
#include <span>
#endif

#include "world.h"

static __global__ void add_to(cell *cells, int count, cell amount) {
  for (int i = THREAD; i < count; i += THREADS) cells[i] = cells[i] * 3 + amount + i;
}

// These two run as one thread.
static __global__ void add_up(const cell *window, cell *out) {
  *out = *out * 31 + digest_cells(window, WINDOW);
}
template <class Closure> __global__ void call(Closure closure) { closure(); }

struct View {
  cell *cells;
  BOTH cell &operator[](size_t i) const { return cells[i]; }
  cell *begin() const { return cells; }
  cell *end() const { return cells + WINDOW; }
};

template <class T> struct Span {
  T *first;
  int count;
};
template <class T> T *begin(const Span<T> &span) { return span.first; }
template <class T> T *end(const Span<T> &span) { return span.first + span.count; }

struct Walker {
  using iterator_category = std::forward_iterator_tag;
  using value_type = cell;
  using difference_type = long;
  using pointer = cell *;
  using reference = cell &;
  cell *at;
  cell &operator*() const { return *at; }
  Walker &operator++() { return ++at, *this; }
  bool operator!=(const Walker &other) const { return at != other.at; }
};

struct Walk {
  cell *cells;
  Walker begin() const { return Walker{cells}; }
  Walker end() const { return Walker{cells + WINDOW}; }
};

struct Freer {
  void operator()(cell *cells) const { adsmFree(cells); }
};

inline void *managed_memory(size_t size) {
  void *memory;
  if (cudaMallocManaged(&memory, size)) abort();
  return memory;
}

#ifndef WITHOUT_heap
struct Managed {
  static void *operator new(size_t size) { return managed_memory(size); }
  static void *operator new[](size_t size) { return managed_memory(size); }
  static void operator delete(void *memory) { cudaFree(memory); }
  static void operator delete[](void *memory) { cudaFree(memory); }
};

struct Pooled {
  static void *operator new(size_t size) { return pool_take(size); }
  static void *operator new[](size_t size) { return pool_take(size); }
  static void operator delete(void *) {}
  static void operator delete[](void *) {}
};

struct Box : Managed {
  cell cells[WINDOW];
};
#endif

template <class T> struct Shared {
  using value_type = T;
  Shared() = default;
  template <class U> Shared(const Shared<U> &) {}
  T *allocate(size_t count) { return static_cast<T *>(managed_memory(count * sizeof(T))); }
  void deallocate(T *memory, size_t) { cudaFree(memory); }
  bool operator==(const Shared &) const { return true; }
  bool operator!=(const Shared &) const { return false; }
};

template <class T> struct Pool {
  using value_type = T;
  Pool() = default;
  template <class U> Pool(const Pool<U> &) {}
  T *allocate(size_t count) { return static_cast<T *>(pool_take(count * sizeof(T))); }
  void deallocate(T *, size_t) {}
  bool operator==(const Pool &) const { return true; }
  bool operator!=(const Pool &) const { return false; }
};

template <template <class> class A> using Cells = std::vector<cell, A<cell>>;
template <template <class> class A> using Table = std::vector<Cells<A>, A<Cells<A>>>;
template <template <class> class A>
using Map = std::map<cell, cell, std::less<cell>, A<std::pair<const cell, cell>>>;
template <template <class> class A> using Text = std::basic_string<char, std::char_traits<char>, A<char>>;

#endif
