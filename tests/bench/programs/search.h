// Breadth-first search, a kernel for each level, until one leaves the host's flag alone.
#include "common.h"

enum { DEGREE = 8, UNREACHED = 0 };

static __global__ void expand(unsigned *levels, int *is_done, const unsigned *edges, unsigned level,
                              Range vertices) {
  const size_t from = own_index(vertices);
  if (from >= vertices.end || levels[from] != level) return;
  for (size_t edge = from * DEGREE; edge < (from + 1) * DEGREE; edge++) {
    if (levels[edges[edge]] != UNREACHED) continue;
    levels[edges[edge]] = level + 1;
    *is_done = 0;
  }
}

static __global__ void start_search(unsigned *levels, Range vertices) {
  const size_t i = own_index(vertices);
  if (i < vertices.end) levels[i] = i == 0 ? 1 : UNREACHED;
}

// An edge leads a short way forwards, which makes some 250 levels. `reach` is a power of two.
static void make_edges(unsigned *edges, Range range, unsigned reach, unsigned last) {
  for (size_t i = range.first; i < range.end; i++) {
    const unsigned to = (unsigned)(i / DEGREE) + (scatter(i) & (reach - 1));
    edges[i] = to < last ? to : last;
  }
}

struct Search {
  const Array<unsigned> edges, levels = allocate<unsigned>(edges.all.end / DEGREE);
  const Array<int> is_done = allocate<int>(1, BOTH_AT_EVERY_LAUNCH);

  explicit Search(size_t size) : edges(allocate<unsigned>(size / sizeof(unsigned))) {}

  Result run() const {
    const Range vertices = levels.all;
    start_search<<<vertices.blocks(), THREADS>>>(levels.device, vertices);
    for (const Range strip : strips(edges)) {
      make_edges(edges.host, strip, 1U << std::max(ilogb(vertices.end / 256.0), 6), vertices.end - 1);
      send(edges, strip);
    }
    unsigned level = 1;
    do {
      *is_done.host = 1;
      send(is_done, is_done.all);
      expand<<<vertices.blocks(), THREADS>>>(levels.device, is_done.device, edges.device, level++, vertices);
      receive(is_done, is_done.all);
    } while (!*is_done.host);
    return receive_and_sum(levels);
  }
};
