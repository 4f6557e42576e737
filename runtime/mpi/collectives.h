// Collective calls, within one group or between two. An argument that means nothing on this process may hold
// anything, and is not looked at.

struct group {
  int rank, size;
  int peers; // how many parts a buffer has
  bool is_inter;
};

// A null communicator is left for MPI to report.
static inline struct group group_of(MPI_Comm comm) {
  struct group group = {0};
  int is_inter = 0;
  if (comm == MPI_COMM_NULL) return group;
  PMPI_Comm_rank(comm, &group.rank);
  PMPI_Comm_size(comm, &group.size);
  PMPI_Comm_test_inter(comm, &is_inter);
  group.is_inter = is_inter;
  group.peers = group.size;
  if (is_inter) PMPI_Comm_remote_size(comm, &group.peers);
  return group;
}

static inline bool is_root(struct group group, int root) {
  return root == (group.is_inter ? MPI_ROOT : group.rank);
}

// Whether this process has a part of its own in a call with a root.
static inline bool is_member(int root) { return root != MPI_ROOT && root != MPI_PROC_NULL; }

#define COLLECTIVE(blocking, immediate, parameters, arguments, plan)                                         \
  BLOCKING_CALL(blocking, parameters, arguments, plan)                                                       \
  CALL_WITH_REQUEST(IMMEDIATE, immediate, parameters, arguments, plan)                                       \
  CALL_WITH_REQUEST(PERSISTENT, blocking##_init, (SPREAD parameters, MPI_Info info),                         \
                    (SPREAD arguments, info), plan)

static inline void plan_broadcast(struct call *call, struct buffer *both, int root, MPI_Comm comm) {
  if (root != MPI_PROC_NULL) stage_parts(call, both, 1, is_root(group_of(comm), root) ? READ : WRITTEN);
}

COLLECTIVE(MPI_Bcast, MPI_Ibcast, (void *both, int count, MPI_Datatype type, int root, MPI_Comm comm),
           (both, count, type, root, comm), plan_broadcast(&call, EVEN(both, count, type), root, comm))

// Gathering writes the whole from each process's own part, and scattering reads it.
static inline void plan_rooted(struct call *call, struct buffer *own, struct buffer *whole, enum use use,
                               int root, MPI_Comm comm) {
  const struct group group = group_of(comm);
  if (is_root(group, root)) {
    for (int part = 0; part < group.peers; part++)
      use_part(whole, part, part == root && is_in_place(own) ? UNUSED : use);
    stage(call, whole);
  }
  if (is_member(root)) stage_parts(call, own, 1, use == READ ? WRITTEN : READ);
}

#define EVEN_FROM const void *from, int sent, MPI_Datatype sent_type
#define EVEN_TO void *to, int count, MPI_Datatype type
#define VARIED_FROM const void *from, const int *sent, const int *sent_at, MPI_Datatype sent_type
#define VARIED_TO void *to, const int *counts, const int *at, MPI_Datatype type

COLLECTIVE(MPI_Gather, MPI_Igather, (EVEN_FROM, EVEN_TO, int root, MPI_Comm comm),
           (from, sent, sent_type, to, count, type, root, comm),
           plan_rooted(&call, EVEN(from, sent, sent_type), EVEN(to, count, type), WRITTEN, root, comm))

COLLECTIVE(MPI_Gatherv, MPI_Igatherv, (EVEN_FROM, VARIED_TO, int root, MPI_Comm comm),
           (from, sent, sent_type, to, counts, at, type, root, comm),
           plan_rooted(&call, EVEN(from, sent, sent_type), VARIED(to, counts, at, type), WRITTEN, root, comm))

COLLECTIVE(MPI_Scatter, MPI_Iscatter, (EVEN_FROM, EVEN_TO, int root, MPI_Comm comm),
           (from, sent, sent_type, to, count, type, root, comm),
           plan_rooted(&call, EVEN(to, count, type), EVEN(from, sent, sent_type), READ, root, comm))

COLLECTIVE(MPI_Scatterv, MPI_Iscatterv, (VARIED_FROM, EVEN_TO, int root, MPI_Comm comm),
           (from, sent, sent_at, sent_type, to, count, type, root, comm),
           plan_rooted(&call, EVEN(to, count, type), VARIED(from, sent, sent_at, sent_type), READ, root,
                       comm))

static inline void plan_allgather(struct call *call, struct buffer *from, struct buffer *to, MPI_Comm comm) {
  const struct group group = group_of(comm);
  for (int part = 0; part < group.peers; part++)
    use_part(to, part, part == group.rank && is_in_place(from) ? READ : WRITTEN);
  stage(call, to);
  stage_parts(call, from, 1, READ);
}

