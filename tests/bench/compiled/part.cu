#include "field.h"

static __global__ void smooth(float *out, const float *in, int size) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > 0 && i + 1 < size) out[i] = (in[i - 1] + in[i] + in[i + 1]) / 3;
}

float relax_PART(Field &field, int steps) {
  float *other = nullptr, change = 0;
  if (cudaMallocManaged(&other, field.size * sizeof *other))
    std::printf("no room for %s\n", field.name.c_str());
  for (int step = 0; step < steps; step++) {
    smooth<<<(field.size + 255) / 256, 256>>>(other, field.values, field.size);
    smooth<<<(field.size + 255) / 256, 256>>>(field.values, other, field.size);
  }
  cudaDeviceSynchronize();
  for (int i = 0; i < field.size; i++) change += fabsf(field.at(i) - other[i]);
  cudaFree(other);
  return change;
}
