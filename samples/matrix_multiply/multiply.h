#ifndef MULTIPLY_H
#define MULTIPLY_H

enum { TILE = 16 };

#ifdef __cplusplus
extern "C" {
#endif

// c = a * b, for square matrices in shared memory whose side is a multiple of TILE.
void multiply(float *c, const float *a, const float *b, int side);

#ifdef __cplusplus
}
#endif

#endif
