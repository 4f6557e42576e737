// The stand-in for cutil_math.h.
#include <assert.h>
#include <cutil_math.h>

static bool is(float3 a, float x, float y, float z) { return a.x == x && a.y == y && a.z == z; }

int main() {
  float3 a = make_float3(make_int3(make_int2(1, 2), 3));
  assert(is(a + 1, 2, 3, 4) && is(6 / a, 6, 3, 2) && is(-a * a, -1, -4, -9) && dot(a, a) == 14);
  assert(is(cross(a, make_float3(4, 5, 6)), -3, 6, -3) && is(reflect(a, make_float3(0, 1, 0)), 1, -2, 3));
  assert(is(clamp(a, 1.5f, 2.5f), 1.5f, 2, 2.5f) && is(lerp(a, 3 * a, 0.5f), 2, 4, 6));
  assert(length(make_float2(3, 4)) == 5 && make_float4(a).w == 0 &&
         max(make_uint2(1u), make_uint2(0, 7)).y == 7);
  a -= make_float3(0.25f);
  assert(is(fracf(a), 0.75f, 0.75f, 0.75f) && is(floorf(a), 0, 1, 2));
}
