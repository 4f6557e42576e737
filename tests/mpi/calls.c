// Runs each step twice, on private arrays and on shared ones, and compares every element. A step returns how
// many elements it sends. With `stale` arrays, exactly those and the ones that change must cross the bus, and
// the program writes the two sums to wanted-RANK.
// Usage: mpirun -n 3 calls stale|clean|dirty|mixed
#include <mpi.h>
#include <string.h>

#include "../programs/device.h"

enum { RANKS = 3, ROWS = 96, COLUMNS = 1024, COUNT = ROWS * COLUMNS, SMALL = 10, FAR = 20000 };
#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE

static int rank, next, previous;
static const int counts[RANKS] = {3, 5, 7}, places[RANKS] = {2 * FAR, 5, FAR}, all_counts = 15;

static int blocking(int *from, int *to) {
  if (rank == 0) MPI_Ssend(from + 7, SMALL, MPI_INT, 1, 0, WORLD);
  if (rank == 1) MPI_Recv(to + BLOCK_INTS - 4, SMALL, MPI_INT, 0, 0, WORLD, IGNORE);
  return rank == 0 ? SMALL : 0;
}

static int several_blocks(int *from, int *to) {
  MPI_Sendrecv(from + 3, 3 * FAR, MPI_INT, next, 0, to + 9, 3 * FAR, MPI_INT, previous, 0, WORLD, IGNORE);
  return 3 * FAR;
}

static int short_message(int *from, int *to) {
  MPI_Status status;
  int count = 0;
  MPI_Sendrecv(from, SMALL, MPI_INT, next, 4, to, COUNT, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD,
               &status);
  MPI_Get_count(&status, MPI_INT, &count);
  EXPECT(count + status.MPI_TAG, SMALL + 4);
  return SMALL;
}

static int nobody(int *from, int *to) {
  MPI_Sendrecv(from, FAR, MPI_INT, MPI_PROC_NULL, 0, to, FAR, MPI_INT, MPI_PROC_NULL, 0, WORLD, IGNORE);
  return 0;
}

static int replaced(int *from, int *to) {
  MPI_Sendrecv_replace(to + 1, SMALL, MPI_INT, next, 0, previous, 0, WORLD, IGNORE);
  return SMALL;
}

// What such a receive stores is up to the library. Open MPI stores what fits.
static int truncated(int *from, int *to) {
#ifndef OPEN_MPI
  return 0;
#endif
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
  if (rank == 0) MPI_Send(from, SMALL, MPI_INT, 1, 0, WORLD);
  if (rank == 1) EXPECT(MPI_Recv(to, SMALL / 2, MPI_INT, 0, 0, WORLD, IGNORE) != MPI_SUCCESS, 1);
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_ARE_FATAL);
  return rank == 0 ? SMALL : 0;
}

static int matched(int *from, int *to) {
  MPI_Message message;
  MPI_Request request;
  MPI_Isend(from, SMALL, MPI_INT, next, 0, WORLD, &request);
  MPI_Mprobe(previous, 0, WORLD, &message, IGNORE);
  MPI_Mrecv(to, FAR, MPI_INT, &message, IGNORE);
  MPI_Wait(&request, IGNORE);
  return SMALL;
}

enum { WAY_COUNT = 8 };

