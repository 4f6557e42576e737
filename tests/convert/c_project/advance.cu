extern "C" {
#include "field.h"
}

__global__ void add(float *values, const int *steps) { values[threadIdx.x] += steps[threadIdx.x]; }

void advance(float *values, const int *steps, int length) { add<<<1, length>>>(values, steps); }
