/* Whether the optimiser knows a value. nvcc's front end would answer for it, and too early, so that sees only
   a declaration. The host compiler behind it gets the body from hooks.h. */
#ifndef ADSM_KNOWN_H
#define ADSM_KNOWN_H
#pragma GCC system_header

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __CUDACC__
int adsmIsKnown(long adsm_value);
#else
extern __inline__ __attribute__((__always_inline__, __gnu_inline__, __artificial__)) int
adsmIsKnown(long adsm_value) {
  return __builtin_constant_p(adsm_value);
}
#endif

#ifdef __cplusplus
}
#endif

#endif
