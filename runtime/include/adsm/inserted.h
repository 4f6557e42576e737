/* The spellings that the translator inserts; docs/translation.md shows each in use. Every one
   evaluates its operand once, keeps its type, and is the identity in device code.

   Emitted sources are stored by users: names and meanings here may be added to, never changed. */
#if !defined(ADSM_INSERTED_H) && !defined(__ASSEMBLER__)
#define ADSM_INSERTED_H
#pragma GCC system_header

#include "access.h"
#include "calls.h"

/* Expands its argument, for the effect on __COUNTER__ alone. */
#define ADSM_DISCARD(...) ADSM_DISCARD_(__VA_ARGS__)
#define ADSM_DISCARD_(...)

/* A range-for whose variable is declared again in its body. */
#define ADSM_EACH(...) auto &&adsm_element
#define ADSM_ELEMENT static_cast<decltype(adsm_element) &&>(adsm_element)

#ifdef __CUDA_ARCH__
#include "inserted_device.h"
#else

#define ADSM_QUOTE_(adsm_text) #adsm_text
#define ADSM_QUOTE(adsm_text) ADSM_QUOTE_(adsm_text)
#define ADSM_SITE __FILE__ ":" ADSM_QUOTE(__LINE__)

/* Opens a block's holds, which end on every way out of the block. */
#define adsmReleaseOnExit() adsmMark adsm_scope __attribute__((__cleanup__(adsmLeave))) = 0

/* Holds element + the sum of the axes, for every value of every axis. */
#define adsmAcquireGrid(adsm_mode, adsm_element, ...)                                                        \
  do {                                                                                                       \
    const adsmAxis adsm_axes[] = {__VA_ARGS__};                                                              \
    adsmHoldStripsAt(&adsm_scope, (adsmStrips *)adsm_in_strips, (adsmAddress) & (adsm_element),              \
                     sizeof(adsm_element), adsm_axes, sizeof adsm_axes / sizeof *adsm_axes, adsm_mode,       \
                     ADSM_SITE);                                                                             \
  } while (0)
#define ADSM_AXIS(adsm_unit, adsm_scale, adsm_from, adsm_to, adsm_step)                                      \
  {(adsmIndex)sizeof(adsm_unit), (adsmIndex)(adsm_scale), (double)(adsm_from), (double)(adsm_to), adsm_step}
#define ADSM_RUNS(adsm_from, adsm_to) ((double)(adsm_from) < (double)(adsm_to))
#define ADSM_SHIFT(adsm_unit, adsm_count) ADSM_AXIS(adsm_unit, adsm_count, 1, 2, 1)

/* Holds array[from] up to, and not including, array[to]. */
#define ADSM_ELEMENTS(adsm_mode, adsm_array, adsm_from, adsm_to)                                             \
  adsmAcquireGrid(adsm_mode, (adsm_array)[0], ADSM_AXIS((adsm_array)[0], 1, adsm_from, adsm_to, 1))
#define adsmAcquireRead(...) ADSM_ELEMENTS(ADSM_READING, __VA_ARGS__)
#define adsmAcquireWrite(...) ADSM_ELEMENTS(ADSM_WRITING, __VA_ARGS__)
#define adsmAcquireOverwrite(...) ADSM_ELEMENTS(ADSM_OVERWRITING, __VA_ARGS__)

/* Holds the target of an OpenMP atomic update. */
#define adsmAcquireUpdate(...)                                                                               \
  adsmAcquireWrite((__VA_ARGS__), 0, 1);                                                                     \
  adsmKeep(&adsm_scope, adsmAcquireAtomic((adsmAddress)(__VA_ARGS__), ADSM_SITE))

/* Holds every object. */
#define adsmAcquireWhole(adsm_mode) adsmKeep(&adsm_scope, adsmAcquireAllAt(adsm_mode, ADSM_SITE))

/* Pointers that a library call reads through, or reads and writes through. */
#define ADSM_IN(adsm_extent, ...) ADSM_LEND(ADSM_READING, adsm_extent, __VA_ARGS__)
#define ADSM_INOUT(adsm_extent, ...) ADSM_LEND(ADSM_WRITING, adsm_extent, __VA_ARGS__)

/* A pointer that nothing can follow from here on. */
#define ADSM_MAPPED(...) ADSM_PASS(0, __VA_ARGS__)

/* An argument of an ADSM_CALL. */
#define ADSM_TELL(adsm_role, ...) ADSM_TELL_SIZED(adsm_role, ADSM_OBJECT, __VA_ARGS__)

/* Stand-ins for the functions that overwrite a known range, and so need not fetch it. */
#define ADSM_COPY(...) adsmCopy
#define ADSM_FILL(...) adsmFill

ADSM_INLINE void *adsmCopyAt(const char *adsm_site, void *adsm_to, const void *adsm_from,
                             adsmSize adsm_size) {
  adsmReleaseOnExit();
  adsmHoldAt(&adsm_scope, (adsmAddress)adsm_from, adsm_size, ADSM_READING, adsm_site);
  adsmHoldAt(&adsm_scope, (adsmAddress)adsm_to, adsm_size, ADSM_OVERWRITING, adsm_site);
  return __builtin_memmove(adsm_to, adsm_from, adsm_size);
}

ADSM_INLINE void *adsmFillAt(const char *adsm_site, void *adsm_to, int adsm_byte, adsmSize adsm_size) {
  adsmReleaseOnExit();
  adsmHoldAt(&adsm_scope, (adsmAddress)adsm_to, adsm_size, ADSM_OVERWRITING, adsm_site);
  return __builtin_memset(adsm_to, adsm_byte, adsm_size);
}

/* The functions serve where the name stands in parentheses. */
ADSM_INLINE void *adsmCopy(void *adsm_to, const void *adsm_from, adsmSize adsm_size) {
  return adsmCopyAt(0, adsm_to, adsm_from, adsm_size);
}
ADSM_INLINE void *adsmFill(void *adsm_to, int adsm_byte, adsmSize adsm_size) {
  return adsmFillAt(0, adsm_to, adsm_byte, adsm_size);
}
#define adsmCopy(...) adsmCopyAt(ADSM_SITE, __VA_ARGS__)
#define adsmFill(...) adsmFillAt(ADSM_SITE, __VA_ARGS__)

#ifndef __cplusplus
#include "inserted_c.h"
#elif __cplusplus >= 201103L
#include "inserted_cxx.h"

#include "inserted_building.h"
#endif

#include "inserted_loops.h"
#include "unit.h"

#endif
#endif
