/* What translated code calls. adsmcc includes this ahead of every source, so it includes no other
   library's header (that would fix the feature macros too early) and stays within GNU C89.

   Emitted sources are stored by users: names and meanings here may be added to, never changed. */
#ifndef ADSM_ACCESS_H
#define ADSM_ACCESS_H
#ifndef ADSM_BUILDING_RUNTIME
#pragma GCC system_header
#endif

#include "known.h"

#define ADSM_API __attribute__((__visibility__("default")))
/* These call none of the program's code, so the compiler keeps what it knows of its static variables. */
#ifdef ADSM_BUILDING_RUNTIME
#define ADSM_CHECKING ADSM_API
#else
#define ADSM_CHECKING ADSM_API __attribute__((__leaf__, __nothrow__))
#endif
/* Not static, which the user's own inline functions could not refer to. */
#define ADSM_INLINE extern __inline__ __attribute__((__always_inline__, __gnu_inline__, __artificial__))

typedef __SIZE_TYPE__ adsmSize;
typedef __PTRDIFF_TYPE__ adsmIndex;
typedef __UINTPTR_TYPE__ adsmAddress;

/* A place in the calling thread's stack of holds. 0 stands for no hold. */
typedef unsigned adsmMark;

/* The holds of one loop that go strip by strip. 0 stands for none. */
typedef unsigned adsmStrips;

/* Overwriting promises that every byte is stored before any is read, so nothing is fetched. */
typedef enum { ADSM_READING = 1, ADSM_WRITING = 2, ADSM_OVERWRITING = 3 } adsmMode;

/* Extents that stand for something other than a count of bytes. */
#define ADSM_REST (~(adsmSize)0)         /* up to the object's end */
#define ADSM_OBJECT (ADSM_REST / 2 + 17) /* all of the object */
#define ADSM_STRING (ADSM_REST / 2 + 18) /* up to the terminating zero */
#define ADSM_TOKENS (ADSM_REST / 2 + 19) /* the rest of this string or, for NULL, of the last one */

/* What freshly allocated memory is going to hold. */
typedef enum {
  ADSM_OF_ANYTHING = 0, /* not known here */
  ADSM_OF_DATA = 1,
  ADSM_OF_CLASSES = 2, /* with bookkeeping: destructors, virtual functions or virtual bases */
  ADSM_OF_NODES = 3,   /* of a list, tree, hash table or deque */
  ADSM_OF_FOREIGN = 4  /* whatever an untranslated allocator puts there */
} adsmContents;

/* One loop's share of an address: unit * scale * v bytes, for v = from, from + step, ... below to.
   The bounds are doubles so that a bound of any integer type keeps its sign and its size. */
typedef struct {
  adsmIndex unit, scale;
  double from, to;
  adsmIndex step;
} adsmAxis;

/* The address range of shared memory, with a byte for each block: at least ADSM_READING where the
   host's copy is current. Everything is 0 until the first allocation. */
enum { ADSM_BLOCK_SHIFT = 16 };
struct adsmArenaView {
  adsmAddress base;
  adsmSize size;
  const unsigned char *blocks;
};

/* A bit for each kernel parameter. The last bit stands for every object. */
typedef __UINT64_TYPE__ adsmParameters;
enum { ADSM_ANY_PARAMETER = 63 };
typedef struct {
  adsmParameters reads, writes, polls;
  const char *site;
} adsmSummary;

