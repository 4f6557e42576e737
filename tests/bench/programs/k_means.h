// Clusters points. A kernel assigns and adds them up, and the host moves the centres.
#include <limits.h>

#include "common.h"

enum { CLUSTERS = 16, DIMENSIONS = 4 };

struct alignas(16) Point {
  int at[DIMENSIONS];
};

struct Cluster {
  Point centre;
  Result totals[DIMENSIONS], members;
};

static __device__ unsigned nearest(Point point, const Cluster *clusters) {
  unsigned best = 0;
  for (int k = 0, least = INT_MAX; k < CLUSTERS; k++) {
    int distance = 0;
    for (int d = 0; d < DIMENSIONS; d++)
      distance += (point.at[d] - clusters[k].centre.at[d]) * (point.at[d] - clusters[k].centre.at[d]);
    if (distance < least) least = distance, best = k;
  }
  return best;
}

static __global__ void assign(unsigned *labels, Cluster *clusters, const Point *points, size_t count) {
  __shared__ unsigned totals[CLUSTERS][DIMENSIONS + 1];
  const unsigned k = threadIdx.x / (DIMENSIONS + 1), d = threadIdx.x % (DIMENSIONS + 1);
  if (k < CLUSTERS) totals[k][d] = 0;
  __syncthreads();
  for (size_t i = own_index({}); i < count; i += (size_t)gridDim.x * THREADS) {
    const unsigned label = labels[i] = nearest(points[i], clusters);
    for (int each = 0; each < DIMENSIONS; each++) atomicAdd(&totals[label][each], points[i].at[each]);
    atomicAdd(&totals[label][DIMENSIONS], 1);
  }
  __syncthreads();
  if (k < CLUSTERS) atomicAdd(d < DIMENSIONS ? &clusters[k].totals[d] : &clusters[k].members, totals[k][d]);
}

static void make_points(Point *points, Range range) {
  for (size_t i = range.first; i < range.end; i++) {
    const int bits = (int)scatter(i);
    points[i] = {{bits & 255, bits >> 8 & 255, bits >> 16 & 255, bits >> 24 & 255}};
  }
}

static void move_centres(Cluster *clusters) {
  for (int k = 0; k < CLUSTERS; k++) {
    Cluster moved = {clusters[k].centre, {}, 0};
    for (int d = 0; d < DIMENSIONS; d++)
      if (clusters[k].members) moved.centre.at[d] = clusters[k].totals[d] / clusters[k].members;
    clusters[k] = moved;
  }
}

struct KMeans {
  enum { ROUNDS = 30, POINTS_PER_THREAD = 16 };
  const Array<Point> points;
  const Array<unsigned> labels = allocate<unsigned>(points.all.end);
  const Array<Cluster> clusters = allocate<Cluster>(CLUSTERS);

  explicit KMeans(size_t size) : points(allocate<Point>(size / sizeof(Point))) {}

  Result run() const {
    for (const Range strip : strips(points)) {
      make_points(points.host, strip);
      send(points, strip);
    }
    for (int k = 0; k < CLUSTERS; k++) clusters.host[k] = {points.host[k], {}, 0};
    for (int round = 0; round < ROUNDS; round++) {
      send(clusters, clusters.all);
      assign<<<points.all.blocks() / POINTS_PER_THREAD + 1, THREADS>>>(labels.device, clusters.device,
                                                                       points.device, points.all.end);
      receive(clusters, clusters.all);
      move_centres(clusters.host);
    }
    return receive_and_sum(labels);
  }
};
