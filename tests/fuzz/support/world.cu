// Runs the generated programs, or the one whose seed is given, and prints a checksum for each.
#include "world.h"

#include <vector>

cell *large_a, *large_b, *small_a, *small_b, own[WINDOW], sum, *tally;
Node *nodes[3], *row;
char *small_text, *split_text;
uint64_t notes;

enum { NODES = 6, LETTERS = 15, BLOCK_BYTES = BLOCK * sizeof(cell), POOL_BYTES = 3 * BLOCK_BYTES };

// Passed by value, it makes a closed kernel. Reached through a pointer, it makes an open one.
struct World {
  cell *large[2], *small[2], *tally;
  Node *nodes[NODES];
  char *texts[2], *pool;
};

static World world, *shared_world;
static std::vector<void *> allocations;
static size_t pool_used;

// Programs touch little of a large array but the cells near its ends and its block boundaries.
static BOTH int zone_start(int zone) { return zone ? zone * BLOCK - 2 * WINDOW : 0; }
enum { ZONES = 4, ZONE = 6 * WINDOW };

static BOTH cell digest_world(const World &all) {
  cell digest = 0;
  for (int i = 0; i < 2; i++) {
    for (int zone = 0; zone < ZONES; zone++)
      digest = digest * 7 + digest_cells(all.large[i] + zone_start(zone), ZONE);
    digest = digest * 7 + digest_cells(all.small[i], SMALL) + digest_text(all.texts[i]);
  }
  for (int i = 0; i < NODES; i++) digest = digest * 7 + digest_node(all.nodes[i]);
  return digest;
}

static __device__ void stir_cells(cell *cells, int count, cell salt) {
  for (int i = 0; i < count; i++) cells[i] = (cells[i] ^ cells[i] >> 13) * 2654435761U + salt + i;
}

static __device__ void stir_node(Node *node, cell salt) {
  stir_cells(node->cells, WINDOW, salt);
  node->value += node->cells[0] | 1;
  node->low += 7;
  node->high += 5;
  node->word.whole += node->cells[1] | 1;
  node->pair = Pair{node->pair.second + salt, node->pair.first ^ node->cells[2]};
  node->real = (float)(((cell)node->real + 77) % 1024);
}

// The stored pointers change hands too, so that a stale one leads elsewhere.
static __device__ void trade_pointers(Node *a, Node *b) {
  const Node kept = *a;
  a->data = b->data, a->next = b->next;
  b->data = kept.data, b->next = kept.next;
}

static __device__ void stir_world(const World &all) {
  const cell salt = *all.tally = *all.tally * 31 + digest_world(all);
  for (int i = 0; i < 2; i++) {
    for (int zone = 0; zone < ZONES; zone++) stir_cells(all.large[i] + zone_start(zone), ZONE, salt);
    stir_cells(all.small[i], SMALL, salt);
    for (int at = 0; at < LETTERS; at++)
      all.texts[i][at] = (char)('a' + (all.texts[i][at] + salt / (at + 1)) % 26);
  }
  for (int i = 0; i < NODES; i++) stir_node(all.nodes[i], salt);
  for (int i = 1; i < NODES; i++) trade_pointers(all.nodes[i - 1], all.nodes[i]);
  ++*all.pool;
}

static __global__ void stir_closed(World all) { stir_world(all); }
static __global__ void inspect_closed(World all, cell *out) { *out = *out * 31 + digest_world(all); }

static __global__ void stir_open(const World *all) {
  for (int i = 0; i < NODES; i++)
    *all->tally = *all->tally * 31 + *all->nodes[i]->data + all->nodes[i]->next->value;
  stir_world(*all);
}

static __global__ void bump_window(cell *window, cell *out) {
  *out = *out * 31 + digest_cells(window, WINDOW);
  stir_cells(window, WINDOW, *out);
}

static __global__ void add_up_array(const cell *array, cell *out) {
  *out = *out * 31 + digest_cells(array, LARGE);
}

static void wait() {
  if (adsmSync()) abort();
}

void stir() { stir_closed<<<1, 1>>>(world), wait(); }
void stir_through_pointers() { stir_open<<<1, 1>>>(shared_world), wait(); }
void inspect() { inspect_closed<<<1, 1>>>(world, tally), wait(); }
void bump(cell *window) { bump_window<<<1, 1>>>(window, tally), wait(); }
cell stirred(cell value) { return stir(), value; }
void fetch_all() { see(digest_world(world)); }

static void *allocate(size_t size) {
  void *memory;
  if (adsmMalloc(&memory, size)) abort();
  return memory;
}

template <class T> static T *lasting(size_t count) {
  allocations.push_back(allocate(count * sizeof(T)));
  return static_cast<T *>(allocations.back());
}

cell *new_cells() { return static_cast<cell *>(allocate(WINDOW * sizeof(cell))); }

void *pool_take(size_t size) {
  size = (size + 15) / 16 * 16;
  if (pool_used + size > POOL_BYTES) return lasting<char>(size);
  pool_used += size;
  return world.pool + pool_used - size;
}

static void allocate_world() {
  large_a = lasting<cell>(LARGE), large_b = lasting<cell>(LARGE);
  small_a = lasting<cell>(SMALL), small_b = lasting<cell>(SMALL);
  tally = lasting<cell>(1);
  for (int i = 0; i < 3; i++) nodes[i] = lasting<Node>(1);
  row = lasting<Node>(ROW_EDGE + 2);
  small_text = lasting<char>(LETTERS + 1);
  split_text = lasting<char>(BLOCK_BYTES + LETTERS) + BLOCK_BYTES - LETTERS / 2;
  Node *const edge = row + ROW_EDGE;
  world = World{{large_a, large_b},
                {small_a, small_b},
                tally,
                {nodes[0], nodes[1], nodes[2], edge - 1, edge, edge + 1},
                {small_text, split_text},
                lasting<char>(POOL_BYTES)};
  *(shared_world = lasting<World>(1)) = world;
}

static void begin(unsigned seed) {
  allocate_world();
  cell *const windows[NODES] = {large_a + BLOCK - 8, large_b + 2 * BLOCK - 3, small_a + 5, small_b,
                                nodes[0]->cells,     large_a + 3 * BLOCK - 15};
  for (int i = 0; i < NODES; i++) {
    world.nodes[i]->data = windows[i];
    world.nodes[i]->next = world.nodes[(i + 1) % NODES];
  }
  // The first objects from the pool lie across a block boundary, at a place that varies.
  pool_used = BLOCK_BYTES - 16 * (seed / 10 % 12);
  memset(own, 0, sizeof own);
  notes = sum = *tally = seed;
  stir();
}

// Both sides read everything, since a store may be lost to just one of them.
static cell finish() {
  for (int i = 0; i < 2; i++) add_up_array<<<1, 1>>>(world.large[i], tally);
  inspect();
  for (int i = 0; i < 2; i++) see(digest_cells(world.large[i], LARGE));
  fetch_all();
  stir_through_pointers();
  see(digest_cells(own, WINDOW) + *tally + (cell)notes);
  for (; !allocations.empty(); allocations.pop_back()) adsmFree(allocations.back());
  return sum;
}

int main(int argc, char **argv) {
  for (const program *each = programs; each->run; each++) {
    if (argc > 1 && strtoul(argv[1], NULL, 10) != each->seed) continue;
    begin(each->seed);
    each->run();
    printf("seed %u: %08x\n", each->seed, finish());
  }
}
