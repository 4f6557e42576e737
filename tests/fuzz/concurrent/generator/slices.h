// The objects of a program, cut into slices that change hands one by one. Most slices are a few bytes at no
// alignment, and lie beside a block's boundary, so that one block has many owners at once.
#ifndef SLICES_H
#define SLICES_H

#include "order.h"

// Objects are named by letter, from 'a'. The last is pinned memory, and the others are shared.
enum { OBJECTS = 5, SHARED_OBJECTS = 4 };

// Accesses conflict unless both read, or both add under the slice's mutex.
enum access { NONE, READS, WRITES, ADDS };

// Some bytes of one slice.
struct span {
  int slice, object, offset, size;
};

void slices_begin(void);

// Leans to a slice that needs no handover, since each handover takes away concurrency.
struct span slices_choose(struct place place, enum access access, int most_bytes, int other_than_slice);
// The slice next to the span's, in the same object.
struct span slices_neighbour(struct span span, int most_bytes);

// Hands the slice over to the place; and notes the step that then uses it.
void slices_obtain(int slice, enum access access, struct place place);
void slices_note(int slice, enum access access, int step);

// Frees an object and allocates it again, on that thread.
void slices_renew_object(int object, int thread);
void slices_await_renewals(int thread);

#endif
