// A small result that is read after every kernel comes back behind it. Whatever else changes it meanwhile
// wins. stats: mapped_objects=0 bytes_to_host>=76K bytes_to_host<=96K
#include "device.h"

enum { COUNT = 256, ROUNDS = 10 };

static __global__ void step(int *cells) { cells[threadIdx.x]++; }
static __global__ void step_half(int *cells, int first) { cells[first + threadIdx.x] += 100; }

static int *with_habit() {
  int *cells = counted(COUNT, 0);
  for (int round = 1; round <= ROUNDS; round++) {
    step<<<1, COUNT>>>(cells);
    EXPECT(adsmSync(), cudaSuccess);
    EXPECT(cells[1], 1 + round);
    cells[0] = round;
  }
  return cells;
}

static void expect_after_sync(const int *cell, int wanted) {
  EXPECT(adsmSync(), cudaSuccess);
  EXPECT(*cell, wanted);
}

int main() {
  int *cells = with_habit();
  step<<<1, COUNT>>>(cells);
  expect_after_sync(cells, ROUNDS + 1);

  // The habit ends, and one echo at most is wasted.
  for (int round = 0; round < 100; round++) {
    step<<<1, COUNT>>>(cells);
    EXPECT(adsmSync(), cudaSuccess);
  }
  expect_after_sync(cells, ROUNDS + 101);

  cells = with_habit();
  step<<<1, COUNT>>>(cells);
  EXPECT(cudaMemsetAsync(cells, 0, sizeof *cells), cudaSuccess);
  expect_after_sync(cells, 0);

  cells = with_habit();
  step<<<1, COUNT>>>(cells);
  step<<<1, COUNT>>>(cells);
  expect_after_sync(cells, ROUNDS + 2);

  // The next kernel's echo, of another object, takes the same buffer.
  int *other = with_habit();
  cells = with_habit();
  other[0] = 500;
  step<<<1, COUNT>>>(cells);
  EXPECT(adsmSync(), cudaSuccess);
  step<<<1, COUNT>>>(other);
  expect_after_sync(cells, ROUNDS + 1);
  expect_after_sync(other, 501);

  // Two streams write a half each, in either order.
  cudaStream_t streams[2];
  for (cudaStream_t &stream : streams)
    EXPECT(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
  cells = with_habit();
  for (int half = 0; half < 2; half++) step_half<<<1, COUNT / 2, 0, streams[half]>>>(cells, half * COUNT / 2);
  EXPECT(cudaStreamSynchronize(streams[1]), cudaSuccess);
  expect_after_sync(cells, ROUNDS + 100);
  EXPECT(cells[COUNT - 1], COUNT - 1 + ROUNDS + 100);

  cells = with_habit();
  EXPECT(cudaMemsetAsync(cells + 1, 0, sizeof *cells, streams[0]), cudaSuccess);
  step_half<<<1, COUNT / 2, 0, streams[1]>>>(cells, COUNT / 2);
  EXPECT(cudaStreamSynchronize(streams[1]), cudaSuccess);
  expect_after_sync(cells + 1, 0);
  puts("ok");
}
