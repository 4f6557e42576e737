// An object that crosses often is pinned, and goes on behaving as before.
// stats: mapped_objects=1 bytes_to_host>=100M
// says: mapped
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "device.h"

enum { COUNT = (5 << 20) / sizeof(int) + 3, ROUNDS = 10 };

static volatile int count = COUNT;

// Its second view makes it a shared mapping.
static bool is_pinned(const int *cells) {
  FILE *maps = fopen("/proc/self/maps", "r");
  bool found = false;
  char line[512], rights[8];
  for (size_t begin, end; fgets(line, sizeof line, maps);)
    if (sscanf(line, "%zx-%zx %7s", &begin, &end, rights) == 3 && begin == (size_t)cells)
      found = rights[3] == 's';
  fclose(maps);
  return found;
}

static bool has_arena() {
  return strcmp(getenv("ADSM_PROTOCOL") ? getenv("ADSM_PROTOCOL") : "", "mapped") != 0;
}

static void go_round(int *cells, int rounds) {
  for (int round = 0; round < rounds; round++) {
    const int n = count;
    for (int i = 0; i < n; i++) cells[i] += 2;
    add_on_device(cells, COUNT, -1);
  }
}

static void expect_counted(const int *cells, int first) {
  int wrong = 0;
  for (int i = 0; i < COUNT; i++) wrong += cells[i] != i + first;
  EXPECT(wrong, 0);
}

static int *pinned() {
  int *cells = counted(COUNT, 0);
  go_round(cells, 2);
  EXPECT(has_arena() && is_pinned(cells), false);
  go_round(cells, ROUNDS - 2);
  EXPECT(!has_arena() || is_pinned(cells), true);
  expect_counted(cells, ROUNDS);
  return cells;
}

// The child keeps what there was at the fork, whatever the parent does next.
static void forks(int *cells) {
  int ends[2], status = 0;
  char signal = 0;
  EXPECT(pipe(ends), 0);
  if (!fork()) _exit(read(ends[0], &signal, 1) != 1 || cells[5] != 5 + ROUNDS || is_pinned(cells));
  go_round(cells, 1);
  EXPECT(write(ends[1], &signal, 1), 1);
  wait(&status);
  EXPECT(status, 0);
  expect_counted(cells, ROUNDS + 1);
}

int main() {
  int *cells = pinned(), *small = counted(N, 0);
  if (has_arena()) forks(cells);

  // Parts of it, beside an object that is not pinned.
  cells[7] = small[7] = cells[COUNT - 1] = -1;
  stir();
  EXPECT(device_value(cells + 7) + device_value(small + 7) + cells[COUNT - 1], -3);
  EXPECT(adsmFree(cells), cudaSuccess);

  cells = pinned();
  EXPECT(cudaDeviceReset(), cudaSuccess);

  cells = pinned();
  fclose(fmemopen(cells, 1, "r"));
  go_round(cells, 1);
  expect_counted(cells, ROUNDS + 1);
  EXPECT(adsmFree(cells), cudaSuccess);
  puts("ok");
}
