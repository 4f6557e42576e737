// Loops that have a second version for private memory, and reads that share a check. Every function is given
// shared memory by each way that there is for it, with the rest private.
#include <vector>

#include "device.h"

#define APART __attribute__((noinline)) static

static int own[N];

static int *restored(int *array) {
  for (int i = 0; i < N; i++) array[i] = i;
  return array;
}

// A copy in shared memory, whose host side is stale.
template <class T> static T &shared(const T &value) {
  T *copy;
  EXPECT(adsmMalloc(&copy, sizeof *copy), cudaSuccess);
  EXPECT(cudaMemcpy((void *)copy, &value, sizeof value, cudaMemcpyHostToDevice), cudaSuccess);
  return *copy;
}

class Row {
public:
  explicit Row(int *cells) : cells_(cells) {}
  int &operator[](int i) { return cells_[i]; }
  int at(int i) const { return cells_[i]; }
  int size() const { return size_; }
  int scattered() const {
    int total = 0;
    for (int i = 0; i < 4; i++) total += cells_[i * i];
    return total;
  }

private:
  int size_ = 4;
  int *cells_;
};

struct Padding {
  int *unused = own;
  long more = 0;
};
struct Derived : Padding, Row {
  explicit Derived(int *cells) : Row(cells) {}
};
struct Nested {
  Padding padding;
  Row row;
};
struct Table {
  int *cells;
  int &first;
  Table *next;
};

static int *global = own;
static inline int global_at(int i) { return global[i]; }
static inline int cell_of(const Table *table, int i) { return table->cells[i]; }

APART int by_accessor(const Row &row) {
  int total = 0;
  for (int i = 0; i < row.size(); i++) total += row.at(i * i);
  return total;
}
APART int by_base(const Derived &row) {
  int total = 0;
  for (int i = 0; i < 4; i++) total += row.at(i * i);
  return total;
}

APART int by_member(const Nested &nested) {
  int total = 0;
  for (int i = 0; i < 4; i++) total += nested.row.at(i * i);
  return total;
}

APART int by_pointer(const Table *table) {
  int total = 0;
  for (int i = 0; i < 4; i++) total += cell_of(table, i * i);
  return total;
}

APART int by_link(const Table &table) {
  int total = 0;
  for (int i = 0; i < 4; i++) total += table.next->cells[i * i];
  return total;
}

APART int by_reference(const Table &table) {
  int total = 0;
  for (int i = 0; i < 4; i++) total += (&table.first)[i * i];
  return total;
}

APART int by_global() {
  int total = 0;
  for (int i = 0; i < 4; i++) total += global[i * i];
  return total;
}

APART int by_hidden_global() {
  int total = 0;
  for (int i = 0; i < 4; i++) total += global_at(i * i);
  return total;
}

APART int by_number(size_t address) {
  int total = 0;
  for (int i = 0; i < 4; i++) total += ((int *)address)[i * i];
  return total;
}

APART int by_array(int *const *rows) {
  int total = 0;
  for (int i = 0; i < 4; i++) total += rows[i / 3][i * i];
  return total;
}

APART int by_vector(const std::vector<int *> &rows) {
  int total = 0;
  for (int i = 0; i < 4; i++) total += rows[i / 3][i * i];
  return total;
}

template <class Vector> APART int by_template(const Vector &cells) {
  int total = 0;
  for (int i = 0; i < 4; i++) total += cells[i * i];
  return total;
}

APART int by_change(int *p, int *q) {
  int total = 0;
  for (int i = 0; i < 4; i++, p = q) total += p[i * i];
  return total;
}

APART int by_late_setting(int *p, int *q) {
  int total = 0, *at = q;
  for (int i = 0; i < 4; i++) {
    if (i == 3) at = p;
    total += at[i * i];
  }
  return total;
}

APART int by_other_branch(int *p, int *q) {
  int total = 0, *at = q;
  for (int i = 0; i < 5; i++)
    if (i == 4)
      at = p;
    else
      total += at[i * i];
  return total;
}

union Address {
  int *cells;
  unsigned halves[2];
};

APART int by_union(Address &address, size_t number) {
  int total = 0;
  for (int i = 0; i < 4; i++) {
    address.halves[0] = number, address.halves[1] = number >> 32;
    total += address.cells[i * i];
  }
  return total;
}

APART int by_step(const Table *tables) {
  int total = 0;
  for (int i = 0; i < 4; i++) {
    total += tables->cells[i * i];
    tables += i == 2;
  }
  return total;
}

APART int by_bytes(Table &table, const unsigned char *address) {
  int total = 0;
  for (int i = 0; i < 4; i++) {
    for (size_t at = 0; at < sizeof(int *); at++) ((unsigned char *)&table)[at] = address[at];
    total += table.cells[i * i];
  }
  return total;
}

