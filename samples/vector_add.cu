// The smallest program with one pointer: no device copy of anything, and no cudaMemcpy.
#include <adsm.h>
#include <stdio.h>

__global__ void add(float *c, const float *a, const float *b, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

int main(void) {
  const int n = 1 << 20;
  float *a, *b, *c;
  if (adsmMalloc(&a, n * sizeof *a) || adsmMalloc(&b, n * sizeof *b) || adsmMalloc(&c, n * sizeof *c)) {
    fprintf(stderr, "cannot allocate: %s\n", cudaGetErrorString(cudaGetLastError()));
    return 1;
  }

  for (int i = 0; i < n; i++) a[i] = i;
  for (int i = 0; i < n; i++) b[i] = 2 * i;
  add<<<n / 256, 256>>>(c, a, b, n);
  adsmSync();
  printf("c[7] = %g\n", c[7]);

  int wrong = 0;
  for (int i = 0; i < n; i++) wrong += c[i] != 3 * i;
  puts(wrong ? "wrong" : "ok");

  adsmFree(a);
  adsmFree(b);
  adsmFree(c);
  return wrong != 0;
}
