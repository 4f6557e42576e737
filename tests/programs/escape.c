// An object whose pointer the C library keeps becomes mapped, at its address and with its contents.
// Its neighbours in other chunks stay on the device.
// stats: mapped_objects=1 bytes_to_host>=1
// says: escape.c:17: an object is mapped
#include "device.h"

enum { LARGE = 1 << 20 };

int main(void) {
  int *kept = counted(LARGE, 'a'), *bystander = counted(LARGE, 0);
  kept[BLOCK_INTS] = -5;

  // The stream reads the array long after this call, with no check.
  const size_t size = LARGE * sizeof *kept;
  FILE *stream;

  stream = fmemopen(kept, size, "r");
  setbuf(stream, NULL);
  EXPECT(fgetc(stream), 'a');
  add_on_device(kept, LARGE, 1);
  fseek(stream, 100000 * sizeof *kept, SEEK_SET);
  EXPECT(fgetc(stream), (100000 + 'b') & 0xff);
  EXPECT(device_value(kept + BLOCK_INTS) + bystander[1], -3);
  fclose(stream);
  EXPECT(adsmFree(kept), cudaSuccess);
  EXPECT(counted(LARGE, 2)[0], 2);
  puts("ok");
  return 0;
}
