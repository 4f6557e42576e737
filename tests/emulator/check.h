// Checks for the emulator's test programs. The first that fails ends the program.
#ifndef CHECK_H
#define CHECK_H

#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(condition)                                                                                     \
  do {                                                                                                       \
    if (!(condition)) {                                                                                      \
      printf("%s:%d: failed: %s\n", __FILE__, __LINE__, #condition);                                         \
      fflush(stdout);                                                                                        \
      _Exit(1);                                                                                              \
    }                                                                                                        \
  } while (0)

#define OK(call) CHECK((call) == 0)

// Checks that a call fails with `error`, and that it is the last error.
#define FAILS(call, error) CHECK((call) == (error) && cudaGetLastError() == (error))

template <class T> T *device_zeros(size_t count) {
  T *pointer;
  OK(cudaMalloc(&pointer, count * sizeof(T)));
  OK(cudaMemset(pointer, 0, count * sizeof(T)));
  return pointer;
}

template <class T> T *device_copy(const std::vector<T> &values) {
  T *pointer = device_zeros<T>(values.size());
  OK(cudaMemcpy(pointer, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
  return pointer;
}

template <class T> std::vector<T> fetch(const T *pointer, size_t count) {
  std::vector<T> values(count);
  OK(cudaGetLastError());
  OK(cudaMemcpy(values.data(), pointer, count * sizeof(T), cudaMemcpyDeviceToHost));
  return values;
}

#endif