APART int by_copy(const Table *tables) {
  int total = 0;
  for (int i = 0; i < 4; i++) {
    const Table table = tables[i / 3];
    total += table.cells[i * i];
  }
  return total;
}

template <class Iterator> APART int by_iterator(Iterator cells) {
  int total = 0;
  for (int i = 0; i < 4; i++) total += *(cells + i * i);
  return total;
}

APART void store(Row &row) {
  for (int i = 0; i < row.size(); i++) row[i * i] = -i;
}

APART int never_follows(const Table *table, int count) {
  int total = 0;
  for (int i = 0; i < count; i++) total += table->cells[i * i];
  for (int i = 0; i < 4; i++) total += count ? cell_of(table, i * i) : 0;
  return total;
}

APART int line_inside(const int *p) {
  int total = 0;
  for (int i = 0; i < 1; i++) // the copy of a loop stands on its first line
    total += p[i * i] + __LINE__;
  return total - __LINE__;
}

static void reach(int *(*cells)()) {
  enum { SQUARES = 0 + 1 + 4 + 9 };
  EXPECT(by_accessor(Row(cells())), SQUARES);
  EXPECT(by_accessor(shared(Row(cells()))), SQUARES);
  EXPECT(Row(cells()).scattered(), SQUARES);
  EXPECT(shared(Row(cells())).scattered(), SQUARES);
  EXPECT(by_base(Derived(cells())), SQUARES);
  EXPECT(by_member(Nested{{}, Row(cells())}), SQUARES);

  Table tables[] = {{own, *cells(), &tables[1]}, {cells(), *own, nullptr}};
  EXPECT(by_reference(tables[0]), SQUARES);
  EXPECT(by_pointer(&tables[1]), SQUARES);
  tables[1].cells = cells();
  EXPECT(by_pointer(&shared(tables[1])), SQUARES);
  tables[1].cells = cells();
  EXPECT(by_link(tables[0]), SQUARES);
  tables[1].cells = cells();
  EXPECT(by_step(tables), SQUARES);
  tables[1].cells = cells();
  EXPECT(by_copy(tables), SQUARES);
  int *rows[] = {own, cells()};
  EXPECT(by_bytes(tables[0], (unsigned char *)&rows[1]), SQUARES);
  rows[1] = cells();
  EXPECT(by_array(rows), SQUARES);
  EXPECT(by_vector({own, cells()}), SQUARES);

  global = cells();
  EXPECT(by_global(), SQUARES);
  global = cells();
  EXPECT(by_hidden_global(), SQUARES);
  EXPECT(by_number((size_t)cells()), SQUARES);
  EXPECT(by_change(own, cells()), SQUARES);
  EXPECT(by_late_setting(own, cells()), SQUARES);
  EXPECT(by_other_branch(own, cells()), SQUARES);
  Address address = {own};
  EXPECT(by_union(address, (size_t)cells()), SQUARES);
  EXPECT(by_iterator(std::vector<int>::iterator(cells())), SQUARES);
  EXPECT(line_inside(cells()), -1);
}

struct Pair {
  int first, second;
};

static int stirred(int *cells) { return add_on_device(cells, 2, 10), 0; }

APART int both(const Pair *pair) { return pair->first * 1000 + pair->second; }
APART int either(const Pair &pair) { return pair.first > 5 ? pair.first : pair.second; }
APART int across_launch(Pair *pair) { return pair->first && !stirred(&pair->first) ? pair->second : 0; }
APART int across_step(const Pair *pair, const Pair *other) {
  return pair->first && (pair = other) ? pair->second : 0;
}

static void share_checks() {
  // The second member lies in the next block.
  EXPECT(both((Pair *)(counted(N, 0) + BLOCK_INTS - 1)), (BLOCK_INTS - 1) * 1000 + BLOCK_INTS);
  EXPECT(either(*(Pair *)counted(2, 3)), 4);
  EXPECT(across_launch((Pair *)counted(2, 3)), 14);
  EXPECT(across_step((Pair *)counted(2, 3), (Pair *)counted(N, 7)), 8);
}

int main() {
  restored(own);
  reach([] { return +own; });
  reach([] { return counted(N, 0); });
  share_checks();
  EXPECT(never_follows((Table *)(1 << 20), 0), 0);

  std::vector<int, adsm::allocator<int>> cells(own, own + 16);
  add_on_device(cells.data(), 16, 1);
  EXPECT(by_template(cells) - by_template(std::vector<int>(own, own + 16)), 4);

  int *stored = counted(N, 0);
  Row row(stored);
  store(row);
  EXPECT(device_value(stored + 9) + device_value(stored + 8), 5);
  puts("ok");
}
