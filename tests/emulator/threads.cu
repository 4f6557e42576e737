// Grids, shared memory, barriers, warps and atomics.
#include "check.h"

const unsigned ALL = 0xffffffff;

#define EXPECT(condition)                                                                                    \
  if (!(condition)) atomicMax(failed_line, __LINE__)

__global__ void number_cells(int *cells) {
  const int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  const int index = block * blockDim.x * blockDim.y * blockDim.z + thread;
  cells[index] += index;
}

__global__ void share(int *failed_line) {
  __shared__ int fixed[1024];
  extern __shared__ int sized[];
  const int t = threadIdx.x, mirror = blockDim.x - 1 - t;
  fixed[t] = t + blockIdx.x;
  sized[t] = -t;
  __syncthreads();
  EXPECT(fixed[mirror] == mirror + blockIdx.x && sized[mirror] == -mirror);
  EXPECT(__syncthreads_count(t % 4 == 0) == (blockDim.x + 3) / 4);
  EXPECT(__syncthreads_or(t == 40) && !__syncthreads_and(t != 40) && __syncthreads_and(1));
  if (t >= 64) return;
  fixed[t] = 2 * t;
  __syncthreads();
  EXPECT(fixed[63 - t] == 126 - 2 * t);
}

__global__ void warps(int *failed_line) {
  const int lane = threadIdx.x % 32;
  EXPECT(__activemask() == ALL);
  int sum = lane;
  for (int step = 16; step; step /= 2) sum += __shfl_xor_sync(ALL, sum, step);
  EXPECT(sum == 496);
  EXPECT(__shfl_up_sync(ALL, lane, 3, 8) == (lane % 8 < 3 ? lane : lane - 3));
  EXPECT(__shfl_down_sync(ALL, lane * 0.5, 3, 16) == (lane % 16 > 12 ? lane : lane + 3) * 0.5);
  EXPECT(__shfl_sync(ALL, lane, 5, 8) == lane / 8 * 8 + 5);
  EXPECT(__any_sync(ALL, lane == 9) && !__all_sync(ALL, lane != 9) && __uni_sync(ALL, 0));
  EXPECT(__match_any_sync(ALL, lane / 8) == 0xffU << lane / 8 * 8);
  const unsigned odd = __ballot_sync(ALL, lane % 2);
  EXPECT(odd == 0xaaaaaaaa);
  EXPECT(__shfl_sync(lane % 2 ? odd : ~odd, lane, 6 + lane % 2) == 6 + lane % 2);
#if __CUDA_ARCH__ >= 800
  EXPECT(__reduce_add_sync(ALL, lane) == 496 && __reduce_min_sync(ALL, -lane) == -31);
#endif
}

// Relies on the lanes of a warp moving together.
__global__ void reduce_in_step(int *failed_line) {
  __shared__ volatile int cells[64];
  const int t = threadIdx.x;
  cells[t] = t;
  __syncthreads();
  if (t >= 32) return;
#pragma unroll
  for (int step = 32; step; step /= 2) cells[t] += cells[t + step];
  EXPECT(t || cells[0] == 2016);
}

// The second warp only announces that it has written, and exits.
__global__ void hand_over(int *failed_line) {
  __shared__ int cells[32];
  if (threadIdx.x >= 32) {
    cells[threadIdx.x - 32] = blockIdx.x + 1000;
    asm volatile("bar.arrive 1, 64;" ::: "memory");
  } else {
    asm volatile("bar.sync 1, 64;" ::: "memory");
    EXPECT(cells[31 - threadIdx.x] == blockIdx.x + 1000);
  }
}

__global__ void wait_for_a_later_warp(int *flag) {
  if (threadIdx.x == 32) atomicExch(flag, 1);
  if (threadIdx.x == 0)
    while (atomicCAS(flag, 1, 2) != 1) continue;
}

struct Totals {
  int sum, least, greatest;
  unsigned wrapped, unwrapped, any, toggled;
  unsigned long long wide;
  float single;
  double twice;
};

__global__ void accumulate(Totals *totals) {
  __shared__ int block_sum;
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x == 0) block_sum = 0;
  __syncthreads();
  atomicAdd(&block_sum, i);
  atomicMin(&totals->least, -i);
  atomicMax(&totals->greatest, i);
  atomicInc(&totals->wrapped, 6);
  atomicDec(&totals->unwrapped, 6);
  atomicOr(&totals->any, i);
  atomicXor(&totals->toggled, i + 1);
  atomicAdd(&totals->wide, 1ULL << 40);
  atomicAdd(&totals->single, 0.5f);
  atomicAdd(&totals->twice, 0.25);
  __syncthreads();
  if (threadIdx.x == 0) atomicSub(&totals->sum, block_sum);
}

int main() {
  const int count = 2 * 3 * 4 * 5 * 3 * 2;
  int *cells = device_zeros<int>(count), *failed_line = device_zeros<int>(1), *flag = device_zeros<int>(1);
  number_cells<<<dim3(2, 3, 4), dim3(5, 3, 2)>>>(cells);
  const std::vector<int> numbers = fetch(cells, count);
  for (int i = 0; i < count; i++) CHECK(numbers[i] == i);

  for (int threads : {70, 1024}) share<<<3, threads, threads * sizeof(int)>>>(failed_line);
  warps<<<2, 96>>>(failed_line);
  hand_over<<<2, 64>>>(failed_line);
  reduce_in_step<<<2, 64>>>(failed_line);
  const int line = fetch(failed_line, 1)[0];
  if (line) printf("%s:%d: failed on the device\n", __FILE__, line);
  CHECK(line == 0);

  wait_for_a_later_warp<<<1, 64>>>(flag);
  CHECK(fetch(flag, 1)[0] == 2);

  Totals *totals = device_zeros<Totals>(1);
  accumulate<<<10, 100>>>(totals);
  const Totals t = fetch(totals, 1)[0];
  CHECK(t.sum == -499500 && t.least == -999 && t.greatest == 999 && t.wrapped == 6 && t.unwrapped == 1);
  CHECK(t.any == 1023 && t.toggled == 1000 && t.wide == 1000ULL << 40 && t.single == 500 && t.twice == 250);
  puts("ok");
}