#ifdef __cplusplus
extern "C" {
#endif

ADSM_API extern struct adsmArenaView adsmArena;

/* Makes bytes current on the host for a read that follows at once. */
ADSM_API void adsmAcquireValue(adsmAddress address, adsmSize size);

/* Each of these makes bytes current on the host and holds them: they stay current, and stores to
   them are kept, whatever is launched before the release. Other memory is ignored. */
ADSM_API adsmMark adsmAcquireBytes(adsmAddress address, adsmSize extent, adsmMode mode);
ADSM_API adsmMark adsmAcquireAxes(adsmAddress origin, adsmSize width, const adsmAxis *axes, adsmSize count,
                                  adsmMode mode);
/* The objects whose addresses are stored in the given bytes. */
ADSM_API adsmMark adsmAcquireReach(adsmAddress address, adsmSize size, adsmMode mode);
ADSM_API adsmMark adsmAcquireAll(adsmMode mode);
ADSM_API adsmMark adsmAcquireEverything(void); /* all, for writing */
/* All objects if any container has its nodes in shared memory, and otherwise none. */
ADSM_API adsmMark adsmAcquireNodes(adsmMode mode);

/* The same, with the "file:line" that ADSM_STATS and ADSM_TRACE are to name, or NULL. */
ADSM_CHECKING void adsmAcquireValueAt(adsmAddress address, adsmSize size, const char *site);
ADSM_CHECKING adsmMark adsmAcquireBytesAt(adsmAddress address, adsmSize extent, adsmMode mode,
                                          const char *site);
ADSM_CHECKING adsmMark adsmAcquireAxesAt(adsmAddress origin, adsmSize width, const adsmAxis *axes,
                                         adsmSize count, adsmMode mode, const char *site);
ADSM_API adsmMark adsmAcquireReachAt(adsmAddress address, adsmSize size, adsmMode mode, const char *site);
ADSM_API adsmMark adsmAcquireAllAt(adsmMode mode, const char *site);
ADSM_API adsmMark adsmAcquireNodesAt(adsmMode mode, const char *site);

/* Like adsmAcquireAxesAt, for a loop that counts up the first axis. If `*strips` is not 0 afterwards, the
   loop must call the second before its first round, and again on reaching the count that this returned. */
ADSM_CHECKING adsmMark adsmAcquireStripsAt(adsmStrips *strips, adsmAddress origin, adsmSize width,
                                           const adsmAxis *axes, adsmSize count, adsmMode mode,
                                           const char *site);
ADSM_CHECKING double adsmAcquireNextStrip(adsmStrips strips, double counter);

/* For writing, whatever this thread passes to adsmAcquireFresh before the release. */
ADSM_API adsmMark adsmAcquireFuture(adsmContents contents);

/* Precedes an atomic update, which no kernel's meets before the release. It makes nothing current. */
ADSM_API adsmMark adsmAcquireAtomic(adsmAddress address, const char *site);

/* Says what an allocator returns. With no adsmAcquireFuture in force, the object becomes mapped. */
ADSM_API void adsmAcquireFresh(adsmAddress address, adsmSize size, adsmContents contents, const char *site);

/* Says that the object holds bookkeeping, which the host reads and writes with no acquire. */
ADSM_API void adsmKeepBooks(adsmAddress address);

/* Ends the hold at the mark and every later one of this thread. */
ADSM_CHECKING void adsmRelease(adsmMark mark);

/* States what this thread's next <<<>>> launch touches. NULL withdraws the statement. */
ADSM_API void adsmDescribeLaunch(const adsmSummary *summary);

/* Makes an object mapped, unless the callee (a symbol, or "*" for any pointer to a function) is
   translated code. With no callee it always does. */
ADSM_API void adsmEscape(adsmAddress address, const char *callee, const char *site);

#ifdef __cplusplus
}
#endif

#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__) && !defined(__clang__)
#define ADSM_LOADS_IN_ORDER 1
#else
#define ADSM_LOADS_IN_ORDER 0
#endif

/* The size is published last. x86 keeps loads in order by itself, and there an atomic load would only make
   gcc forget what it has in registers. */
ADSM_INLINE int adsmInArena(adsmAddress adsm_at) {
#if ADSM_LOADS_IN_ORDER
  const volatile struct adsmArenaView *adsm_view = &adsmArena;
  adsmSize adsm_size = adsm_view->size;
  return (int)__builtin_expect(adsm_at - adsm_view->base < adsm_size, 0);
#else
  adsmSize adsm_size = __atomic_load_n(&adsmArena.size, __ATOMIC_ACQUIRE);
  return (int)__builtin_expect(adsm_at - adsmArena.base < adsm_size, 0);
#endif
}

ADSM_INLINE int adsmIsStale(adsmAddress adsm_at) {
  return !__atomic_load_n(&adsmArena.blocks[(adsm_at - adsmArena.base) >> ADSM_BLOCK_SHIFT],
                          __ATOMIC_ACQUIRE);
}

/* ADSM_UNCHECKED sets a flag around a loop that cannot meet shared memory. Only gcc's optimiser ever reads
   it, and drops the checks of what it has inlined there. A shared library's thread-locals are too slow for
   that. */
#if ADSM_LOADS_IN_ORDER && defined(__OPTIMIZE__) && (!defined(__PIC__) || defined(__PIE__)) &&               \
    !defined(__CUDA_ARCH__)
#define ADSM_DROPS_CHECKS 1
static __thread char adsm_is_unchecked __attribute__((__unused__)), adsm_sink __attribute__((__unused__));

ADSM_INLINE int adsmMayBeShared(adsmAddress adsm_at) {
  return !(adsmIsKnown(adsm_is_unchecked) && adsm_is_unchecked) && adsmInArena(adsm_at);
}

/* The bytes must be loaded after their state. An atomic load would make gcc forget the flag, so what keeps
   them behind is a store that, for all it can tell, is to those bytes. */
