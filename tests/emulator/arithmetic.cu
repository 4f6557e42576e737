// The device computes what the host does. One function holds the expressions for both sides.
#include "check.h"
#include <cmath>
#include <cstring>
#include <cuda_fp16.h>

typedef unsigned long long u64;
const int SAMPLES = 512, EXACT = 32, CLOSE = 24;

struct Results {
  u64 exact[EXACT];
  double close[CLOSE];
};

__host__ __device__ void compute(u64 a, u64 b, Results *results) {
  const int i = (int)a, j = (int)b | 1;
  const unsigned u = (unsigned)(a >> 32), shift = b >> 59;
  const double x = i / 1e8, y = fabs(j / 1e7);
  const float f = (float)x, g = (float)y;
  *results = {{a * b + 7,
               a / (b >> 20 | 1),
               (u64)((long long)a % j),
               (u64)(i / 7),
               u % 10,
               (u64)((long long)i * j),
               (u64)((unsigned __int128)a * b >> 64),
               (u64)(((unsigned __int128)a << 64 | a) + ((unsigned __int128)b << 64 | b) >> 64),
               (u64)(i >> shift),
               u << shift | u >> (-shift & 31),
               (u >> 5) & 0x3ff,
               (u64)(signed char)u,
               (u64)(short)((short)i * (signed char)j),
               (u64)(i < j ? i : j),
               (u64)abs(i >> 1),
               (u64)(long long)(x * 1e9),
               (u64)(int)f,
               (u64)((float)a / 2),
               (u64)llrint(x),
               (u64)(int)roundf(f),
               (u64)(int)floor(x),
               (u64)(f < g) + 2 * (x >= y),
               __half_as_ushort(__float2half(f)),
               __half_as_ushort(__float2half_rz(f * 4000)),
               __half_as_ushort(__float2half_ru(f / 1e6f)),
               __half_as_ushort(__hmul(__float2half(f), __float2half(g)))},
              {sin(x),   cos(x * 1e9),  tan(x),      exp(x),          log(y),     pow(y, x),
               sqrt(y),  atan2(x, y),   erf(x),      cbrt(x),         fmod(x, y), lgamma(y),
               sinf(f),  expf(f),       logf(g),     powf(g, f / 8),  tanhf(f),   f / g,
               sqrtf(g), asinf(f / 22), fmaxf(f, g), copysignf(g, f), 1 / y,      hypotf(f, g)}};
}

__global__ void compute_all(const u64 *inputs, Results *results) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  compute(inputs[i], inputs[i + 1], results + i);
}

#define EXPECT(condition)                                                                                    \
  if (!(condition)) *failed_line = __LINE__

// The arguments keep the compiler from folding anything.
__global__ void intrinsics(int one, float third, float huge, int *failed_line) {
  const unsigned bits = 0x00f01234U * one;
  EXPECT(__popc(bits) == 9 && __clz(bits) == 8 && __clz(one - 1) == 32 && __ffs(bits) == 3);
  EXPECT(__brev(bits) == 0x2c480f00 && __byte_perm(bits, 0xaabbccdd, 0x7401) == 0xaadd3412);
  EXPECT(__funnelshift_l(0x80000000U * one, bits, 4 * one) == 0x0f012348);
  EXPECT(__mulhi(-one, 5) == -1 && __umulhi(~0U * one, 5) == 4 && __mul24(-one, 5 * one) == -5);
  EXPECT(__sad(-3 * one, 4, 10) == 17 && __dp4a(0x01ff0203 * one, 0x02020202, 1) == 11);
  EXPECT(__fdiv_ru(one, 3) == third && __fdiv_rd(one, 3) == nextafterf(third, 0));
  EXPECT(__dadd_ru(one, 1e-30) > 1 && __dadd_rz(one, 1e-30) == 1);
  EXPECT(__int2float_ru(0x1000001 * one) == 0x1000002 && __int2float_rz(0x1000003 * one) == 0x1000002);
  EXPECT(__float2int_rn(2.5f * one) == 2 && __float2int_ru(third) == 1 && __float2int_rd(-third) == -1);
  EXPECT(__float2int_rz(huge) == 0x7fffffff && __float2uint_rz(-huge) == 0 && __saturatef(huge) == 1);
  EXPECT(isinf(huge * huge) && isnan(sqrtf(-third)) && fminf(sqrtf(-third), third) == third);
  EXPECT(fabsf(__expf(one) - 2.7182818f) < 1e-5f && fabsf(rsqrtf(4.0f * one) - 0.5f) < 1e-6f);
  const half2 sum =
      __hfma2(__floats2half2_rn(one, 2), __floats2half2_rn(3, 4), __floats2half2_rn(0.5f, -one));
  EXPECT(__low2float(sum) == 3.5f && __high2float(sum) == 7 && __hgt(sum.y, sum.x));
}

int main() {
  std::vector<u64> inputs = {0x9e3779b97f4a7c15};
  while (inputs.size() <= SAMPLES)
    inputs.push_back((inputs.back() ^ inputs.back() >> 29) * 6364136223846793005 + 1);
  Results *results = device_zeros<Results>(SAMPLES);
  compute_all<<<SAMPLES / 128, 128>>>(device_copy(inputs), results);
  const std::vector<Results> seen = fetch(results, SAMPLES);
  for (int i = 0; i < SAMPLES; i++) {
    Results expected;
    compute(inputs[i], inputs[i + 1], &expected);
    for (int k = 0; k < EXACT; k++) CHECK(seen[i].exact[k] == expected.exact[k]);
    for (int k = 0; k < CLOSE; k++)
      CHECK(fabs(seen[i].close[k] - expected.close[k]) <=
            (k < 12 ? 1e-13 : 1e-5) * fabs(expected.close[k]) + 1e-14);
  }

  int *failed_line = device_zeros<int>(1);
  intrinsics<<<1, 1>>>(1, 1.0f / 3, 1e30f, failed_line);
  const int line = fetch(failed_line, 1)[0];
  if (line) printf("%s:%d: failed on the device\n", __FILE__, line);
  CHECK(line == 0);
  puts("ok");
}
