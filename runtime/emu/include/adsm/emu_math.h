// The arithmetic of PTX that C has no operator for. Registers hold bit patterns; emu_from_T reads one as
// a number of type T, and emu_to_T makes one.
#ifndef ADSM_EMU_MATH_H
#define ADSM_EMU_MATH_H

#include <fenv.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef int8_t s8;
typedef int16_t s16;
typedef int32_t s32;
typedef int64_t s64;
__extension__ typedef unsigned __int128 u128;
__extension__ typedef __int128 s128;

union emu_single {
  u32 bits;
  float number;
};

union emu_double {
  u64 bits;
  double number;
};

static inline float emu_from_f32(u32 bits) { return (union emu_single){.bits = bits}.number; }
static inline double emu_from_f64(u64 bits) { return (union emu_double){.bits = bits}.number; }
static inline u32 emu_to_f32(float number) { return (union emu_single){.number = number}.bits; }
static inline u64 emu_to_f64(double number) { return (union emu_double){.number = number}.bits; }

static inline double emu_from_bf16(u16 bits) { return emu_from_f32((u32)bits << 16); }

static inline double emu_from_f16(u16 bits) {
  const int exponent = bits >> 10 & 31, fraction = bits & 1023;
  double magnitude = exponent ? ldexp(fraction + 1024, exponent - 25) : ldexp(fraction, -24);
  if (exponent == 31) magnitude = fraction ? NAN : INFINITY;
  return bits >> 15 ? -magnitude : magnitude;
}

// Rounds to a 16-bit format with `precision` fraction bits, in the current rounding mode.
static inline u16 emu_narrow(double number, int precision) {
  const int infinity = 0x7fff >> precision << precision, least_exponent = 2 - (1 << (14 - precision));
  const int sign = signbit(number) ? 0x8000 : 0;
  if (isnan(number)) return 0x7fff;
  if (isinf(number)) return (u16)(sign | infinity);
  const int exponent = number == 0 || ilogb(number) < least_exponent ? least_exponent : ilogb(number);
  const int significand = abs((int)lrint(ldexp(number, precision - exponent)));
  const int magnitude = ((exponent - least_exponent) << precision) + significand;
  if (magnitude < infinity) return (u16)(sign | magnitude);
  const int mode = fegetround();
  const bool stays_finite = mode == FE_TOWARDZERO || mode == (sign ? FE_UPWARD : FE_DOWNWARD);
  return (u16)(sign | (infinity - stays_finite));
}

static inline u16 emu_to_f16(double number) { return emu_narrow(number, 10); }
static inline u16 emu_to_bf16(double number) { return emu_narrow(number, 7); }

// Keeps the compiler from folding a value, or moving its use across a change of rounding mode.
#define EMU_OPAQUE(value) ((volatile __typeof__(value)){value})

static inline float emu_flush(float x) { return fabsf(x) < 0x1p-126F ? copysignf(0, x) : x; }
static inline double emu_saturate(double x) { return x > 0 ? fmin(x, 1) : 0; }
static inline s128 emu_clamp(s128 x, s128 low, s128 high) { return x < low ? low : x > high ? high : x; }

static inline s128 emu_float_to_integer(double x, s128 low, s128 high) {
  if (isnan(x)) return 0;
  if (x <= (double)low) return low;
  if (x >= (double)high) return high;
  return x < 0 ? (s128)(s64)x : (s128)(u64)x;
}

// Unlike fmin and fmax, these order the two zeros.
static inline double emu_min(double a, double b) {
  return a < b || isnan(b) || (a == b && signbit(a)) ? a : b;
}
static inline double emu_max(double a, double b) {
  return a > b || isnan(b) || (a == b && signbit(b)) ? a : b;
}

static inline u64 emu_carry(u32 *carry, u128 sum, int width) {
  *carry = (u32)(sum >> width) & 1;
  return (u64)sum;
}

static inline u64 emu_low_bits(u32 count) { return count < 64 ? ((u64)1 << count) - 1 : ~(u64)0; }
static inline u32 emu_bit_length(u64 x) { return x ? 64 - (u32)__builtin_clzll(x) : 0; }

static inline u64 emu_reverse(u64 x, int width) {
  u64 reversed = 0;
  for (int i = 0; i < width; i++) reversed = reversed << 1 | (x >> i & 1);
  return reversed;
}

// `x` comes extended as its type demands, so the bits past its width are already right.
static inline u64 emu_extract(s128 x, u32 position, u32 length, bool is_signed) {
  if (length == 0) return 0;
  const u64 field = (u64)(x >> (position < 64 ? position : 64)), mask = emu_low_bits(length);
  const bool negative = is_signed && length < 64 && (field >> (length - 1) & 1);
  return negative ? field | ~mask : field & mask;
}

static inline u64 emu_insert(u64 field, u64 into, u32 position, u32 length) {
  if (position >= 64) return into;
  const u64 mask = emu_low_bits(length) << position;
  return (into & ~mask) | (field << position & mask);
}

static inline u32 emu_permute(u32 low, u32 high, u32 selectors) {
  const u64 bytes = (u64)high << 32 | low;
  u32 result = 0;
  for (int i = 0; i < 4; i++, selectors >>= 4) {
    const u32 byte = (u32)(bytes >> (selectors & 7) * 8) & 255;
    result |= (selectors & 8 ? (byte >> 7) * 255 : byte) << i * 8;
  }
  return result;
}

static inline u32 emu_truth_table(u32 a, u32 b, u32 c, u32 table) {
  u32 result = 0;
  for (int row = 0; row < 8; row++)
    if (table >> row & 1) result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
  return result;
}

// The sum of products of `count` fields of `a` with the low `count` bytes of `b`.
static inline u32 emu_dot(s64 a, bool a_signed, s64 b, bool b_signed, u32 count) {
  u64 sum = 0;
  for (u32 i = 0; i < count; i++)
    sum += emu_extract(a, i * 32 / count, 32 / count, a_signed) * emu_extract(b, i * 8, 8, b_signed);
  return (u32)sum;
}

// The position of the |offset|th set bit from `base`, counted upwards or downwards.
static inline u32 emu_find_nth(u32 mask, u32 base, s32 offset) {
  if (offset == 0) return base < 32 && (mask >> base & 1) ? base : ~0U;
  const s32 step = offset > 0 ? 1 : -1;
  for (u32 bit = base; bit < 32; bit += (u32)step)
    if ((mask >> bit & 1) && (offset -= step) == 0) return bit;
  return ~0U;
}

#endif
