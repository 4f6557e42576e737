// A construct that is not followed is never passed over: everything is mapped, and the user is told.
// stats: mapped_objects=2 bytes_to_device=0
// says: not_followed.cu:11: operator new may return shared memory
#include "device.h"

struct Shared {
  int value = 5;
  static void *operator new(size_t size) {
    void *memory;
    EXPECT(adsmMalloc(&memory, size), cudaSuccess);
    return memory;
  }
  static void operator delete(void *memory) { adsmFree(memory); }
};

int main() {
  Shared *shared = new Shared;
  EXPECT(device_value(&shared->value) + counted(N, 1)[0], 6);
  delete shared;
  puts("ok");
}
