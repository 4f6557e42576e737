#ifndef FIELD_H
#define FIELD_H

struct field {
  float *host, *device;
  int length;
};

extern int *h_steps, *d_steps;

void advance(float *values, const int *steps, int length);

#endif
