// Stands in for the old SDK's arithmetic on float2 to float4, int2 to int4 and uint2 to uint4. It is C++.
#ifndef ADSM_SDK_CUTIL_MATH_H
#define ADSM_SDK_CUTIL_MATH_H

#include <cuda_runtime.h>
#include <math.h>
#include <stdlib.h>

typedef unsigned int uint;
typedef unsigned short ushort;

#define CUTIL_MATH inline __host__ __device__

#ifndef __CUDACC__
inline int min(int a, int b) { return b < a ? b : a; }
inline int max(int a, int b) { return b > a ? b : a; }
inline float rsqrtf(float value) { return 1 / sqrtf(value); }
#endif

#define CUTIL_ELEMENTS(T)                                                                                    \
  CUTIL_MATH T cutil_at(T##2 a, int i) { return i == 0 ? a.x : a.y; }                                        \
  CUTIL_MATH T cutil_at(T##3 a, int i) { return i == 0 ? a.x : i == 1 ? a.y : a.z; }                         \
  CUTIL_MATH T cutil_at(T##4 a, int i) { return i == 0 ? a.x : i == 1 ? a.y : i == 2 ? a.z : a.w; }
CUTIL_ELEMENTS(float)
CUTIL_ELEMENTS(int)
CUTIL_ELEMENTS(uint)

// Returns the vector whose element i is `value`, an expression in which CUTIL_AT picks element i of another.
#define CUTIL_VECTOR(T, size, value)                                                                         \
  T made[size];                                                                                              \
  for (int i = 0; i < size; i++) made[i] = (T)(value);                                                       \
  return make_##T##size(CUTIL_LIST_##size(made))
#define CUTIL_AT(vector) cutil_at(vector, i)
#define CUTIL_LIST_2(array) array[0], array[1]
#define CUTIL_LIST_3(array) CUTIL_LIST_2(array), array[2]
#define CUTIL_LIST_4(array) CUTIL_LIST_3(array), array[3]

#define CUTIL_OPERATOR(T, size, sign)                                                                        \
  CUTIL_MATH T##size operator sign(T##size a, T##size b) {                                                   \
    CUTIL_VECTOR(T, size, CUTIL_AT(a) sign CUTIL_AT(b));                                                     \
  }                                                                                                          \
  CUTIL_MATH T##size operator sign(T##size a, T b) { CUTIL_VECTOR(T, size, CUTIL_AT(a) sign b); }            \
  CUTIL_MATH T##size operator sign(T a, T##size b) { CUTIL_VECTOR(T, size, a sign CUTIL_AT(b)); }            \
  CUTIL_MATH void operator sign## = (T##size & a, T##size b) { a = a sign b; }                               \
  CUTIL_MATH void operator sign## = (T##size & a, T b) { a = a sign b; }

#define CUTIL_UNARY(T, size, name)                                                                           \
  CUTIL_MATH T##size name(T##size a) { CUTIL_VECTOR(T, size, name(CUTIL_AT(a))); }
#define CUTIL_BINARY(T, size, name, value)                                                                   \
  CUTIL_MATH T##size name(T##size a, T##size b) { CUTIL_VECTOR(T, size, value); }
#define CUTIL_CONVERSION(T, size, From, from_size)                                                           \
  CUTIL_MATH T##size make_##T##size(From##from_size a) {                                                     \
    CUTIL_VECTOR(T, size, i < from_size ? CUTIL_AT(a) : 0);                                                  \
  }

#define CUTIL_ANY_VECTOR(T, size)                                                                            \
  CUTIL_OPERATOR(T, size, +)                                                                                 \
  CUTIL_OPERATOR(T, size, -)                                                                                 \
  CUTIL_OPERATOR(T, size, *)                                                                                 \
  CUTIL_MATH T##size make_##T##size(T all) { CUTIL_VECTOR(T, size, all); }                                   \
  CUTIL_MATH T##size clamp(T##size a, T least, T most) {                                                     \
    CUTIL_VECTOR(T, size, clamp(CUTIL_AT(a), least, most));                                                  \
  }                                                                                                          \
  CUTIL_MATH T##size clamp(T##size a, T##size least, T##size most) {                                         \
    CUTIL_VECTOR(T, size, clamp(CUTIL_AT(a), CUTIL_AT(least), CUTIL_AT(most)));                              \
  }                                                                                                          \
  CUTIL_MATH T dot(T##size a, T##size b) {                                                                   \
    T sum = a.x * b.x;                                                                                       \
    for (int i = 1; i < size; i++) sum += CUTIL_AT(a) * CUTIL_AT(b);                                         \
    return sum;                                                                                              \
  }

#define CUTIL_WHOLE_VECTOR(T, size)                                                                          \
  CUTIL_BINARY(T, size, min, CUTIL_AT(b) < CUTIL_AT(a) ? CUTIL_AT(b) : CUTIL_AT(a))                          \
  CUTIL_BINARY(T, size, max, CUTIL_AT(b) > CUTIL_AT(a) ? CUTIL_AT(b) : CUTIL_AT(a))

