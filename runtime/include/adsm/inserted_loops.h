/* The part of inserted.h that gives a loop another shape. */
#pragma GCC system_header

/* Acquires that may go strip by strip, for a loop that counts up to the bound and has ADSM_STRIP ahead of its
   step. A bound that the optimiser knows is worth more to it than strips are. */
enum { adsm_in_strips = 0 };
#if defined(__cplusplus) || (defined(__STDC_VERSION__) && __STDC_VERSION__ >= 199901L)
#define adsmInStrips(adsm_bound, ...)                                                                        \
  adsmStrips adsm_strips = 0;                                                                                \
  do {                                                                                                       \
    adsmStrips *adsm_in_strips = adsmIsKnown((long)(adsm_bound)) ? (adsmStrips *)0 : &adsm_strips;           \
    __VA_ARGS__                                                                                              \
  } while (0)

/* Ends the loop's head, and begins that of a loop over one strip. */
#define ADSM_STRIP(adsm_counter, adsm_bound)                                                                 \
  ) for (__typeof__((adsm_counter) + (adsm_bound)) adsm_stop =                                               \
             adsm_strips ? (__typeof__(adsm_stop))adsmAcquireNextStrip(adsm_strips, (double)(adsm_counter))  \
                         : (__typeof__(adsm_stop))(adsm_bound);                                              \
         (__typeof__(adsm_stop))(adsm_counter) < adsm_stop;
#else
#define adsmInStrips(adsm_bound, ...) __VA_ARGS__(void) 0
#define ADSM_STRIP(...)
#endif

/* Runs a copy of the loop that follows, with no checks, where tests show that it cannot meet shared memory.
 */
#ifdef __OPTIMIZE__
#define ADSM_IF_PRIVATE(adsm_tests, ...)                                                                     \
  if (adsm_tests) {                                                                                          \
    __VA_ARGS__                                                                                              \
  } else
#else
#define ADSM_IF_PRIVATE(...)
#endif

/* The same for the functions that are inlined from here to the end of the block. */
#if ADSM_DROPS_CHECKS
ADSM_INLINE char adsmSetUnchecked(char adsm_value) {
  const char adsm_before = adsm_is_unchecked;
  adsm_is_unchecked = adsm_value;
  return adsm_before;
}
ADSM_INLINE void adsmLeaveUnchecked(const char *adsm_before) { adsm_is_unchecked = *adsm_before; }
#define ADSM_UNCHECKED()                                                                                     \
  const char adsm_was_unchecked __attribute__((__cleanup__(adsmLeaveUnchecked))) = adsmSetUnchecked(1)
#else
#define ADSM_UNCHECKED() (void)0
#endif

/* Marks an inline function that is small but for its checks. */
#if defined(__OPTIMIZE__) && !defined(__NO_INLINE__)
#define ADSM_SMALL __attribute__((__always_inline__))
#else
#define ADSM_SMALL
#endif

#ifdef __cplusplus
#define ADSM_ADDRESS(...) ((adsmAddress)__builtin_addressof(__VA_ARGS__))
#else
#define ADSM_ADDRESS(...) ((adsmAddress) & (__VA_ARGS__))
#endif

/* The tests: of a pointer, of an object, and of the pointer that lies at an offset in an object of that size.
 */
#define ADSM_PRIVATE(...) (!adsmMayBeShared((adsmAddress)(__VA_ARGS__)))
#define ADSM_PRIVATE_OBJECT(...) adsmIsPrivateObject(ADSM_ADDRESS(__VA_ARGS__))
#define ADSM_PRIVATE_MEMBER(adsm_object, adsm_name, adsm_offset, adsm_size)                                  \
  (sizeof(adsm_object) == adsm_size && adsmStoresPrivate(ADSM_ADDRESS(adsm_object) + adsm_offset))

/* Programs do bind references to null, and then leave them unused. */
ADSM_INLINE int adsmIsPrivateObject(adsmAddress adsm_at) {
  return adsm_at >> ADSM_BLOCK_SHIFT && !adsmMayBeShared(adsm_at);
}

ADSM_INLINE int adsmStoresPrivate(adsmAddress adsm_at) {
  adsmAddress adsm_stored;
  __builtin_memcpy(&adsm_stored, (const void *)adsm_at, sizeof adsm_stored);
  return !adsmMayBeShared(adsm_stored);
}

/* One check of a small struct, for all the members that the expression reads. */
#define ADSM_READ_MEMBERS(adsm_pointer, ...) ((void)ADSM_READ_AT(adsm_pointer), (__VA_ARGS__))
