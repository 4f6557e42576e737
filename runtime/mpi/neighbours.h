// Collective calls among the neighbours of a topology. At the edge of a grid a neighbour is MPI_PROC_NULL,
// whose part of a buffer is left alone.

struct neighbours {
  int source_count, target_count;
  int *sources, *targets; // in one allocation
};

static inline struct neighbours room_for(int source_count, int target_count) {
  int *ranks = report_if_null(calloc((size_t)source_count + (size_t)target_count + 1, sizeof(int)));
  return (struct neighbours){source_count, target_count, ranks, ranks + source_count};
}

static inline struct neighbours grid_neighbours(MPI_Comm comm) {
  int axes = 0;
  PMPI_Cartdim_get(comm, &axes);
  const struct neighbours all = room_for(2 * axes, 2 * axes);
  for (int i = 0; i < 2 * axes; i += 2) PMPI_Cart_shift(comm, i / 2, 1, &all.sources[i], &all.sources[i + 1]);
  for (int i = 0; i < 2 * axes; i++) all.targets[i] = all.sources[i];
  return all;
}

static inline struct neighbours distributed_neighbours(MPI_Comm comm) {
  int sources = 0, targets = 0, is_weighted = 0;
  PMPI_Dist_graph_neighbors_count(comm, &sources, &targets, &is_weighted);
  const struct neighbours all = room_for(sources, targets), weights = room_for(sources, targets);
  PMPI_Dist_graph_neighbors(comm, sources, all.sources, weights.sources, targets, all.targets,
                            weights.targets);
  free(weights.sources);
  return all;
}

static inline struct neighbours neighbours_of(MPI_Comm comm) {
  int topology = MPI_UNDEFINED, count = 0;
  if (comm != MPI_COMM_NULL) PMPI_Topo_test(comm, &topology);
  if (topology == MPI_CART) return grid_neighbours(comm);
  if (topology == MPI_DIST_GRAPH) return distributed_neighbours(comm);
  if (topology == MPI_GRAPH) PMPI_Graph_neighbors_count(comm, group_of(comm).rank, &count);
  return room_for(count, count);
}

static inline void stage_for(struct call *call, struct buffer *buffer, const int *ranks, int count,
                             enum use use) {
  for (int part = 0; part < count; part++)
    use_part(buffer, part, ranks[part] == MPI_PROC_NULL ? UNUSED : use);
  stage(call, buffer);
}

// `is_gather`: every neighbour gets the same part.
static inline void plan_neighbours(struct call *call, struct buffer *from, struct buffer *to, bool is_gather,
                                   MPI_Comm comm) {
  const struct neighbours all = neighbours_of(comm);
  if (is_gather)
    stage_parts(call, from, all.target_count > 0, READ);
  else
    stage_for(call, from, all.targets, all.target_count, READ);
  stage_for(call, to, all.sources, all.source_count, WRITTEN);
  free(all.sources);
}

COLLECTIVE(MPI_Neighbor_allgather, MPI_Ineighbor_allgather, (EVEN_FROM, EVEN_TO, MPI_Comm comm),
           (from, sent, sent_type, to, count, type, comm),
           plan_neighbours(&call, EVEN(from, sent, sent_type), EVEN(to, count, type), true, comm))

COLLECTIVE(MPI_Neighbor_allgatherv, MPI_Ineighbor_allgatherv, (EVEN_FROM, VARIED_TO, MPI_Comm comm),
           (from, sent, sent_type, to, counts, at, type, comm),
           plan_neighbours(&call, EVEN(from, sent, sent_type), VARIED(to, counts, at, type), true, comm))

COLLECTIVE(MPI_Neighbor_alltoall, MPI_Ineighbor_alltoall, (EVEN_FROM, EVEN_TO, MPI_Comm comm),
           (from, sent, sent_type, to, count, type, comm),
           plan_neighbours(&call, EVEN(from, sent, sent_type), EVEN(to, count, type), false, comm))

COLLECTIVE(MPI_Neighbor_alltoallv, MPI_Ineighbor_alltoallv, (VARIED_FROM, VARIED_TO, MPI_Comm comm),
           (from, sent, sent_at, sent_type, to, counts, at, type, comm),
           plan_neighbours(&call, VARIED(from, sent, sent_at, sent_type), VARIED(to, counts, at, type), false,
                           comm))

COLLECTIVE(MPI_Neighbor_alltoallw, MPI_Ineighbor_alltoallw,
           (const void *from, const int *sent, const MPI_Aint *sent_at, const MPI_Datatype *sent_types,
            void *to, const int *counts, const MPI_Aint *at, const MPI_Datatype *types, MPI_Comm comm),
           (from, sent, sent_at, sent_types, to, counts, at, types, comm),
           plan_neighbours(&call, BUFFER(from, .counts = sent, .offsets = sent_at, .types = sent_types),
                           BUFFER(to, .counts = counts, .offsets = at, .types = types), false, comm))