COLLECTIVE(MPI_Allgather, MPI_Iallgather, (EVEN_FROM, EVEN_TO, MPI_Comm comm),
           (from, sent, sent_type, to, count, type, comm),
           plan_allgather(&call, EVEN(from, sent, sent_type), EVEN(to, count, type), comm))

COLLECTIVE(MPI_Allgatherv, MPI_Iallgatherv, (EVEN_FROM, VARIED_TO, MPI_Comm comm),
           (from, sent, sent_type, to, counts, at, type, comm),
           plan_allgather(&call, EVEN(from, sent, sent_type), VARIED(to, counts, at, type), comm))

static inline void plan_alltoall(struct call *call, struct buffer *from, struct buffer *to, MPI_Comm comm) {
  const struct group group = group_of(comm);
  for (int part = 0; part < group.peers; part++)
    use_part(to, part, !is_in_place(from) ? WRITTEN : part == group.rank ? UNUSED : READ | WRITTEN);
  stage(call, to);
  stage_parts(call, from, group.peers, READ);
}

COLLECTIVE(MPI_Alltoall, MPI_Ialltoall, (EVEN_FROM, EVEN_TO, MPI_Comm comm),
           (from, sent, sent_type, to, count, type, comm),
           plan_alltoall(&call, EVEN(from, sent, sent_type), EVEN(to, count, type), comm))

COLLECTIVE(MPI_Alltoallv, MPI_Ialltoallv, (VARIED_FROM, VARIED_TO, MPI_Comm comm),
           (from, sent, sent_at, sent_type, to, counts, at, type, comm),
           plan_alltoall(&call, VARIED(from, sent, sent_at, sent_type), VARIED(to, counts, at, type), comm))

COLLECTIVE(MPI_Alltoallw, MPI_Ialltoallw,
           (const void *from, const int *sent, const int *sent_at, const MPI_Datatype *sent_types, void *to,
            const int *counts, const int *at, const MPI_Datatype *types, MPI_Comm comm),
           (from, sent, sent_at, sent_types, to, counts, at, types, comm),
           plan_alltoall(&call, TYPED(from, sent, sent_at, sent_types), TYPED(to, counts, at, types), comm))

// This process gives `given` elements, and gets `gotten`. In place, both lie in `to`.
static inline void plan_reduction(struct call *call, const void **from, void **to, MPI_Datatype type,
                                  MPI_Aint given, MPI_Aint gotten) {
  struct buffer *source = EVEN(*from, given, type), *target = EVEN(*to, given, type);
  if (is_in_place(source)) use_part(target, 0, READ);
  target->count = gotten;
  stage_parts(call, target, 1, WRITTEN);
  stage_parts(call, source, 1, READ);
}

#define REDUCTION(blocking, immediate, given, gotten)                                                        \
  COLLECTIVE(blocking, immediate,                                                                            \
             (const void *from, void *to, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm),           \
             (from, to, count, type, op, comm), plan_reduction(&call, &from, &to, type, given, gotten))

REDUCTION(MPI_Allreduce, MPI_Iallreduce, count, count)
REDUCTION(MPI_Scan, MPI_Iscan, count, count)
REDUCTION(MPI_Exscan, MPI_Iexscan, count, group_of(comm).rank ? count : 0)
REDUCTION(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, (MPI_Aint)count *group_of(comm).size, count)

COLLECTIVE(MPI_Reduce, MPI_Ireduce,
           (const void *from, void *to, int count, MPI_Datatype type, MPI_Op op, int root, MPI_Comm comm),
           (from, to, count, type, op, root, comm),
           plan_reduction(&call, &from, &to, type, is_member(root) ? count : 0,
                          is_root(group_of(comm), root) ? count : 0))

static inline void plan_reduce_scatter(struct call *call, const void **from, void **to, const int *counts,
                                       MPI_Datatype type, MPI_Comm comm) {
  const struct group group = group_of(comm);
  MPI_Aint total = 0;
  for (int i = 0; counts && i < group.size; i++) total += counts[i];
  if (total) plan_reduction(call, from, to, type, total, counts[group.rank]);
}

COLLECTIVE(MPI_Reduce_scatter, MPI_Ireduce_scatter,
           (const void *from, void *to, const int *counts, MPI_Datatype type, MPI_Op op, MPI_Comm comm),
           (from, to, counts, type, op, comm), plan_reduce_scatter(&call, &from, &to, counts, type, comm))

BLOCKING_CALL(MPI_Reduce_local, (const void *from, void *to, int count, MPI_Datatype type, MPI_Op op),
              (from, to, count, type, op),
              (stage_parts(&call, EVEN(from, count, type), 1, READ),
               stage_parts(&call, EVEN(to, count, type), 1, READ | WRITTEN)))