static void finish(int way, MPI_Request *requests) {
  int done = 0, index = 0, indices[2];
  while (way == 0 && !done) MPI_Testall(2, requests, &done, MPI_STATUSES_IGNORE);
  while (way == 1 && index != MPI_UNDEFINED) MPI_Waitany(2, requests, &index, IGNORE);
  while (way == 2 && !(done && index == MPI_UNDEFINED)) MPI_Testany(2, requests, &index, &done, IGNORE);
  while (way == 3 && done != MPI_UNDEFINED) MPI_Waitsome(2, requests, &done, indices, MPI_STATUSES_IGNORE);
  while (way == 4 && done != MPI_UNDEFINED) MPI_Testsome(2, requests, &done, indices, MPI_STATUSES_IGNORE);
  while (way == 5 && index < 2) index += !MPI_Test(&requests[index], &done, IGNORE) && done;
  while (way == 6 && !done) MPI_Request_get_status(requests[1], &done, IGNORE);
  if (way >= 6) MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

static int every_way_to_wait(int *from, int *to) {
  for (int way = 0; way < WAY_COUNT; way++) {
    MPI_Request requests[2];
    MPI_Irecv(to + 100 * way, 100, MPI_INT, previous, way, WORLD, &requests[1]);
    MPI_Isend(from + way, SMALL, MPI_INT, next, way, WORLD, &requests[0]);
    finish(way, requests);
  }
  return WAY_COUNT * SMALL;
}

// Each round sends on what the last one received, so stale copies would show.
static int persistent(int *from, int *to) {
  MPI_Request requests[2];
  MPI_Send_init(from, SMALL, MPI_INT, next, 0, WORLD, &requests[0]);
  MPI_Recv_init(to, SMALL, MPI_INT, previous, 0, WORLD, &requests[1]);
  for (int way = 0; way < WAY_COUNT; way++) {
    MPI_Startall(2, requests);
    finish(way, requests);
    cudaMemcpy(from, to, SMALL * sizeof *to, cudaMemcpyDefault);
  }
  MPI_Wait(&requests[1], IGNORE);
  MPI_Request_free(&requests[0]);
  MPI_Request_free(&requests[1]);
  return WAY_COUNT * SMALL;
}

static int freed_and_cancelled(int *from, int *to) {
  MPI_Request request;
  MPI_Irecv(to + 2 * FAR, SMALL, MPI_INT, previous, 9, WORLD, &request);
  MPI_Cancel(&request);
  MPI_Wait(&request, IGNORE);
  MPI_Issend(from, FAR, MPI_INT, next, 0, WORLD, &request);
  MPI_Request_free(&request);
  MPI_Barrier(WORLD);
  MPI_Recv(to, FAR, MPI_INT, previous, 0, WORLD, IGNORE);
  MPI_Barrier(WORLD);
  return FAR;
}

// Sends `count` of a type that is freed at once, and then half as many bytes into room for them all.
static int with_type(int *from, int *to, int count, MPI_Datatype type) {
  MPI_Request requests[4];
  int size = 0;
  MPI_Type_commit(&type);
  MPI_Type_size(type, &size);
  const int elements = count * size / (int)sizeof(int);
  MPI_Irecv(to, count, type, previous, 0, WORLD, &requests[0]);
  MPI_Irecv(to + 333, count, type, previous, 1, WORLD, &requests[1]);
  MPI_Isend(from, count, type, next, 0, WORLD, &requests[2]);
  MPI_Isend(from, elements / 2, MPI_INT, next, 1, WORLD, &requests[3]);
  MPI_Type_free(&type);
  MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
  return elements + elements / 2;
}

#define TYPE_STEP(name, count, ...)                                                                          \
  static int name(int *from, int *to) {                                                                      \
    MPI_Datatype type, inner;                                                                                \
    __VA_ARGS__;                                                                                             \
    return with_type(from + FAR, to + FAR, count, type);                                                     \
  }

static const int sizes[] = {4, 8, COLUMNS}, taken[] = {2, 3, 5}, starts[] = {1, 2, 3};
static const MPI_Aint offsets[RANKS] = {4 * FAR, -400, 80};

TYPE_STEP(column, 1, MPI_Type_vector(64, 1, COLUMNS, MPI_INT, &type))
TYPE_STEP(backwards, 1, MPI_Type_create_hvector(9, 2, -4 * COLUMNS, MPI_INT, &type))
TYPE_STEP(indexed, 1, MPI_Type_indexed(RANKS, counts, places, MPI_INT, &type))
TYPE_STEP(indexed_blocks, 1, MPI_Type_create_indexed_block(RANKS, 2, places, MPI_INT, &type))
TYPE_STEP(by_bytes, 2, MPI_Type_create_hindexed(RANKS, counts, offsets, MPI_INT, &type))
TYPE_STEP(blocks_by_bytes, 1, MPI_Type_create_hindexed_block(RANKS, 4, offsets, MPI_INT, &type))
TYPE_STEP(face, 1, MPI_Type_create_subarray(3, sizes, taken, starts, MPI_ORDER_C, MPI_INT, &type))
TYPE_STEP(fortran_face, 1,
          MPI_Type_create_subarray(3, sizes, taken, starts, MPI_ORDER_FORTRAN, MPI_INT, &type))
TYPE_STEP(columns, 5, MPI_Type_vector(8, 1, COLUMNS, MPI_INT, &inner),
          MPI_Type_create_resized(inner, 0, 8, &type))
TYPE_STEP(nested, 1, MPI_Type_vector(3, 1, 2, MPI_INT, &type), MPI_Type_contiguous(2, type, &inner),
          MPI_Type_dup(inner, &type), inner = type,
          MPI_Type_create_struct(RANKS, counts, offsets, (MPI_Datatype[]){inner, MPI_INT, MPI_2INT}, &type))

static int packed(int *from, int *to) {
  int position = 8, end = 0;
  MPI_Pack(from, SMALL, MPI_INT, to, 400, &position, WORLD);
  MPI_Unpack(from + 50, 400, &end, to + FAR, SMALL, MPI_INT, WORLD);
  return 2 * SMALL;
}

#define STEP(name, sent, ...)                                                                                \
  static int name(int *from, int *to) {                                                                      \
    MPI_Request request = MPI_REQUEST_NULL;                                                                  \
    __VA_ARGS__;                                                                                             \
    MPI_Wait(&request, IGNORE);                                                                              \
    return sent;                                                                                             \
  }
#define AT_ROOT(root_has, others_have) (rank == 1 ? (root_has) : (others_have))
#define OWN ((const int[]){counts[rank], counts[rank], counts[rank]})

STEP(broadcast, AT_ROOT(SMALL, 0), MPI_Bcast(to, SMALL, MPI_INT, 1, WORLD))
STEP(gather, 4,
     MPI_Igather(from, 4, MPI_INT, to, AT_ROOT(4, -1), AT_ROOT(MPI_INT, MPI_DATATYPE_NULL), 1, WORLD,
                 &request))
STEP(gather_in_place, AT_ROOT(0, counts[rank]),
     MPI_Gatherv(AT_ROOT(MPI_IN_PLACE, from), counts[rank], MPI_INT, to, AT_ROOT(counts, NULL),
                 AT_ROOT(places, NULL), MPI_INT, 1, WORLD))
STEP(scatter, AT_ROOT(4 * RANKS, 0), MPI_Scatter(from, 4, MPI_INT, to, 4, MPI_INT, 1, WORLD))
STEP(scatter_in_place, AT_ROOT(all_counts - counts[1], 0),
     MPI_Iscatterv(from, counts, places, MPI_INT, AT_ROOT(MPI_IN_PLACE, to), counts[rank], MPI_INT, 1, WORLD,
                   &request))
STEP(allgather, 4, MPI_Allgather(from, 4, MPI_INT, to, 4, MPI_INT, WORLD))
STEP(allgather_in_place, counts[rank],
     MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, to, counts, places, MPI_INT, WORLD))
