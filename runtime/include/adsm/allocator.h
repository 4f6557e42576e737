/* An allocator of shared memory for the standard containers. <adsm.h> includes this in C++. */
#ifndef ADSM_ALLOCATOR_H
#define ADSM_ALLOCATOR_H
#pragma GCC system_header

#include <cstdlib>
#include <new>

namespace adsm {

template <class T> struct allocator {
  typedef T value_type;

  allocator() noexcept {}
  template <class U> allocator(const allocator<U> &) noexcept {}

  T *allocate(size_t count) {
    void *memory = nullptr;
    if (count > ADSM_REST / sizeof(T) || adsmMalloc(&memory, count ? count * sizeof(T) : 1)) fail();
    return ADSM_FRESH(count, static_cast<T *>(memory));
  }

  void deallocate(T *memory, size_t) noexcept { adsmFree(memory); }

private:
  [[noreturn]] static void fail() {
#ifdef __cpp_exceptions
    throw std::bad_alloc();
#else
    std::abort();
#endif
  }
};

template <class T, class U> bool operator==(const allocator<T> &, const allocator<U> &) noexcept {
  return true;
}
template <class T, class U> bool operator!=(const allocator<T> &, const allocator<U> &) noexcept {
  return false;
}

} // namespace adsm

#endif
