// The host builds a binary search tree, one allocation for each node, and the GPU searches it. A pointer
// means the same on both sides, so nothing is flattened or patched.
#include <adsm.h>
#include <stdio.h>
#include <stdlib.h>

enum { NODES = 2003, QUERIES = 4096, THREADS = 128, MISSING = -1 };

struct node {
  int key, value;
  struct node *left, *right;
};

__global__ void search(int *answers, const struct node *root) {
  const int key = blockIdx.x * blockDim.x + threadIdx.x;
  const struct node *node = root;
  while (node && node->key != key) node = key < node->key ? node->left : node->right;
  answers[key] = node ? node->value : MISSING;
}

static void *allocate(size_t size) {
  void *memory;
  const cudaError_t error = adsmMalloc(&memory, size);
  if (!error) return memory;
  fprintf(stderr, "cannot allocate: %s\n", cudaGetErrorString(error));
  exit(1);
}

static void insert(struct node **place, int key, int value) {
  while (*place) place = key < (*place)->key ? &(*place)->left : &(*place)->right;
  struct node *node = (struct node *)allocate(sizeof *node);
  node->key = key;
  node->value = value;
  node->left = node->right = NULL;
  *place = node;
}

static void destroy(struct node *node) {
  if (!node) return;
  destroy(node->left);
  destroy(node->right);
  adsmFree(node);
}

int main(void) {
  struct node *root = NULL;
  for (int i = 0; i < NODES; i++) {
    const int key = 2 * (i * 1237 % NODES); // each even key once, in a scattered order
    insert(&root, key, key * key);
  }

  int *answers = (int *)allocate(QUERIES * sizeof *answers);
  search<<<QUERIES / THREADS, THREADS>>>(answers, root);
  adsmSync();

  int wrong = 0;
  for (int key = 0; key < QUERIES; key++)
    wrong += answers[key] != (key % 2 || key >= 2 * NODES ? MISSING : key * key);
  printf("key 12 holds %d\n", answers[12]);
  puts(wrong ? "wrong" : "ok");

  destroy(root);
  adsmFree(answers);
  return wrong != 0;
}
