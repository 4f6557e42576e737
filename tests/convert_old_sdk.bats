#!/usr/bin/env bats
# adsm-convert on code for the GPU Computing SDK, of which old-sdk/C is a mock, and the stand-ins for its helpers.
load common

MOCK=$BATS_TEST_DIRNAME/old-sdk
STAND_INS=$BUILD/share/adsm/sdk

# given PATH: writes standard input to that file of the tree.
given() {
  mkdir -p "$(dirname "in/$1")"
  cat >"in/$1"
}

# Converts the tree, and checks that a second time changes nothing. The tree needs a program.
port() {
  echo 'int main() { return cudaDeviceSynchronize(); }' | given main.cu
  adsm-convert in -o out >report
  adsm-convert out -o again
  diff -r out again
}

# becomes PATH: the converted file is standard input.
becomes() { diff - "out/$1"; }

@test "an example builds with the SDK's own rules, and passes or fails by its result" {
  run -0 adsm-convert "$MOCK" -o out
  contains "$output" 'scale.cu:37: ported: cudaThreadSynchronize is now cudaDeviceSynchronize'
  cmp "$MOCK/C/common/inc/cutil_inline.h" out/C/common/inc/cutil_inline.h
  cd out/C/src/scale
  make -s emu=1 CUDA_INSTALL_PATH="$TOOLKIT"
  run -0 ./scale
  contains "$output" PASSED
  run -1 ./scale -factor=4 --qatest
  contains "$output" '&&&& FAILED scale -factor=4'
  run -1 ./scale -oversize
  contains "$output" 'scale: CUDA error'
  run -1 ./scale -factor=-1
  contains "$output" 'scale.cu:12: a condition does not hold'
  run -1 ./scale -device=5
  contains "$output" 'no device 5'
}

@test "an example on its own gets the stand-in for the rules" {
  adsm-convert "$MOCK/C/src/scale" -o out
  make -s -C out emu=1
  run -0 out/bin/linux/emurelease/scale
  contains "$output" PASSED
}

@test "the stand-ins behave alike in C and C++" {
  for language in c c++; do
    gcc -x "$language" -Wall -Wextra -Werror -I"$STAND_INS" "$MOCK/helpers/helpers.cpp" -lm -o helpers
    [[ $(./helpers -n=1 -n=12 --rate=0.5 -name=out -flag) == 'both 1' ]]
    [[ $(<own.log) == $'both 1\nresult 2.5' ]]
  done
  [[ $(<SdkMasterLog.csv) == $'result 2.5\nresult 2.5' ]]
  nvcc -I"$STAND_INS" -cudart none "$MOCK/helpers/vectors.cpp" -o vectors
  ./vectors
}

@test "only code is ported, and its bytes and layout stay" {
  local kept=$'// cudaThreadExit caf\351 \\\r\n cudaThreadExit\r\n/* #include <cutil.h> */\r\n'
  printf '\357\273\277%s#define END  log("cudaThreadExit"), cudaThreadExit ()\r\nint f(cudaDeviceProp *p) { return p->computeMode; }' "$kept" | given a/b.h
  port
  printf '\357\273\277%s#include "../adsm-sdk/removed_properties.h"\r\n#define END  log("cudaThreadExit"), cudaDeviceReset ()\r\n%s' "$kept" \
    'int f(cudaDeviceProp *p) { return cutilDeviceAttribute(p, cudaDevAttrComputeMode); }' | becomes a/b.h
}

@test "calls, fields and macros of version 3 are ported or left to the author" {
  given old.h <<'END'
#include "cutil.h"
#include <multithreading.h>
#include <sm_11_atomic_functions.h>
void f(cudaDeviceProp one, CUdevprop driver) {
  cudaDeviceProp first, all[2];
  CUDA_SAFE_CALL(cudaMemcpyFromSymbol(g(a, b), "space::table", 4))
  use(all[i + 1].deviceOverlap, driver.clockRate, __shfl_xor(v, 1));
  cuCtxCreate(&context, 0, device);
  one.computeMode = 0;
  cudaMemcpyToSymbol(wide ? "a" : "b", p, 4);
  cudaConfigureCall(grid, block);
}
END
  port
  becomes old.h <<'END'
#include "adsm-sdk/removed_properties.h"
#include "adsm-sdk/cutil.h"
#include "adsm-sdk/multithreading.h"
#include <cuda_runtime.h>
void f(cudaDeviceProp one, CUdevprop driver) {
  cudaDeviceProp first, all[2];
  CUDA_SAFE_CALL(cudaMemcpyFromSymbol(g(a, b), space::table, 4));
  use(cutilDeviceAttribute(&all[i + 1], cudaDevAttrGpuOverlap), driver.clockRate, __shfl_xor_sync(__activemask(), v, 1));
  cuCtxCreate(&context, 0, 0, device);
  one.computeMode = 0;
  cudaMemcpyToSymbol(wide ? "a" : "b", p, 4);
  cudaConfigureCall(grid, block);
}
END
  [[ $(sed -n 's/.*old.h:\([0-9]*\): not ported.*/\1/p' report | xargs) == '9 10 11' ]]
}

