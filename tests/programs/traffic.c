// Each step moves only what it needs: the arrays together are over 128 MiB.
// stats: mapped_objects=0 bytes_to_device>=16M bytes_to_device<=17M bytes_to_host>=8M bytes_to_host<=10M
#include <string.h>

#include "device.h"

enum { LARGE = 2 << 20, WIDE = LARGE / 4 };

int main(void) {
  // Overwritten: nothing comes down, and 8 MiB go up, once.
  int *p = counted(LARGE, 0);
  for (int i = 0; i < LARGE; i++) p[i] = 1;
  for (int i = 0; i < LARGE; i++) p[i] += 1;
  EXPECT(device_value(p + 5) + device_value(p + 6), 4);
  p = counted(LARGE, 0);
  memset(p, 0, LARGE * sizeof *p);
  EXPECT(device_value(p + 5), 0);

  // Only read: 8 MiB come down, once, though a kernel reads it in between.
  long long sum = 0;
  p = counted(LARGE, 0);
  for (int i = 0; i < LARGE; i++) sum += p[i];
  EXPECT(device_value(p + 1), 1);
  for (const int *at = p; at < p + LARGE; at++) sum -= *at;
  EXPECT(sum, 0);

  // A slice, a column, a short search, a short string and a few bytes of a file.
  p = counted(LARGE, 0);
  for (int i = 1000; i < 1010; i++) p[i] += 1;
  EXPECT(device_value(p + 1000), 1001);
  p = counted(LARGE, 0);
  for (int row = 0; row < 4; row++) sum += p[row * WIDE + 1];
  EXPECT(sum, 6 * WIDE + 4);
  p = counted(LARGE, 0);
  for (int i = 0; i < LARGE; i++)
    if (p[i] == 100) break;
  EXPECT(strlen((char *)counted(LARGE, 'a')), 1);
  EXPECT(fwrite(counted(LARGE, 0), sizeof(int), 10, tmpfile()), 10);

  // Dirty, but wholly replaced on the device; dirty, but copied on the host; and never touched.
  p = counted(LARGE, 0);
  for (int i = 0; i < LARGE; i++) p[i] = 3;
  EXPECT(cudaMemset(p, 0, LARGE * sizeof *p), cudaSuccess);
  EXPECT(device_value(p), 0);
  int *plain = (int *)malloc(LARGE * sizeof *plain);
  p = counted(LARGE, 0);
  for (int i = 0; i < LARGE; i++) p[i] = 4;
  EXPECT(cudaMemcpy(plain, p, LARGE * sizeof *p, cudaMemcpyDeviceToHost), cudaSuccess);
  EXPECT(plain[LARGE - 1], 4);
  free(plain);
  void *untouched;
  EXPECT(adsmMalloc(&untouched, 7 * LARGE * sizeof *p), cudaSuccess);
  EXPECT(device_value((int *)untouched + LARGE), 0);
  puts("ok");
  return 0;
}
