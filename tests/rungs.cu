// The examples of docs/translation.md, which a test holds against what adsmcc makes of this file.
#include <stdio.h>
#include <string.h>

#define SWAP(x, y) (kept = (x), (x) = (y), (y) = kept)

struct node {
  float value;
  node *next;
};

void elsewhere(float *array);

__global__ void scale(float *out, float *in) { out[threadIdx.x] = 2 * in[threadIdx.x]; }

__global__ void walk(node *at) {
  for (; at; at = at->next) at->value = 0;
}

void rungs(float *a, float *b, int *bins, node *list, int n, int w, FILE *file) {
  float kept;
  for (int i = 0; i < 100; i++) a[i] = b[i];
  for (int r = 0; r < 100; r++) kept = a[r * w + 1];
  for (int i = 0; i < n; i++) a[i] += 1;
  bins[(int)*a]++;
  while (w--) *b++ = 0;
  kept = list->next ? list->value : 0;
  list->value = list->next->value;
  SWAP(a[0], a[1]);
  fwrite(a, sizeof *a, n, file);
  memcpy(a, b, n);
  elsewhere(a);
  scale<<<1, n>>>(a, b);
  walk<<<1, 1>>>(list);
}