#define CUTIL_FLOAT_VECTOR(size)                                                                             \
  CUTIL_OPERATOR(float, size, /)                                                                             \
  CUTIL_UNARY(float, size, floorf)                                                                           \
  CUTIL_UNARY(float, size, fracf)                                                                            \
  CUTIL_UNARY(float, size, fabs)                                                                             \
  CUTIL_BINARY(float, size, fminf, fminf(CUTIL_AT(a), CUTIL_AT(b)))                                          \
  CUTIL_BINARY(float, size, fmaxf, fmaxf(CUTIL_AT(a), CUTIL_AT(b)))                                          \
  CUTIL_BINARY(float, size, fmodf, fmodf(CUTIL_AT(a), CUTIL_AT(b)))                                          \
  CUTIL_MATH float##size operator-(float##size a) { CUTIL_VECTOR(float, size, -CUTIL_AT(a)); }               \
  CUTIL_MATH float##size lerp(float##size from, float##size to, float part) {                                \
    return from + (to - from) * part;                                                                        \
  }                                                                                                          \
  CUTIL_MATH float##size smoothstep(float##size low, float##size high, float##size a) {                      \
    CUTIL_VECTOR(float, size, smoothstep(CUTIL_AT(low), CUTIL_AT(high), CUTIL_AT(a)));                       \
  }                                                                                                          \
  CUTIL_MATH float length(float##size a) { return sqrtf(dot(a, a)); }                                        \
  CUTIL_MATH float##size normalize(float##size a) { return a * rsqrtf(dot(a, a)); }

#define CUTIL_SIZE(size)                                                                                     \
  CUTIL_ANY_VECTOR(float, size)                                                                              \
  CUTIL_ANY_VECTOR(int, size)                                                                                \
  CUTIL_ANY_VECTOR(uint, size)                                                                               \
  CUTIL_FLOAT_VECTOR(size)                                                                                   \
  CUTIL_WHOLE_VECTOR(int, size)                                                                              \
  CUTIL_WHOLE_VECTOR(uint, size)                                                                             \
  CUTIL_UNARY(int, size, abs)                                                                                \
  CUTIL_CONVERSION(float, size, int, size)                                                                   \
  CUTIL_CONVERSION(float, size, uint, size)                                                                  \
  CUTIL_CONVERSION(int, size, float, size)                                                                   \
  CUTIL_CONVERSION(int, size, uint, size)                                                                    \
  CUTIL_CONVERSION(uint, size, int, size)                                                                    \
  CUTIL_MATH int##size operator-(int##size a) { return 0 - a; }

// From one size to the next, either way.
#define CUTIL_RESIZING(T)                                                                                    \
  CUTIL_CONVERSION(T, 2, T, 3)                                                                               \
  CUTIL_CONVERSION(T, 3, T, 2)                                                                               \
  CUTIL_CONVERSION(T, 3, T, 4)                                                                               \
  CUTIL_CONVERSION(T, 4, T, 3)                                                                               \
  CUTIL_MATH T##3 make_##T##3(T##2 a, T z) { return make_##T##3(a.x, a.y, z); }                              \
  CUTIL_MATH T##4 make_##T##4(T##3 a, T w) { return make_##T##4(a.x, a.y, a.z, w); }

CUTIL_MATH float clamp(float a, float least, float most) { return fmaxf(fminf(a, most), least); }
CUTIL_MATH int clamp(int a, int least, int most) { return a < least ? least : a > most ? most : a; }
CUTIL_MATH uint clamp(uint a, uint least, uint most) { return a < least ? least : a > most ? most : a; }
CUTIL_MATH float fracf(float a) { return a - floorf(a); }

// From C++20 on, math.h has this one.
#ifndef __cpp_lib_interpolate
CUTIL_MATH float lerp(float from, float to, float part) { return from + (to - from) * part; }
#endif

CUTIL_MATH float smoothstep(float low, float high, float a) {
  const float part = clamp((a - low) / (high - low), 0.0f, 1.0f);
  return part * part * (3 - 2 * part);
}

CUTIL_SIZE(2)
CUTIL_SIZE(3)
CUTIL_SIZE(4)
CUTIL_RESIZING(float)
CUTIL_RESIZING(int)
CUTIL_RESIZING(uint)

CUTIL_MATH float3 cross(float3 a, float3 b) {
  return make_float3(a.y, a.z, a.x) * make_float3(b.z, b.x, b.y) -
         make_float3(a.z, a.x, a.y) * make_float3(b.y, b.z, b.x);
}

CUTIL_MATH float3 reflect(float3 ray, float3 normal) { return ray - normal * (2 * dot(ray, normal)); }

#endif
