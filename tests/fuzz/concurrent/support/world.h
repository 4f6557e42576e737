// What the concurrent programs are made of. Under ORACLE there is one memory and one thread, and a kernel is
// a function whose loop that thread runs from end to end.
#ifndef WORLD_H
#define WORLD_H

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef unsigned char byte;
enum { OBJECTS = 5, SHARED_OBJECTS = 4, NUMBERS = 2048, SOME = 2000 };

struct Program {
  unsigned seed;
  void (*run)();
  bool may_map;
};
extern const Program programs[];

// Open kernels find the objects through `table`, which is shared too.
extern byte *a, *b, *c, *d, *e, **table;
extern byte pattern[SOME + 256];

[[noreturn]] void fail(const char *file, int line, int code);
#define MUST(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, -1))
#define OK(call)                                                                                             \
  do {                                                                                                       \
    if (const int code = (call)) fail(__FILE__, __LINE__, code);                                             \
  } while (0)

#ifdef ORACLE
#include "serial.h"
#else
#include "parallel.h"
#endif

void make_objects(int a_size, int b_size, int c_size, int d_size, int e_size);
void renew_object(int object, int number);
void make_pipe(int number);
int pipe_end(int number, int end);

// What a step has read goes into the checksum, under the step's number.
void note(int number, unsigned value);

static inline unsigned digest(const byte *q, int m) {
  unsigned sum = 0;
  for (int i = 0; i < m; i++) sum = sum * 31 + q[i];
  return sum;
}

static inline void stir_on_host(byte *p, int n, int salt) {
  for (int i = 0; i < n; i++) p[i] = p[i] * 13 + salt;
}

static inline int compare_slowly(const void *left, const void *right) {
  dawdle();
  return *(const byte *)left - *(const byte *)right;
}

// Each factor is odd, so a wrong byte stays wrong.
static __device__ void stir_bytes(byte *p, int n, int salt) {
  for (int i = THREAD; i < n; i += THREADS) p[i] = p[i] * 7 + salt + i;
}

// The source counts from its end too, since the ends of a slice are where bytes go astray.
static __device__ void blend_bytes(byte *p, int n, const byte *q, int m) {
  const int k = n < m ? n : m;
  for (int i = THREAD; i < k; i += THREADS) p[i] = p[i] * 3 + q[i] + 2 * q[m - 1 - i];
}

struct Parts {
  byte *p;
  const byte *q;
  int n, m;
};

static __global__ void idle() {}
static __global__ void stir(byte *p, int n, int salt) { stir_bytes(p, n, salt); }
static __global__ void blend(byte *p, int n, const byte *q, int m) { blend_bytes(p, n, q, m); }
static __global__ void blend_parts(Parts parts) { blend_bytes(parts.p, parts.n, parts.q, parts.m); }

static __global__ void add(byte *p, int n, int amount) {
  for (int i = THREAD; i < n; i += THREADS) p[i] += amount;
}

static __global__ void stir_open(byte **objects, int object, int offset, int n, int salt) {
  stir_bytes(objects[object] + offset, n, salt);
}

static __global__ void blend_from_any(byte *p, int n, byte **objects, int object, int offset, int m) {
  blend_bytes(p, n, objects[object] + offset, m);
}

#endif
