// The shared objects that each generated program starts with, and the launches that it can call on.
// world.cu makes them afresh for each program, and folds all of them into its checksum at the end.
#ifndef WORLD_H
#define WORLD_H

#include <assert.h>
#include <stdint.h>
#include <stdio.h>

#include "platform.h"

// Unsigned, so that any arithmetic on it is defined.
typedef unsigned cell;

// In cells. BLOCK is the runtime's 64 KiB.
enum { WINDOW = 16, SMALL = 2 * WINDOW, BLOCK = 16384, LARGE = 3 * BLOCK + 4 * WINDOW };

typedef struct Pair {
  cell first, second;
} Pair;

typedef struct Node {
  cell value, cells[WINDOW];
  unsigned low : 5, high : 11;
  union {
    cell whole;
    unsigned char bytes[sizeof(cell)];
  } word;
  Pair pair;
  float real; // a whole number below 1024
  cell *data; // WINDOW shared cells
  struct Node *next;
} Node;

// The element of `row` that lies across a block boundary. Only it and its two neighbours are used.
enum { ROW_EDGE = BLOCK * sizeof(cell) / sizeof(Node) };

struct program {
  unsigned seed;
  void (*run)(void);
};

#ifdef __cplusplus
extern "C" {
#endif

// Generated. The last has no function.
extern const struct program programs[];

extern cell *large_a, *large_b, *small_a, *small_b;
extern Node *nodes[3], *row;
extern char *small_text, *split_text;
extern cell own[WINDOW]; // private
extern cell sum, *tally; // of what the host has seen, and of what kernels have
extern uint64_t notes;

// Each of these launches and waits. To stir is to read and change every object above.
void stir(void);
void stir_through_pointers(void); // the kernel is open, so all other objects go stale as well
void inspect(void);               // only reads
void bump(cell *window);
cell stirred(cell value);

// Reads every block on the host, so that the next store meets a clean one.
void fetch_all(void);

cell *new_cells(void);
// Shared memory that lasts to the program's end, from an object that goes stale at each stir.
void *pool_take(size_t size);

#ifdef __cplusplus
}
#endif

static inline void see(cell value) { sum = sum * 31 + value; }

static inline int opaque(int value) {
  volatile int hidden = value;
  return hidden;
}

// A condition keeps one bit of a value, so this keeps the rest. The order of the calls does not matter.
static inline cell noted(cell value) {
  notes += value;
  return value;
}

static inline BOTH cell digest_cells(const cell *cells, size_t count) {
  cell digest = 0;
  for (size_t i = 0; i < count; i++) digest = digest * 33 + cells[i];
  return digest;
}

// Addresses differ from run to run, so the pointers are left out.
static inline BOTH cell digest_node(const Node *node) {
  const cell fields[] = {node->value,      node->low,         node->high,      node->word.whole,
                         node->pair.first, node->pair.second, (cell)node->real};
  return digest_cells(fields, 7) ^ digest_cells(node->cells, WINDOW);
}

static inline BOTH cell digest_text(const char *text) {
  cell digest = 0;
  while (*text) digest = digest * 33 + (cell)*text++;
  return digest;
}

static inline int compare_cells(const void *a, const void *b) {
  return (*(const cell *)a > *(const cell *)b) - (*(const cell *)a < *(const cell *)b);
}

#endif