STEP(alltoall_in_place, 4 * (RANKS - 1), MPI_Alltoall(MPI_IN_PLACE, 0, MPI_INT, to, 4, MPI_INT, WORLD))
STEP(alltoall, all_counts, MPI_Alltoallv(from, counts, places, MPI_INT, to, OWN, places, MPI_INT, WORLD))
STEP(alltoall_typed, all_counts, const MPI_Datatype types[] = {MPI_INT, MPI_INT, MPI_INT};
     const int at[] = {400, 0, 4 * FAR}; MPI_Alltoallw(from, counts, at, types, to, OWN, at, types, WORLD))
STEP(reduce, SMALL, MPI_Reduce(AT_ROOT(MPI_IN_PLACE, from), to, SMALL, MPI_INT, MPI_SUM, 1, WORLD))
STEP(allreduce, FAR, MPI_Iallreduce(from, to, FAR, MPI_INT, MPI_SUM, WORLD, &request))
STEP(allreduce_in_place, SMALL, MPI_Allreduce(MPI_IN_PLACE, to, SMALL, MPI_INT, MPI_SUM, WORLD))
STEP(alone, SMALL, MPI_Iallreduce(from, to, SMALL, MPI_INT, MPI_SUM, MPI_COMM_SELF, &request))
STEP(scan, SMALL, MPI_Scan(from, to, SMALL, MPI_INT, MPI_SUM, WORLD))
STEP(exscan, SMALL, MPI_Exscan(from, to, SMALL, MPI_INT, MPI_SUM, WORLD))
STEP(reduce_scatter, all_counts, MPI_Reduce_scatter(from, to, counts, MPI_INT, MPI_SUM, WORLD))
STEP(reduce_scatter_block, 4 * RANKS, MPI_Reduce_scatter_block(from, to, 4, MPI_INT, MPI_SUM, WORLD))
STEP(reduce_local, 2 * SMALL, MPI_Reduce_local(from, to, SMALL, MPI_INT, MPI_SUM))

#if MPI_VERSION >= 4
STEP(persistent_collective, SMALL,
     MPI_Allreduce_init(from, to, SMALL, MPI_INT, MPI_SUM, WORLD, MPI_INFO_NULL, &request);
     MPI_Start(&request))
#else
STEP(persistent_collective, 0)
#endif

static void add(void *given, void *sums, int *count, MPI_Datatype *type) {
  for (int i = 0; i < *count; i++) ((int *)sums)[i] += ((int *)given)[i];
}

STEP(own_operation, SMALL, MPI_Op op; MPI_Op_create(add, 1, &op);
     MPI_Allreduce(from, to, SMALL, MPI_INT, op, WORLD); MPI_Op_free(&op))

