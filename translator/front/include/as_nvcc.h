/* Read by libclang alone, ahead of a .cu file: declares what nvcc offers and clang does not. */
#pragma GCC system_header

/* clang drops this attribute. To the translator such a variable is an ordinary one on both sides. */
#undef __managed__
#define __managed__ __attribute__((device))

#ifdef ADSM_IGNORE_SHARED
#undef __shared__
#define __shared__
#endif

#define ADSM_MIN_MAX(result, left, right)                                                                    \
  __host__ result min(left, right);                                                                          \
  __host__ result max(left, right);
#define ADSM_MIN_MAX_OF(type)                                                                                \
  ADSM_MIN_MAX(type, type, type)                                                                             \
  ADSM_MIN_MAX(unsigned type, unsigned type, unsigned type)                                                  \
  ADSM_MIN_MAX(unsigned type, type, unsigned type)                                                           \
  ADSM_MIN_MAX(unsigned type, unsigned type, type)
ADSM_MIN_MAX_OF(int)
ADSM_MIN_MAX_OF(long)
ADSM_MIN_MAX_OF(long long)
ADSM_MIN_MAX(float, float, float)
ADSM_MIN_MAX(double, double, double)
ADSM_MIN_MAX(double, float, double)
ADSM_MIN_MAX(double, double, float)
#undef ADSM_MIN_MAX_OF
#undef ADSM_MIN_MAX

__host__ float rsqrtf(float), rcbrtf(float), sinpif(float), cospif(float), erfinvf(float), erfcinvf(float),
    erfcxf(float), normcdff(float), normcdfinvf(float);
__host__ double rsqrt(double), rcbrt(double), sinpi(double), cospi(double), erfinv(double), erfcinv(double),
    erfcx(double), normcdf(double), normcdfinv(double);

/* The host's view of an extended lambda is a plain closure here. */
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false

template <class T> __device__ T __ldca(const T *);
template <class T> __device__ T __ldlu(const T *);
template <class T, class V> __device__ void __stcs(T *, V);
template <class T, class V> __device__ void __stcg(T *, V);
template <class T, class V> __device__ void __stwb(T *, V);

#include "after.h"
