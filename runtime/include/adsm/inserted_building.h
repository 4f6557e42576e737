/* The part of inserted.h for memory that C++ allocates and fills with no access in the text. */
#pragma GCC system_header

namespace adsm {
namespace inserted {

ADSM_WRAPPER int expect(adsmMark *mark, adsmContents contents) noexcept {
  return ADSM_AT_RUN_TIME(adsmKeep(mark, adsmAcquireFuture(contents))), 0;
}

/* Two variables around a declaration. The first also ends the hold if the declaration throws. */
struct building : scope {
  explicit building(adsmContents contents) { first = adsmAcquireFuture(contents); }
};
struct built {
  explicit built(building &begun) {
    adsmLeave(&begun.first);
    begun.first = 0;
  }
};

template <class T> ADSM_WRAPPER T *fresh(const char *site, adsmSize count, T *at) noexcept {
  return ADSM_AT_RUN_TIME(adsmAcquireFresh(
             (adsmAddress)at, count == ADSM_REST ? count : count * sizeof(T),
             __has_trivial_destructor(T) && __has_trivial_copy(T) ? ADSM_OF_DATA : ADSM_OF_CLASSES, site)),
         at;
}
inline void *fresh(const char *site, adsmSize size, void *at) {
  return adsmAcquireFresh((adsmAddress)at, size, ADSM_OF_ANYTHING, site), at;
}

template <class T> ADSM_WRAPPER T &&keep_books(T &&at) noexcept {
  return ADSM_AT_RUN_TIME(adsmKeepBooks(inserted::target(at))), static_cast<T &&>(at);
}

} // namespace inserted
} // namespace adsm

/* Holds what allocators return from here to the end of the full expression, or to the matching END. */
#define ADSM_BUILD(adsm_contents, ...)                                                                       \
  ((void)::adsm::inserted::expect(ADSM_TEMPORARY, adsm_contents), (__VA_ARGS__))
#define ADSM_BUILD_BEGIN(adsm_name, adsm_contents)                                                           \
  ::adsm::inserted::building adsm_building_##adsm_name(adsm_contents)
#define ADSM_BUILD_END(adsm_name) ::adsm::inserted::built adsm_built_##adsm_name(adsm_building_##adsm_name)
#define ADSM_STATIC_BUILD_BEGIN(...) static ADSM_BUILD_BEGIN(__VA_ARGS__)
#define ADSM_STATIC_BUILD_END(...) static ADSM_BUILD_END(__VA_ARGS__)

/* What an allocator returns. The operand is a statement of its own, so that its holds have ended. */
#define ADSM_FRESH_AS(adsm_type, adsm_count, ...)                                                            \
  __extension__({                                                                                            \
    adsm_type *adsm_fresh = (__VA_ARGS__);                                                                   \
    ::adsm::inserted::fresh(ADSM_SITE, adsm_count, adsm_fresh);                                              \
  })
#define ADSM_FRESH(...) ADSM_FRESH_AS(auto, __VA_ARGS__)
#define ADSM_FRESH_BYTES(...) ADSM_FRESH_AS(void, __VA_ARGS__)

/* Where placement new puts a class with bookkeeping. */
#define ADSM_KEEP_BOOKS(...) ::adsm::inserted::keep_books((__VA_ARGS__))