@test "old flags leave a Makefile" {
  given rules.mk <<'END'
# nvcc -arch=sm_13 -m32 -lcudartemu
ARCH = sm_20
CODE = arch=compute_13,code=sm_13
EMU = -deviceemu
FLAGS:=-m32 -arch sm_13 -O2 --gpu-architecture=compute_35 -Xcompiler -m32 -po maxrregcount=32 \
  -gencode arch=compute_20,code=sm_20 -gencode arch=compute_90,code=sm_90
LIBS = -lcutil -lcutils $(SDK)/lib/libshrutil_x86_64.a $(if $(dbg), -lcutilD) -lm
END
  port
  becomes rules.mk <<'END'
# nvcc -arch=sm_13 -m32 -lcudartemu
ARCH = sm_75
CODE = arch=compute_75,code=sm_75
EMU = -deviceemu -D__DEVICE_EMULATION__
FLAGS:= -O2 -maxrregcount=32 \
  -gencode arch=compute_90,code=sm_90
LIBS = -lcutils $(if $(dbg),) -lm
END
}

@test "modern code, and names that only look old, stay as they are" {
  given new.cuh <<'END'
#include <multithreading.h>
#include <glm/glm.hpp>
#define cudaThreadExit cudaDeviceReset
struct scene { texture<float> wall; };
__global__ void k(bvec3 v) { use(any(v), __any_sync(~0, 1), own.cudaThreadSynchronize()); }
int f(cudaDeviceProp p) {
  CUDA_SAFE_CALL(cudaMemcpyToSymbol(lookup("name"), q, 4))
  cuCtxCreate(&context, NULL, 0, device);
  cudaThreadExit();
#if defined(CUDART_VERSION) && (CUDART_VERSION >= 13000)
  return 0;
#else
  return p.clockRate + cudaThreadSynchronize();
#endif
}
END
  printf '#include "cutil.h"\nint own_utility(void);\n' | given plain.h
  printf 'CFLAGS = -m32 -Wimplicit\n' | given plain.mk
  printf 'FLAGS = -arch=sm_80 -gencode arch=compute_%s,code=sm_%s\n' "\$(1)"{,} | given new.mk
  port
  diff -r in out
}

@test "texture and surface references compile as objects" {
  given image.cu <<'END'
texture<uchar4, 2, cudaReadModeNormalizedFloat> image;
static texture<int> table, spare;
surface<void, 2> canvas;
__global__ void draw() { surf2Dwrite(tex2D(image, 1, 2).w + tex1Dfetch(table, 3), canvas, 0, 0); }
void bind(cudaArray *array, int *memory) {
  image.addressMode[0] = image.addressMode[1] = cudaAddressModeWrap;
  cudaBindTextureToArray(image, array);
  cudaBindTexture(0, &table, memory, &table.channelDesc, 16);
  cudaBindSurfaceToArray(canvas, array);
  cudaUnbindTexture(spare);
}
END
  echo '#include <multithreading.h>' >>in/image.cu
  touch in/multithreading.h
  echo 'extern texture<float, 1, cudaReadModeElementType> elsewhere;' | given shared.h
  port
  contains "$(<report)" 'shared.h:1: not ported: texture references are gone'
  run -0 nvcc -ptx -Iout out/image.cu
  [[ -z $output ]]
  grep -q 'tex.2d.v4.f32' image.ptx
  grep -q 'tex.1d.v4.s32' image.ptx
  grep -q 'sust.b.2d' image.ptx
}

@test "a reduction that counts on a warp running in step is pointed out" {
  given sum.cuh <<'END'
__device__ void sum(volatile float *s, int t) {
  __syncthreads();
  if (t < 32) { s[t] += s[t + 4]; s[t] += s[t + 2]; s[t] += s[t + 1]; }
  if (t < 32) { v += s[t + 4]; __syncwarp(); v += s[t + 2]; __syncwarp(); v += s[t + 1]; }
}
END
  port
  [[ $(grep -o 'sum.cuh:[0-9]*: .* in step' report) == sum.cuh:3:*'in step' ]]
  lacks "$(<report)" sum.cuh:4
}
