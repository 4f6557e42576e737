// What differs between the forms of a program. Kernels and host loops are written once, over these calls.
//
//   -DONE_POINTER   adsmMalloc, built by adsmcc; nothing is copied
//   -DORDINARY      malloc and cudaMemcpy, built by nvcc
//   -DTUNED         pinned huge pages, and copies that overlap the host's loops strip by strip
//   -DMANAGED       cudaMallocManaged, built by nvcc
#ifndef FORMS_H
#define FORMS_H

#include <stdio.h>
#include <stdlib.h>

#include <algorithm>
#include <vector>

enum { THREADS = 256 };

// Elements from `first` up to, and not including, `end`.
struct Range {
  size_t first, end;
  size_t size() const { return end - first; }
  unsigned blocks() const { return (size() + THREADS - 1) / THREADS; }
};

template <class T> struct Array {
  T *host, *device;
  Range all;
};

static __device__ size_t own_index(Range range) {
  return range.first + (size_t)blockIdx.x * THREADS + threadIdx.x;
}

static void must(cudaError_t error) {
  if (!error) return;
  fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(error));
  exit(1);
}

// The hand-written forms copy only what is needed, so what they count is the least possible.
static size_t bytes_copied;

// Each form defines these:
//   is_tuned
//   allocate_bytes
//   upload           gives kernels that are launched later what the host wrote
//   download         asks for what the kernels launched so far write
//   await            returns once the host may read the oldest download not yet awaited
enum Users { BOTH_SIDES, BOTH_AT_EVERY_LAUNCH, KERNELS_ONLY };
#if defined(TUNED)
#include "form_tuned.h"
#elif defined(ORDINARY)
#include "form_ordinary.h"
#else
#include "form_one_pointer.h"
#endif

template <class T> static Array<T> allocate(size_t count, Users users = BOTH_SIDES) {
  const Array<char> bytes = allocate_bytes(count * sizeof(T), users);
  return {(T *)bytes.host, (T *)bytes.device, {0, count}};
}

template <class T> static void send(const Array<T> &array, Range range) {
  bytes_copied += range.size() * sizeof(T);
  upload(array.device + range.first, array.host + range.first, range.size() * sizeof(T));
}

template <class T> static void request(const Array<T> &array, Range range) {
  bytes_copied += range.size() * sizeof(T);
  download(array.host + range.first, array.device + range.first, range.size() * sizeof(T));
}

template <class T> static void receive(const Array<T> &array, Range range) {
  request(array, range);
  await();
}

// The pieces in which to go through an array: whole multiples of `unit` if tuned, and otherwise just one.
template <class T> static std::vector<Range> strips(const Array<T> &array, size_t unit = THREADS) {
  const size_t least = (256 << 10) / sizeof(T), most = (4 << 20) / sizeof(T), count = array.all.end;
  const size_t wanted = is_tuned ? std::min(std::max(count / 8, least), most) : count;
  const size_t step = (wanted + unit - 1) / unit * unit;
  std::vector<Range> all;
  for (size_t first = 0; first < count; first += step) all.push_back({first, std::min(first + step, count)});
  return all;
}

#endif
