// Runs one program twice, in the form that this was built in; see forms.h. It prints the milliseconds from
// the first allocation to the first result, those of the second run alone, the bytes that had to cross in
// both runs, and the result.
#include <string.h>

#include "arrays.h"
#include "black_scholes.h"
#include "jacobi.h"
#include "k_means.h"
#include "matrix_multiply.h"
#include "n_body.h"
#include "pipeline.h"
#include "search.h"
#include "tiny_launches.h"
#include "tree.h"

template <class Program> static int measure(size_t size) {
  must(cudaFree(nullptr)); // making CUDA's context is no part of any form's time
  const double start = now_ms();
  const Program program(size);
  const Result first = program.run();
  const double warm = now_ms();
  const Result second = program.run();
  const double end = now_ms();
  must(cudaGetLastError());
  printf("%.3f %.3f %zu %llu\n", warm - start, end - warm, bytes_copied, first);
  if (first != second) fprintf(stderr, "the second run gives %llu\n", second);
  return first != second;
}

static const struct {
  const char *name;
  int (*measure)(size_t size);
} programs[] = {
    {"fill-add-sum", measure<FillAddSum>},
    {"round-trips", measure<RoundTrips>},
    {"peeks", measure<Peeks>},
    {"matrix-multiply", measure<MatrixMultiply>},
    {"black-scholes", measure<BlackScholes>},
    {"jacobi", measure<Jacobi>},
    {"k-means", measure<KMeans>},
    {"search", measure<Search>},
    {"n-body", measure<NBody>},
    {"pipeline", measure<Pipeline>},
    {"tree", measure<Tree>},
    {"tiny-launches", measure<TinyLaunches>},
};

int main(int argc, char **argv) {
  const size_t size = argc == 3 ? atof(argv[2]) * (1 << 20) : 0;
  for (const auto &program : programs) {
    if (argc == 1) puts(program.name);
    if (size >= 1 << 14 && strcmp(argv[1], program.name) == 0) return program.measure(size);
  }
  if (argc > 1) fprintf(stderr, "usage: %s [PROGRAM MEBIBYTES]; alone, it lists the programs\n", argv[0]);
  return argc > 1 ? 2 : 0;
}
