// An everyday use of Thrust.
#include <cstdio>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/reduce.h>
#include <thrust/sort.h>

int main() {
  thrust::host_vector<int> values(1 << 20);
  for (size_t i = 0; i < values.size(); i++) values[i] = static_cast<int>(i * 7919 % 1000);
  thrust::device_vector<int> on_device = values;
  thrust::sort(on_device.begin(), on_device.end());
  std::printf("%d\n", thrust::reduce(on_device.begin(), on_device.end()));
}
