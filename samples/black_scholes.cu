// Prices European options. The program is written for cudaMallocManaged, and needs no edit for adsmcc.
// One function serves both sides, so the host can check the GPU's prices.
#include <math.h>
#include <stdio.h>

enum { OPTIONS = 1 << 18, THREADS = 128 };

struct option {
  float spot, strike, years;
};

struct price {
  float call, put;
};

__host__ __device__ static float normal_cdf(float x) { return 0.5f * erfcf(-x / sqrtf(2.0f)); }

__host__ __device__ static struct price price_of(struct option option) {
  const float rate = 0.03f, volatility = 0.25f;
  const float spread = volatility * sqrtf(option.years);
  const float discounted = option.strike * expf(-rate * option.years);
  const float d = logf(option.spot / discounted) / spread + spread / 2;
  struct price price;
  price.call = option.spot * normal_cdf(d) - discounted * normal_cdf(d - spread);
  price.put = price.call - option.spot + discounted;
  return price;
}

__global__ void price_all(struct price *prices, const struct option *options) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  prices[i] = price_of(options[i]);
}

int main(void) {
  struct option *options;
  struct price *prices;
  if (cudaMallocManaged(&options, OPTIONS * sizeof *options) ||
      cudaMallocManaged(&prices, OPTIONS * sizeof *prices)) {
    fprintf(stderr, "cannot allocate: %s\n", cudaGetErrorString(cudaGetLastError()));
    return 1;
  }

  for (int i = 0; i < OPTIONS; i++) {
    options[i].spot = 20.0f + i % 61;
    options[i].strike = 30.0f + i % 43;
    options[i].years = 0.25f * (1 + i % 19);
  }
  price_all<<<OPTIONS / THREADS, THREADS>>>(prices, options);
  cudaDeviceSynchronize();

  int wrong = 0;
  for (int i = 0; i < OPTIONS; i++) {
    const struct price expected = price_of(options[i]);
    wrong += !(fabsf(prices[i].call - expected.call) < 1e-3f && fabsf(prices[i].put - expected.put) < 1e-3f);
  }
  printf("option 1000: call %.3f, put %.3f\n", prices[1000].call, prices[1000].put);
  puts(wrong ? "wrong" : "ok");

  cudaFree(options);
  cudaFree(prices);
  return wrong != 0;
}
