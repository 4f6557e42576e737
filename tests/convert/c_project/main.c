/* Pairs in a struct and in globals, in C, with the kernel in another file. */
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

#include "field.h"

int *h_steps, *d_steps;

static void open_field(struct field *field, int length) {
  field->length = length;
  const int has_failed = (field->host = malloc(length * sizeof(float))) == NULL;
  if (has_failed) exit(1);
  cudaMalloc((void **)&field->device, length * sizeof(float));
}

static void run(struct field *field) {
  const size_t bytes = field->length * sizeof(float);
  cudaMemcpy(field->device, field->host, bytes, cudaMemcpyHostToDevice);
  advance(field->device, d_steps, field->length);
  cudaMemcpy(field->host, field->device, bytes, cudaMemcpyDeviceToHost);
}

int main(void) {
  enum { LENGTH = 1024 };
  struct field field;
  open_field(&field, LENGTH);
  h_steps = calloc(LENGTH, sizeof(int));
  cudaMalloc((void **)&d_steps, LENGTH * sizeof(int));
  for (int i = 0; i < LENGTH; i++) field.host[i] = (float)(h_steps[i] = i);
  cudaMemcpy(d_steps, h_steps, LENGTH * sizeof(int), cudaMemcpyHostToDevice);
  run(&field);
  printf("%g\n", field.host[LENGTH - 1]);
  cudaFree(field.device);
  free(field.host);
  cudaFree(d_steps);
  free(h_steps);
  return 0;
}
