#!/usr/bin/env bats
# Which pairs adsm-convert merges, and the text that it writes for them.
load common

INPUTS=$ROOT/tests/convert

report() { jq -r "$1" report.json; }

# A program that doubles an array on the device, with these statements around the kernel.
doubling_program() {
  cat <<END
#include <stdio.h>
#include <stdlib.h>
__global__ void twice(int *data) { data[threadIdx.x] *= 2; }
int main() {
  int *h = (int *)calloc(8, sizeof(int)); /* caf$(printf '\351') */
  int *d;
  cudaMalloc(&d, 32);
  cudaMemcpy(d, h, 32, cudaMemcpyHostToDevice);
  twice<<<1, 8>>>(d);
  ${1:-}
  cudaMemcpy(h, d, 32, cudaMemcpyDeviceToHost);
  printf("%d\n", h[0]);
}
END
}

@test "merged pairs have one name, keep their comments and waits, and print what they did" {
  adsm-convert "$INPUTS/merges" -o out --json report.json
  diff "$INPUTS/merges.expected" out/merges.cu
  [[ $(report .totals.pairs_kept) == 0 ]]
  adsmcc -deviceemu out/merges.cu -o program
  run -0 runs_with 0
  [[ $output == $'2046 4\n5\n1\nh[7] is 7\n16 8\n36 0.5\nno upload\n10\n22\n1023\n6144 0' ]]
  (($(counter bytes_to_device) > 0 && $(counter bytes_to_host) > 0))
  [[ $(adsm-convert out --diff 2>/dev/null) == '' ]]
}

@test "each pair that must stay is reported at its line, with its cause" {
  adsm-convert "$INPUTS/stays" -o out --json report.json
  cmp "$INPUTS/stays/stays.cu" out/stays.cu
  grep -n '// stays: ' out/stays.cu | sed 's|:.*// stays:||' >expected
  report '.projects[0].kept | sort_by(.line)[] | "\(.line) \(.cause)"' | diff expected -
}

@test "pairs in a struct and in globals merge across the files of a C program" {
  adsm-convert "$INPUTS/c_project" -o out
  run -1 grep -rE 'cudaMemcpy|device|d_steps' out
  adsmcc -deviceemu out/main.c out/advance.cu -o program
  run -0 runs_with 0
  [[ $output == 2046 && $(counter bytes_to_device) == 8192 && $(counter bytes_to_host) == 4096 ]]
}

@test "a file converts alike however it was saved" {
  mkdir plain windows
  doubling_program >plain/a.cu
  { printf '\357\273\277' && doubling_program | sed 's/$/\r/' | head -c -2; } >windows/a.cu
  adsm-convert plain/a.cu -o plain.cu
  adsm-convert windows/a.cu -o windows.cu
  lacks "$(<plain.cu)" cudaMemcpy
  { printf '\357\273\277' && sed 's/$/\r/' plain.cu | head -c -2; } | cmp - windows.cu
}

@test "nothing merges in a program whose work does not run where it is written" {
  doubling_program 'cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal);' >a.cu
  run -0 adsm-convert a.cu -o out.cu
  contains "$output" 'a.cu:10: kept h and d: the program captures a stream'
  doubling_program '#pragma omp barrier' >a.cu
  run -0 adsm-convert a.cu --dry-run -- -Xcompiler -fopenmp
  contains "$output" 'on several threads with OpenMP'
}

@test "beside a stream that a copy does not wait for, the wait that is left is no wider" {
  doubling_program 'cudaStream_t s; cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);' >a.cu
  adsm-convert a.cu -o out.cu
  contains "$(<out.cu)" 'cudaStreamSynchronize(0);'
  lacks "$(<out.cu)" adsmSync
}

@test "a merge that would not compile is left out, and the others are made" {
  cat >a.cu <<'END'
#include <stdlib.h>
int *h_a, *d_a;
int main() {
  int *h_b = (int *)calloc(1, 32), *d_b;
  h_a = (int *)calloc(1, 32);
  cudaMalloc(&d_a, 32);
  cudaMalloc(&d_b, 32);
  cudaMemcpy(d_a, h_a, 32, cudaMemcpyHostToDevice);
  cudaMemcpy(d_b, h_b, 32, cudaMemcpyHostToDevice);
  return sizeof *d_a - 4;
}
END
  run -0 adsm-convert a.cu -o out.cu
  contains "$output" 'kept h_a and d_a: merged, it would not compile'
  lacks "$(<out.cu)" d_b
}

@test "a download that waited for a memset leaves a wait, which mapped memory needs" {
  doubling_program 'cudaDeviceSynchronize(); cudaMemset(d, 1, 32);' >a.cu
  adsm-convert a.cu -o out.cu
  contains "$(<out.cu)" $'cudaMemset(h, 1, 32);\n  adsmSync();'
}

@test "a refill merges behind a wait for the kernel's own stream" {
  cat >a.cu <<'END'
#include <stdlib.h>
__global__ void look(const int *data) { atomicAdd((int *)0, data[0]); }
int main() {
  int *h = (int *)calloc(1, 32), *d;
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaMalloc(&d, 32);
  cudaMemcpyAsync(d, h, 32, cudaMemcpyHostToDevice, stream);
  look<<<1, 1, 0, stream>>>(d);
  cudaStreamSynchronize(stream);
  h[0] = 1;
}
END
  adsm-convert a.cu -o out.cu
  lacks "$(<out.cu)" cudaMemcpy
}