ADSM_INLINE int adsmAreStale(adsmAddress adsm_at, adsmSize adsm_size) {
  const volatile unsigned char *adsm_blocks = adsmArena.blocks;
  const adsmAddress adsm_offset = adsm_at - adsmArena.base;
  adsmAddress adsm_to_sink = (adsmAddress)&adsm_sink - adsm_at;
  if (!adsm_blocks[adsm_offset >> ADSM_BLOCK_SHIFT] ||
      !adsm_blocks[(adsm_offset + adsm_size - 1) >> ADSM_BLOCK_SHIFT])
    return 1;
  __asm__("" : "+r"(adsm_to_sink));
  *(volatile char *)(adsm_at + adsm_to_sink) = 0;
  return 0;
}
#else
#define ADSM_DROPS_CHECKS 0
ADSM_INLINE int adsmMayBeShared(adsmAddress adsm_at) { return adsmInArena(adsm_at); }
ADSM_INLINE int adsmAreStale(adsmAddress adsm_at, adsmSize adsm_size) {
  return adsmIsStale(adsm_at) || adsmIsStale(adsm_at + adsm_size - 1);
}
#endif

ADSM_INLINE void adsmCheckAt(adsmAddress adsm_at, adsmSize adsm_size, const char *adsm_site) {
  if (adsmMayBeShared(adsm_at) && (adsm_size >> ADSM_BLOCK_SHIFT || adsmAreStale(adsm_at, adsm_size)))
    adsmAcquireValueAt(adsm_at, adsm_size, adsm_site);
}

/* A scope remembers its first hold, whose release ends the later ones too. */
ADSM_INLINE void adsmKeep(adsmMark *adsm_first, adsmMark adsm_mark) {
  if (!*adsm_first) *adsm_first = adsm_mark;
}

ADSM_INLINE void adsmLeave(const adsmMark *adsm_first) {
  if (*adsm_first) adsmRelease(*adsm_first);
}

ADSM_INLINE void adsmHoldAt(adsmMark *adsm_first, adsmAddress adsm_at, adsmSize adsm_extent,
                            adsmMode adsm_mode, const char *adsm_site) {
  if (adsmMayBeShared(adsm_at) || adsm_extent == ADSM_TOKENS)
    adsmKeep(adsm_first, adsmAcquireBytesAt(adsm_at, adsm_extent, adsm_mode, adsm_site));
}

ADSM_INLINE void adsmHoldAxesAt(adsmMark *adsm_first, adsmAddress adsm_at, adsmSize adsm_width,
                                const adsmAxis *adsm_axes, adsmSize adsm_count, adsmMode adsm_mode,
                                const char *adsm_site) {
  if (adsmMayBeShared(adsm_at))
    adsmKeep(adsm_first, adsmAcquireAxesAt(adsm_at, adsm_width, adsm_axes, adsm_count, adsm_mode, adsm_site));
}

/* The copy lets the caller's own variable stay in a register. */
ADSM_INLINE void adsmHoldStripsAt(adsmMark *adsm_first, adsmStrips *adsm_strips, adsmAddress adsm_at,
                                  adsmSize adsm_width, const adsmAxis *adsm_axes, adsmSize adsm_count,
                                  adsmMode adsm_mode, const char *adsm_site) {
  if (!adsm_strips) {
    adsmHoldAxesAt(adsm_first, adsm_at, adsm_width, adsm_axes, adsm_count, adsm_mode, adsm_site);
  } else if (adsmMayBeShared(adsm_at)) {
    adsmStrips adsm_copy = *adsm_strips;
    adsmKeep(adsm_first, adsmAcquireStripsAt(&adsm_copy, adsm_at, adsm_width, adsm_axes, adsm_count,
                                             adsm_mode, adsm_site));
    *adsm_strips = adsm_copy;
  }
}

ADSM_INLINE void adsmCheck(adsmAddress adsm_at, adsmSize adsm_size) { adsmCheckAt(adsm_at, adsm_size, 0); }

ADSM_INLINE void adsmHold(adsmMark *adsm_first, adsmAddress adsm_at, adsmSize adsm_extent,
                          adsmMode adsm_mode) {
  adsmHoldAt(adsm_first, adsm_at, adsm_extent, adsm_mode, 0);
}

ADSM_INLINE void adsmHoldAxes(adsmMark *adsm_first, adsmAddress adsm_at, adsmSize adsm_width,
                              const adsmAxis *adsm_axes, adsmSize adsm_count, adsmMode adsm_mode) {
  adsmHoldAxesAt(adsm_first, adsm_at, adsm_width, adsm_axes, adsm_count, adsm_mode, 0);
}

ADSM_INLINE void adsmPass(adsmAddress adsm_at, const char *adsm_callee, const char *adsm_site) {
  if (adsmInArena(adsm_at)) adsmEscape(adsm_at, adsm_callee, adsm_site);
}

#endif
