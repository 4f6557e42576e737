// Three programs that do little but move arrays.
#include "common.h"

static __global__ void add(unsigned *c, const unsigned *a, const unsigned *b, Range range) {
  const size_t i = own_index(range);
  if (i < range.end) c[i] = a[i] + b[i];
}

// The host fills two arrays, a kernel adds them, and the host sums the result.
struct FillAddSum {
  const Array<unsigned> a, b, c;

  explicit FillAddSum(size_t size)
      : a(allocate<unsigned>(size / sizeof(unsigned))), b(allocate<unsigned>(a.all.end)),
        c(allocate<unsigned>(a.all.end)) {}

  Result run() const {
    for (const Range strip : strips(a)) {
      fill(a.host, strip, 1);
      send(a, strip);
      fill(b.host, strip, 0x55);
      send(b, strip);
      add<<<strip.blocks(), THREADS>>>(c.device, a.device, b.device, strip);
    }
    return receive_and_sum(c);
  }
};

static void update(unsigned *a, Range range) {
  for (size_t i = range.first; i < range.end; i++) a[i] += 7;
}

// A kernel and then the host update every element, again and again.
struct RoundTrips {
  enum { ROUNDS = 20 };
  const Array<unsigned> a;

  explicit RoundTrips(size_t size) : a(allocate<unsigned>(size / sizeof(unsigned))) {}

  void go_round(Range strip) const {
    send(a, strip);
    scramble<<<strip.blocks(), THREADS>>>(a.device, strip);
    request(a, strip);
  }

  Result run() const {
    for (const Range strip : strips(a)) {
      fill(a.host, strip, 2);
      go_round(strip);
    }
    Result total = 0;
    for (int round = 1; round <= ROUNDS; round++)
      for (const Range strip : strips(a)) {
        await();
        update(a.host, strip);
        if (round < ROUNDS) go_round(strip);
        if (round == ROUNDS) total += sum(a.host, strip);
      }
    return total;
  }
};

// The host reads one element after each kernel.
struct Peeks {
  enum { ROUNDS = 500 };
  const Array<unsigned> a;

  explicit Peeks(size_t size) : a(allocate<unsigned>(size / sizeof(unsigned))) {}

  Result run() const {
    Result total = 0;
    for (const Range strip : strips(a)) {
      fill(a.host, strip, 3);
      send(a, strip);
    }
    for (size_t round = 0; round < ROUNDS; round++) {
      const size_t at = round * 1000003 % a.all.end;
      scramble<<<a.all.blocks(), THREADS>>>(a.device, a.all);
      receive(a, {at, at + 1});
      total += a.host[at];
    }
    return total;
  }
};
