// Heat spreads over a plate that is cut into strips, one for each MPI rank. The grids go to MPI as they are,
// and stay on the GPU: only the two edge columns of a strip cross the bus.
//
//   adsmcc -ccbin mpicxx main.cu -o halo_exchange && mpirun -n 2 ./halo_exchange
#include <adsm.h>
#include <mpi.h>
#include <stdio.h>
#include <utility>

// A strip has a halo column on each side. The plate is a torus.
enum { ROWS = 256, COLUMNS = 254, PITCH = COLUMNS + 2, STEPS = 10, HEAT = 1 << (2 * STEPS) };

__global__ void spread(int *next, const int *now) {
  const int row = blockIdx.x, column = threadIdx.x + 1, at = row * PITCH + column;
  const int above = (row + ROWS - 1) % ROWS * PITCH + column, below = (row + 1) % ROWS * PITCH + column;
  next[at] = (now[above] + now[at - 1] + now[at + 1] + now[below]) / 4;
}

__global__ void light(int *grid) { grid[1] = HEAT; }

// The heat, and the sum of its squared distances from the source, which is in the first cell of rank 0.
__global__ void measure(int *sums, const int *grid, int rank, int ranks) {
  const int row = blockIdx.x, column = rank * COLUMNS + threadIdx.x,
            heat = grid[row * PITCH + threadIdx.x + 1];
  const int down = min(row, ROWS - row), across = min(column, ranks * COLUMNS - column);
  if (!heat) return;
  atomicAdd(&sums[0], heat);
  atomicAdd(&sums[1], heat * (down * down + across * across));
}

static void exchange_halos(int *grid, MPI_Datatype column, int left, int right) {
  MPI_Request requests[4];
  MPI_Irecv(&grid[0], 1, column, left, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Irecv(&grid[COLUMNS + 1], 1, column, right, 1, MPI_COMM_WORLD, &requests[1]);
  MPI_Isend(&grid[COLUMNS], 1, column, right, 0, MPI_COMM_WORLD, &requests[2]);
  MPI_Isend(&grid[1], 1, column, left, 1, MPI_COMM_WORLD, &requests[3]);
  MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
}

int main(int argc, char **argv) {
  int rank, ranks, *now, *next, *sums;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const size_t size = ROWS * PITCH * sizeof(int);
  if (adsmMalloc(&now, size) || adsmMalloc(&next, size) || adsmMalloc(&sums, 2 * sizeof *sums)) {
    fprintf(stderr, "cannot allocate: %s\n", cudaGetErrorString(cudaGetLastError()));
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Datatype column;
  MPI_Type_vector(ROWS, 1, PITCH, MPI_INT, &column);
  MPI_Type_commit(&column);

  cudaMemset(now, 0, size);
  cudaMemset(sums, 0, 2 * sizeof *sums);
  if (rank == 0) light<<<1, 1>>>(now);
  for (int step = 0; step < STEPS; step++) {
    adsmSync();
    exchange_halos(now, column, (rank + ranks - 1) % ranks, (rank + 1) % ranks);
    spread<<<ROWS, COLUMNS>>>(next, now);
    std::swap(now, next);
  }
  measure<<<ROWS, COLUMNS>>>(sums, now, rank, ranks);
  adsmSync();
  MPI_Allreduce(MPI_IN_PLACE, sums, 2, MPI_INT, MPI_SUM, MPI_COMM_WORLD);

  // Heat is conserved, and as in any random walk the mean squared distance is the number of steps.
  const bool is_right = sums[0] == HEAT && sums[1] == STEPS * HEAT;
  if (rank == 0) puts(is_right ? "ok" : "wrong");

  MPI_Type_free(&column);
  adsmFree(now);
  adsmFree(next);
  adsmFree(sums);
  MPI_Finalize();
  return !is_right;
}
