// Every way that an expression reads or writes memory.
// stats: mapped_objects=0 bytes_to_device>=1 bytes_to_host>=1
#include <string.h>

#include "device.h"

struct pair {
  int first, second;
};

struct record {
  struct pair pair;
  int row[4];
  union {
    int number;
    unsigned char bytes[4];
  };
  unsigned low : 4, high : 28;
  struct record *next;
};

struct __attribute__((packed)) packed {
  char tag;
  struct __attribute__((packed)) {
    int value;
  } inner;
};

typedef long long unaligned __attribute__((aligned(4)));
typedef int quad __attribute__((vector_size(16)));

static int *global;

static int sum_of(struct pair pair) { return pair.first + pair.second; }
static struct pair pair_at(const struct pair *pair) { return *pair; }
static int second_of(const int array[N]) { return array[1]; }
static int walk(int array[], int steps) {
  int *copy = array + 1;
  array += steps;
  array++;
  return *array + *(steps ? array : copy) + *copy;
}
static int tick(void) {
  add_on_device(global, N, 10);
  return 7;
}

static void reads(void) {
  EXPECT(counted(N, 1)[5], 6);
  EXPECT(5 [counted(N, 2)], 7);
  EXPECT(*(counted(N, 3) + N - 1), N + 2);
  EXPECT(second_of(counted(N, 4)), 5);
  EXPECT(walk(counted(N, 5), BLOCK_INTS), 2 * (BLOCK_INTS + 6) + 6);
  int *index = counted(N, 6), *table = counted(N, 7);
  EXPECT(table[index[BLOCK_INTS]], BLOCK_INTS + 13);
  int *left = counted(N, 8), *right = counted(N, 9);
  EXPECT(left[0] > 100 ? left[1] : right[1], 10);
  EXPECT(counted(N, 10)[0] ?: 1, 10);
  EXPECT(((void)tick, counted(N, 11)[0]), 11);
  EXPECT(({ counted(N, 12)[0]; }), 12);
  int listed[] = {counted(N, 13)[0], counted(N, 14)[0]};
  EXPECT(listed[0] + listed[1], 27);
  // One value may lie across two blocks.
  long long straddling = *(unaligned *)(counted(N, 0) + BLOCK_INTS - 1);
  EXPECT(straddling >> 32, BLOCK_INTS);
  EXPECT(sizeof global[1000000], sizeof(int));
}

static void writes(void) {
  int *p = counted(N, 0);
  p[0] = 50;
  p[BLOCK_INTS] += 2;
  p[2 * BLOCK_INTS]++;
  --(p[3 * BLOCK_INTS]);
  EXPECT(device_value(p) + device_value(p + 1), 51);
  EXPECT(device_value(p + BLOCK_INTS), BLOCK_INTS + 2);
  EXPECT(device_value(p + 2 * BLOCK_INTS), 2 * BLOCK_INTS + 1);
  EXPECT(device_value(p + 3 * BLOCK_INTS), 3 * BLOCK_INTS - 1);

  int *a = counted(N, 0), *b = counted(N, 0), *at = a, i = 0;
  EXPECT(a[5] = b[6] = 9, 9);
  *at++ = b[i++]++ + 3;
  EXPECT(at - a + i, 2);
  EXPECT(device_value(a + 5) + device_value(b + 6) + device_value(a) + device_value(b), 22);
  EXPECT(__atomic_fetch_add(counted(N, 4), 1, __ATOMIC_SEQ_CST), 4);
  __sync_fetch_and_add(p = counted(N, 4), 3);
  EXPECT(device_value(p), 7);
}

static void launch_inside_a_store(void) {
  global = counted(N, 0);
  global[1] = tick();
  global[2] += tick() - 7 + 100;
  EXPECT(device_value(global + 1), 17);
  EXPECT(device_value(global + 2) >= 112, 1);
  EXPECT(global[3], 23);
}

static void structs(void) {
  struct pair local = *(struct pair *)counted(N, 1), *target = (struct pair *)counted(N, 0);
  EXPECT(local.first + local.second, 3);
  EXPECT(sum_of(((struct pair *)counted(N, 2))[1]), 9);
  EXPECT(pair_at((struct pair *)counted(N, 3)).second, 4);
  target[1] = local;
  target[BLOCK_INTS] = *(struct pair *)counted(N, 70);
  EXPECT(device_value(&target[1].second) + device_value(&target[BLOCK_INTS].second), 73);

  EXPECT(((struct record *)counted(N, 1))->pair.second, 2);
  EXPECT(((struct record *)counted(N, 1))->row[2], 5);
  EXPECT(((struct record *)counted(N, 1))->bytes[0], 7);
  EXPECT((*(struct record *)counted(N, 0x120 - 7)).high, 0x12);
  struct record *record = (struct record *)counted(N, 0), *other = (struct record *)counted(N, 0);
  record->low = 2;
  record->next = other;
  record->next->number = 33;
  EXPECT(device_value(&record->number + 1) + device_value(&other->number), 35);

  struct packed *packed = (struct packed *)counted(N, 0);
  EXPECT(packed->inner.value, 1 << 24);
  packed[4 * BLOCK_INTS / 5 + 1].inner.value = 5;
  EXPECT(device_value((int *)packed + BLOCK_INTS + 1) & 0xffff, 5 << 8 | 1);

  quad *quads = (quad *)counted(N, 0);
  quads[1][2] += 100;
  EXPECT(device_value((int *)quads + 6), 106);
}

static void private_pointers_that_turn_shared(void) {
  int local[2] = {1, 2}, *p = local, *q = local, **alias = &q;
  EXPECT(p[0] + q[0], 2);
  p = counted(N, 20);
  *alias = counted(N, 30);
  int *copy = p;
  EXPECT(copy[0] + q[0], 50);
  unsigned long disguised = (unsigned long)counted(N, 40);
  EXPECT(*(int *)disguised, 40);
  EXPECT(*((int *)0 + (unsigned long)counted(N, 50) / sizeof(int)), 50);
}

static __attribute__((noinline)) int from_either(int is_first, int *a, int *b, const char *text) {
  return (is_first ? a : b)[strlen(text + 1 - is_first)];
}

static void chosen_base(void) {
  EXPECT(from_either(1, counted(N, 10), counted(N, 20), (char *)counted(N, 0x414141)), 13);
  EXPECT(from_either(0, counted(N, 10), counted(N, 20), (char *)counted(N, 0x414141)), 22);
}

int main(void) {
  chosen_base();
  reads();
  writes();
  launch_inside_a_store();
  structs();
  private_pointers_that_turn_shared();
  puts("ok");
  return 0;
}
