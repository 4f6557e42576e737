// GMAC's C++ interface. What a new-expression builds must reach the device.
#include <gmac/cuda>

#include "device.h"

struct Cell {
  int value = 5;
};

__global__ void twice(int *values) { values[threadIdx.x] *= 2; }

int main() {
  int *array = new (gmac::allocator) int[N], *one = new (gmac::allocator) int(21);
  Cell *cells = new (gmac::allocator) Cell[N];
  for (int i = 0; i < N; i++) array[i] = i;
  twice<<<1, 32>>>(gmac::ptr(array));
  twice<<<1, 1>>>(gmacPtr(one));
  EXPECT(gmac::threadSynchronize(), gmacSuccess);
  EXPECT(array[31] + *one, 62 + 42);
  EXPECT(device_value(&cells[N - 1].value), 5);

  int *other;
  EXPECT(gmac::malloc((void **)&other, N * sizeof(int)), gmacSuccess);
  add_on_device(array, N, 1);
  gmac::memcpy(other, array, N * sizeof(int));
  gmac::memset(other, 0, sizeof(int));
  add_on_device(other, N, 1);
  EXPECT(other[0] + other[N - 1], 1 + N + 1);
  gmac::sendReceive(pthread_self());

  twice<<<1, 100000>>>(array);
  EXPECT(gmac::threadSynchronize() != gmacSuccess && gmac::getLastError() != gmacSuccess, true);
  EXPECT(gmac::free(array) + gmac::free(one) + gmac::free(cells) + gmac::free(other), gmacSuccess);
  puts("ok");
}
