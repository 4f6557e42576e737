// Every pair here merges.
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

#define CHECK(call)                                                                                          \
  do {                                                                                                       \
    const cudaError_t result = (call);                                                                       \
    if (result != cudaSuccess) exit(2);                                                                      \
  } while (0)
#define SHOW(value) printf("%s is %d\n", #value, value)

const int N = 1024;
const size_t BYTES = N * sizeof(int);

template <class T> __global__ void twice(T *data) { data[threadIdx.x] *= 2; }
__global__ void count(int *out) { out[threadIdx.x] = threadIdx.x; }

int sum(const std::vector<int> &values);

void with_checks(int n) {
  const size_t bytes = sizeof(int) * n;
  int *h = (int *)malloc(n * sizeof *h); // the input
  int *d = NULL;
  CHECK(cudaMalloc((void **)&d, bytes));
  for (int i = 0; i < n; i++) h[i] = i;

  // There and back.
  CHECK(cudaMemcpy(d, h, bytes, /* all of it */
                   cudaMemcpyHostToDevice));
  twice<<<1, n>>>(d);
  CHECK(cudaMemcpy(h, d, bytes, cudaMemcpyDeviceToHost));
  printf("%d %zu\n", h[n - 1], sizeof d[0]);
  if (d) {
    cudaFree(d);
    d = NULL;
  }
  free(h);
}

bool with_statuses() {
  int *h = new int[N](), *d;
  cudaError_t status = cudaMalloc(&d, BYTES);
  if (status != cudaSuccess) return false;
  status = cudaMemcpy(d, h, BYTES, cudaMemcpyHostToDevice);
  if (status != cudaSuccess) return false;
  count<<<1, N>>>(d);
  if (cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost) != cudaSuccess) return false;
  printf("%d\n", h[5]);
  delete[] h;
  status = cudaFree(d);
  return status == cudaSuccess;
}

void with_the_device_first() {
  int *d;
  cudaMalloc(&d, BYTES);
  count<<<1, N>>>(d);
  int *h = (int *)malloc(BYTES);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  cudaFree(d);
  assert(h[6] == 6);
  free(h);
}

void with_a_printed_name() {
  int *d;
  cudaMalloc(&d, BYTES);
  count<<<1, N>>>(d);
  int *h = (int *)malloc(BYTES);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  SHOW(h[7]);
  free(h);
  cudaFree(d);
}

void with_a_stream() {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  int *pinned, *d_in, *d_out;
  auto *pageable = static_cast<int *>(malloc(BYTES));
  cudaHostAlloc(&pinned, BYTES, cudaHostAllocDefault);
  cudaMalloc(&d_in, BYTES);
  cudaMalloc(&d_out, BYTES);
  std::iota(pinned, pinned + N, 0);
  cudaMemcpyAsync(d_in, pinned, BYTES, cudaMemcpyHostToDevice, stream);
  twice<<<1, N, 0, stream>>>(d_in);
  count<<<1, N, 0, stream>>>(d_out);
  cudaMemcpyAsync(pinned, d_in, BYTES, cudaMemcpyDeviceToHost, stream);
  cudaMemcpyAsync(pageable, d_out, BYTES, cudaMemcpyDeviceToHost, stream);
  printf("%d %d\n", pinned[8], pageable[8]);
  cudaFreeHost(pinned);
  free(pageable);
  cudaFree(d_in);
  cudaFree(d_out);
}

template <class T> void double_on_device(T *values, int n) {
  T *copy;
  cudaMalloc(&copy, n * sizeof(T));
  cudaMemcpy(copy, values, n * sizeof(T), cudaMemcpyHostToDevice);
  twice<<<1, n>>>(copy);
  cudaMemcpy(values, copy, n * sizeof(T), cudaMemcpyDeviceToHost);
  cudaFree(copy);
}

void with_a_helper() {
  int *whole = (int *)calloc(N, sizeof(int));
  float *real = new float[N / 2];
  whole[9] = 9;
  real[9] = 0.25f;
  double_on_device(whole, N);
  double_on_device(whole, N);
  double_on_device(real, N / 2);
  printf("%d %g\n", whole[9], real[9]);
  free(whole);
  delete[] real;
}

template <bool uploads> int with_a_constant_condition() {
  int *h = (int *)calloc(N, sizeof(int)), *d;
  cudaMalloc(&d, BYTES);
  if (uploads)
    cudaMemcpy(d, h, BYTES, cudaMemcpyHostToDevice);
  else
    puts("no upload");
  return h[0];
}

void with_guarded_frees() {
  for (int round = 0; round < 2; round++) {
    int *h = (int *)malloc(BYTES), *d = NULL;
    cudaMalloc(&d, BYTES);
    if (!h || d == NULL) cudaDeviceReset();
    cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
    if (d != NULL) cudaFree(d);
    if (h) free(h);
  }
}

void with_a_late_vector(int n) {
  int *d;
  CHECK(cudaMalloc(&d, n * sizeof(int)));
  count<<<1, n>>>(d);
  std::vector<int> late(n);
  cudaMemcpy(late.data(), d, n * sizeof(int), cudaMemcpyDeviceToHost);
  printf("%d\n", late[10]);
  cudaFree(d);
}

void with_a_lambda() {
  auto h = new int[N];
  const auto show = [&](int i) { printf("%d\n", h[i]); };
  h[11] = 11;
  int *d;
  cudaMalloc(&d, BYTES);
  cudaMemcpy(d, h, BYTES, cudaMemcpyHostToDevice);
  twice<<<1, N>>>(d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  show(11);
}

class Mirror {
  int *host, *device;
  int length;

public:
  explicit Mirror(int n) : length(n) {
    host = new int[length];
    cudaMalloc(&device, length * sizeof(int));
  }
  ~Mirror() {
    delete[] host;
    cudaFree(device);
  }
  int last() {
    count<<<1, length>>>(device);
    cudaMemcpy(host, device, length * sizeof(int), cudaMemcpyDeviceToHost);
    return host[length - 1];
  }
};

void with_vectors() {
  std::vector<int> h(N, 3), unrelated(N);
  int *d;
  cudaMalloc(&d, h.size() * sizeof(int));
  cudaMemcpy(d, h.data(), BYTES, cudaMemcpyHostToDevice);
  twice<<<1, N>>>(d);
  cudaMemcpy(&h[0], d, BYTES, cudaMemcpyDeviceToHost);
  cudaFree(d);
  printf("%d %d\n", sum(h), unrelated[0]);
}

int sum(const std::vector<int> &values) { return std::accumulate(values.begin(), values.end(), 0); }

int main(int argc, char **) {
  with_checks(argc * N);
  printf("%d\n", with_statuses());
  with_the_device_first();
  with_a_printed_name();
  with_a_stream();
  with_a_helper();
  with_a_constant_condition<true>();
  with_a_constant_condition<false>();
  with_guarded_frees();
  with_a_late_vector(N);
  with_a_lambda();
  Mirror mirror(N);
  printf("%d\n", mirror.last());
  with_vectors();
}
