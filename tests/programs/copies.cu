// Each copy and memset sees the host's latest stores, and the host sees what each of them writes.
// stats: mapped_objects=0
#include "device.h"

enum { SIZE = N * sizeof(int), WIDTH = 250, PITCH = WIDTH * sizeof(int), ROWS = N / WIDTH };

__device__ int symbol[4];

// An array whose current copy is the host's, with element i at i + first.
static int *dirty(int first) {
  int *p = counted(N, 0);
  for (int i = 0; i < N; i++) p[i] = i + first;
  return p;
}

static void ok(cudaError_t error) { EXPECT(error, cudaSuccess); }

static void linear(cudaStream_t stream) {
  int *to = dirty(0);
  ok(cudaMemcpy(to + 1, dirty(100), SIZE - 2 * sizeof(int), cudaMemcpyHostToHost));
  EXPECT(to[0] + to[1] + to[N - 1], 100 + N - 1);
  to = dirty(0);
  ok(cudaMemcpyAsync(to, dirty(200), SIZE, cudaMemcpyHostToDevice, stream));
  ok(cudaStreamSynchronize(stream));
  EXPECT(to[N - 1], N + 199);
  to = dirty(0);
  ok(cudaMemcpy(to, to + N / 2, SIZE / 2, cudaMemcpyDefault));
  EXPECT(to[1], N / 2 + 1);
  ok(cudaMemcpyPeer(to, 0, dirty(300), 0, SIZE));
  EXPECT(to[1], 301);

  int *pinned;
  ok(cudaMallocHost(&pinned, SIZE));
  ok(cudaMemcpyAsync(pinned, dirty(400), SIZE, cudaMemcpyDeviceToHost, stream));
  ok(cudaMemcpyAsync(to, pinned, SIZE, cudaMemcpyHostToDevice, stream));
  ok(cudaStreamSynchronize(stream));
  EXPECT(pinned[5] + to[6], 811);

  void *targets[] = {to, to + BLOCK_INTS};
  const void *sources[] = {dirty(500), dirty(600)};
  size_t sizes[] = {sizeof(int), sizeof(int)}, first = 0;
  cudaMemcpyAttributes attributes = {};
  attributes.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
  ok(cudaMemcpyBatchAsync(targets, sources, sizes, 2, &attributes, &first, 1, stream));
  ok(cudaStreamSynchronize(stream));
  EXPECT(to[0] + to[BLOCK_INTS], 1100);
}

static void symbols(cudaStream_t stream) {
  int *to = dirty(0);
  ok(cudaMemcpyToSymbol(symbol, dirty(10), sizeof symbol));
  ok(cudaMemcpyFromSymbol(to, symbol, sizeof(int), sizeof(int)));
  EXPECT(to[0] + to[1], 12);
  ok(cudaMemcpyToSymbolAsync(symbol, dirty(20), sizeof symbol, 0, cudaMemcpyHostToDevice, stream));
  ok(cudaMemcpyFromSymbolAsync(to, symbol, sizeof symbol, 0, cudaMemcpyDeviceToHost, stream));
  ok(cudaStreamSynchronize(stream));
  EXPECT(to[3] + to[4], 27);
}

static void pitched(cudaStream_t stream) {
  int *to = dirty(0);
  ok(cudaMemcpy2D(to, PITCH, dirty(1000), PITCH, sizeof(int), ROWS, cudaMemcpyHostToHost));
  EXPECT(to[N - WIDTH] - to[N - WIDTH + 1], 999);
  EXPECT(to[BLOCK_INTS + 1], BLOCK_INTS + 1);
  to = dirty(0);
  ok(cudaMemcpy2DAsync(to, PITCH, dirty(2000), PITCH, PITCH, ROWS, cudaMemcpyDefault, stream));
  ok(cudaStreamSynchronize(stream));
  EXPECT(to[N - 1], N + 1999);

  cudaMemcpy3DParms box = {};
  box.srcPtr = make_cudaPitchedPtr(dirty(3000), PITCH, PITCH, ROWS / 4);
  box.dstPtr = make_cudaPitchedPtr(to = dirty(0), PITCH, PITCH, ROWS / 4);
  box.srcPos = make_cudaPos(0, 0, 2);
  box.dstPos = make_cudaPos(0, 1, 2);
  box.extent = make_cudaExtent(PITCH, 2, 2);
  box.kind = cudaMemcpyHostToDevice;
  ok(cudaMemcpy3D(&box));
  EXPECT(to[3 * N / 4 + WIDTH] - to[3 * N / 4], 3000);
}

static void memsets(cudaStream_t stream) {
  int *p = dirty(1);
  ok(cudaMemsetAsync(p + 1, 0, SIZE - 2 * sizeof(int), stream));
  ok(cudaStreamSynchronize(stream));
  EXPECT(p[0] + p[BLOCK_INTS] + p[N - 1], 1 + N);
  ok(cudaMemset2D(p = dirty(1), PITCH, 0, sizeof(int), ROWS));
  EXPECT(p[N / 2] + p[N / 2 + 1], N / 2 + 2);
  ok(cudaMemset3D(make_cudaPitchedPtr(p = dirty(1), PITCH, PITCH, ROWS / 2), 0,
                  make_cudaExtent(PITCH, 1, 2)));
  EXPECT(p[N / 2] + p[BLOCK_INTS], BLOCK_INTS + 1);
}

static __global__ void raise_flag(int *flag) { *flag = 1; }

// The source is current on the host, so the copy itself has no need of the device.
static void blocking_copy_follows_the_legacy_stream() {
  int *from = dirty(7), *flag, value = 0;
  ok(cudaMallocHost(&flag, sizeof *flag));
  *flag = 0;
  raise_flag<<<1, 1, 0, cudaStreamLegacy>>>(flag);
  ok(cudaMemcpy(&value, from, sizeof value, cudaMemcpyDefault));
  EXPECT(value + *flag, 8);
}

static void refusals() {
  int *p = dirty(1);
  EXPECT(cudaMemset(p, 0, SIZE + 1), cudaErrorInvalidValue);
  EXPECT(cudaGetLastError(), cudaErrorInvalidValue);
  EXPECT(cudaMemcpy(p, dirty(0), SIZE, (cudaMemcpyKind)77), cudaErrorInvalidMemcpyDirection);
  EXPECT(cudaGetLastError(), cudaErrorInvalidMemcpyDirection);
  EXPECT(p[BLOCK_INTS] + device_value(p + BLOCK_INTS), 2 * BLOCK_INTS + 2);
}

int main() {
  cudaStream_t stream;
  ok(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  linear(stream);
  symbols(stream);
  pitched(stream);
  memsets(stream);
  blocking_copy_follows_the_legacy_stream();
  refusals();
  puts("ok");
}
