// The host links a search tree with pointers, and kernels look batches of keys up in it.
#include "common.h"

struct Node {
  const Node *left, *right;
  unsigned key, value;
};

static __global__ void look_up(unsigned *values, const unsigned *keys, const Node *root, Range range) {
  const size_t i = own_index(range);
  if (i >= range.end) return;
  const Node *node = root;
  while (node && node->key != keys[i]) node = keys[i] < node->key ? node->left : node->right;
  values[i] = node ? node->value : 0;
}

// Node i has the key i + 1, whose lowest bit tells its height. With two buffers the links are written as the
// device needs them from the start, which spares a pass and leaves the host unable to follow them.
static void link_nodes(Node *nodes, const Node *linked, Range range) {
  for (size_t i = range.first; i < range.end; i++) {
    const unsigned key = i + 1, reach = (key & -key) / 2;
    nodes[i] = {reach ? linked + i - reach : nullptr, reach ? linked + i + reach : nullptr, key,
                scatter(key)};
  }
}

static void choose_keys(unsigned *keys, Range range, unsigned batch, unsigned mask) {
  for (size_t i = range.first; i < range.end; i++) keys[i] = scatter(i + batch) & mask;
}

struct Tree {
  enum { BATCHES = 10 };
  const Array<Node> nodes;
  const Array<unsigned> keys = allocate<unsigned>(nodes.all.end / 4),
                        values = allocate<unsigned>(keys.all.end);

  explicit Tree(size_t size) : nodes(allocate<Node>(((size_t)1 << ilogb(size / (double)sizeof(Node))) - 1)) {}

  Result run() const {
    Result total = 0;
    for (const Range strip : strips(nodes)) {
      link_nodes(nodes.host, nodes.device, strip);
      send(nodes, strip);
    }
    for (unsigned batch = 0; batch < BATCHES; batch++) {
      for (const Range strip : strips(keys)) {
        choose_keys(keys.host, strip, batch, nodes.all.end);
        send(keys, strip);
        look_up<<<strip.blocks(), THREADS>>>(values.device, keys.device, nodes.device + nodes.all.end / 2,
                                             strip);
      }
      total += receive_and_sum(values);
    }
    return total;
  }
};
