// Plain C fills two matrices and checks their product, which a kernel in another file computes.
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

#include "multiply.h"

enum { SIDE = 16 * TILE };

static float *new_matrix(void) {
  void *matrix = NULL;
  const cudaError_t error = cudaMallocManaged(&matrix, sizeof(float) * SIDE * SIDE, cudaMemAttachGlobal);
  if (!error) return matrix;
  fprintf(stderr, "cannot allocate: %s\n", cudaGetErrorString(error));
  exit(1);
}

// Small whole numbers, so that the product is exact in any order of summation.
static void fill(float *matrix, int period) {
  for (int i = 0; i < SIDE * SIDE; i++) matrix[i] = (float)(i % period - 2);
}

static int count_wrong(const float *c, const float *a, const float *b) {
  int wrong = 0;
  for (int row = 0; row < SIDE; row++)
    for (int column = 0; column < SIDE; column++) {
      float sum = 0;
      for (int k = 0; k < SIDE; k++) sum += a[row * SIDE + k] * b[k * SIDE + column];
      wrong += c[row * SIDE + column] != sum;
    }
  return wrong;
}

int main(void) {
  float *a = new_matrix(), *b = new_matrix(), *c = new_matrix();
  fill(a, 7);
  fill(b, 11);
  multiply(c, a, b, SIDE);
  const int wrong = count_wrong(c, a, b);
  printf("c[0] = %g\n", c[0]);
  puts(wrong ? "wrong" : "ok");

  cudaFree(a);
  cudaFree(b);
  cudaFree(c);
  return wrong != 0;
}
