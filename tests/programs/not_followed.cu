// A construct that is not followed is never passed over: everything is mapped, and the user is told.
// stats: mapped_objects=1 bytes_to_device=0
// says: not_followed.cu:11: the library keeps a way to shared memory
#include <functional>

#include "device.h"

int main() {
  int *p = counted(N, 1);
  // The function object loads *p whenever it is called, in the library's own code.
  const std::function<int()> later = std::bind(std::negate<int>(), std::ref(*p));
  add_on_device(p, 1, 5);
  EXPECT(later(), -6);
  puts("ok");
}