static int neighbours(int *from, int *to) {
  MPI_Comm line, ring;
  MPI_Cart_create(WORLD, 1, (int[]){RANKS}, (int[]){0}, 0, &line);
  MPI_Neighbor_alltoall(from, 4, MPI_INT, to, 4, MPI_INT, line);
  MPI_Dist_graph_create_adjacent(WORLD, 1, &previous, counts, 1, &next, counts, MPI_INFO_NULL, 0, &ring);
  MPI_Neighbor_allgatherv(from, counts[0], MPI_INT, to, counts, places, MPI_INT, ring);
  return (rank == 1 ? 8 : 4) + counts[0];
}

// Rank 0 is one group, and the rest are the other.
static int two_groups(int *from, int *to) {
  MPI_Comm group, both;
  MPI_Comm_split(WORLD, rank > 0, 0, &group);
  MPI_Intercomm_create(group, 0, WORLD, rank == 0, 0, &both);
  MPI_Gather(from, 4, MPI_INT, to, 4, MPI_INT, rank ? 0 : MPI_ROOT, both);
  MPI_Bcast(to + FAR, 4, MPI_INT, rank == 0 ? 0 : rank == 1 ? MPI_ROOT : MPI_PROC_NULL, both);
  return rank == 0 ? 0 : rank == 1 ? 8 : 4;
}

#define ROW(step) {#step, step}
static const struct step {
  const char *name;
  int (*run)(int *from, int *to);
} steps[] = {ROW(blocking),
             ROW(several_blocks),
             ROW(short_message),
             ROW(nobody),
             ROW(replaced),
             ROW(truncated),
             ROW(matched),
             ROW(every_way_to_wait),
             ROW(persistent),
             ROW(freed_and_cancelled),
             ROW(column),
             ROW(backwards),
             ROW(indexed),
             ROW(indexed_blocks),
             ROW(by_bytes),
             ROW(blocks_by_bytes),
             ROW(face),
             ROW(fortran_face),
             ROW(columns),
             ROW(nested),
             ROW(packed),
             ROW(broadcast),
             ROW(gather),
             ROW(gather_in_place),
             ROW(scatter),
             ROW(scatter_in_place),
             ROW(allgather),
             ROW(allgather_in_place),
             ROW(alltoall_in_place),
             ROW(alltoall),
             ROW(alltoall_typed),
             ROW(reduce),
             ROW(allreduce),
             ROW(allreduce_in_place),
             ROW(alone),
             ROW(scan),
             ROW(exscan),
             ROW(reduce_scatter),
             ROW(reduce_scatter_block),
             ROW(reduce_local),
             ROW(persistent_collective),
             ROW(own_operation),
             ROW(neighbours),
             ROW(two_groups)};

static void touch(int *element, int value, int writes) {
  EXPECT(*element, value);
  if (writes) *element = value;
}

static int *prepared(const char *states, int first) {
  int *array = counted(COUNT, first);
  for (int block = 0; block < COUNT / BLOCK_INTS; block++) {
    const char state = *states == 'm' ? "scd"[(block + rank) % 3] : *states;
    if (state != 's') touch(array + block * BLOCK_INTS, first + block * BLOCK_INTS, state == 'd');
  }
  return array;
}

static void compare(const struct step *step, const char *side, const int *got, const int *wanted) {
  for (int i = 0; i < COUNT; i++) {
    if (got[i] == wanted[i]) continue;
    printf("%s: element %d is %d on the %s, not %d\n", step->name, i, got[i], side, wanted[i]);
    exit(1);
  }
}

static long sent, received;

static void check(const struct step *step, const char *states) {
  static int plain_from[COUNT], plain_to[COUNT], seen[COUNT];
  const int first_from = (1 + rank) << 20, first_to = (40 + rank) << 20;
  for (int i = 0; i < COUNT; i++) {
    plain_from[i] = first_from + i;
    plain_to[i] = first_to + i;
  }
  step->run(plain_from, plain_to);
  for (int i = 0; i < COUNT; i++) received += plain_to[i] != first_to + i;
  if (step->run == persistent) received += (WAY_COUNT - 1) * SMALL;

  int *from = prepared(states, first_from), *to = prepared(states, first_to);
  sent += step->run(from, to);
  if (*states != 's') compare(step, "host", to, plain_to);
  add_on_device(to, COUNT, 0);
  cudaMemcpy(seen, to, sizeof seen, cudaMemcpyDeviceToHost);
  compare(step, "device", seen, plain_to);
  adsmFree(from);
  adsmFree(to);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  next = (rank + 1) % RANKS;
  previous = (rank + RANKS - 1) % RANKS;
  for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) check(&steps[i], argv[1]);

  char name[32];
  snprintf(name, sizeof name, "wanted-%d", rank);
  FILE *file = fopen(name, "w");
  fprintf(file, "%zu %zu\n", sent * sizeof(int), received * sizeof(int));
  fclose(file);
  return MPI_Finalize();
}
