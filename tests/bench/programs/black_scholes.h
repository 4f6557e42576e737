// Prices European options: three arrays go up, and two come down.
#include "common.h"

static __device__ float normal_below(float x) { return 0.5F * erfcf(-x * 0.70710678F); }

static __global__ void price(float *call, float *put, const float *spot, const float *strike,
                             const float *years, Range range) {
  const float rate = 0.02F, volatility = 0.3F;
  const size_t i = own_index(range);
  if (i >= range.end) return;
  const float spread = volatility * sqrtf(years[i]), discounted = strike[i] * expf(-rate * years[i]);
  const float upper = logf(spot[i] / discounted) / spread + spread / 2;
  call[i] = spot[i] * normal_below(upper) - discounted * normal_below(upper - spread);
  put[i] = call[i] - spot[i] + discounted;
}

static void make_options(float *spot, float *strike, float *years, Range range) {
  for (size_t i = range.first; i < range.end; i++) {
    const int bits = (int)(scatter(i) >> 1);
    spot[i] = 5 + (bits & 31);
    strike[i] = 1 + (bits >> 5 & 63);
    years[i] = 0.25F * (1 + (bits >> 11 & 31));
  }
}

struct BlackScholes {
  const size_t count;
  const Array<float> spot = allocate<float>(count), strike = allocate<float>(count),
                     years = allocate<float>(count), call = allocate<float>(count),
                     put = allocate<float>(count);

  explicit BlackScholes(size_t size) : count(size / 16) {}

  Result run() const {
    for (const Range strip : strips(spot)) {
      make_options(spot.host, strike.host, years.host, strip);
      for (const Array<float> &input : {spot, strike, years}) send(input, strip);
      price<<<strip.blocks(), THREADS>>>(call.device, put.device, spot.device, strike.device, years.device,
                                         strip);
    }
    const Result calls = receive_and_sum(call);
    return 3 * calls + receive_and_sum(put);
  }
};
