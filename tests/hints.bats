#!/usr/bin/env bats
# The hints that follow a tool's own message, and --adsm-doctor. A hint is only given if the disk bears it out.
load common

# hinted TEXT ARGUMENT...: the command fails, and its last line is a hint with that text.
hinted() {
  local text=$1
  shift
  run ! adsmcc "$@"
  [[ ${lines[0]} != 'adsmcc: hint: '* && ${lines[-1]} == 'adsmcc: hint: '* ]] || contains "$output" 'a hint at the end'
  contains "${lines[-1]}" "$text"
}

unhinted() {
  run ! adsmcc "$@"
  lacks "$output" 'hint:'
}

write_caller() { echo 'int helper(int); int main(void) { return helper(0); }' >"$1"; }

# library PATH [FLAG]
library() {
  echo 'int helper(int n) { return n; }' | gcc "${@:2}" -x c -c - -o helper.o
  mkdir -p "$(dirname "$1")"
  ar rcs "$1" helper.o
}

@test "a missing header is found in the SDK around the source" {
  mkdir -p sdk/C/src/mine sdk/shared/inc
  cd sdk/C/src/mine
  echo '#include <shrUtils.h>' >a.cu
  hinted 'nowhere near here; it comes from shared/inc' -c a.cu
  touch ../../../shared/inc/shrUtils.h
  hinted "add -I$BATS_TEST_TMPDIR/sdk/shared/inc (PATH and LD_LIBRARY_PATH play no part" -c a.cu
  adsmcc -c a.cu "-I$BATS_TEST_TMPDIR/sdk/shared/inc"
  echo '#include <never_heard_of.h>' >b.c
  unhinted -c b.c
}

@test "a library's name is put right" {
  write_caller main.c
  unhinted main.c -llibfoo
  library libfoo.a
  hinted 'write -lfoo in place of -llibfoo' main.c -L. -llibfoo
  hinted 'write -L. -lfoo in place of -lfoo.a' main.c -lfoo.a
  hinted 'add -L.' main.c -lfoo
}

@test "a library of the wrong word size is named, with the right one" {
  write_caller main.c
  library lib/libcutil_i386.a -m32
  hinted 'libcutil_i386.a is a 32-bit library' main.c -Llib -lcutil_i386
  hinted 'helper.o is 32-bit code' main.c helper.o
  library "lib/libcutil_$(uname -m).a"
  hinted "write -lcutil_$(uname -m) in place of -lcutil_i386.a" main.c -Llib -lcutil_i386.a
  hinted 'leave out -m32' -m32 main.c
}

@test "-lcuda is found among the toolkit's stubs" {
  unset LIBRARY_PATH
  [[ $(gcc -print-file-name=libcuda.so) != /* ]] || skip 'the driver is installed'
  echo 'int main(void) { return 0; }' >main.c
  hinted '/stubs. Make no symbolic link' gcc main.c -lcuda
  adsmcc gcc main.c -lcuda "$(grep -o -- '-L[^ ]*/stubs' <<<"$output")"
}

@test "a mismatch of C and C++ linkage is named, either way round" {
  write_caller main.c
  write_caller main.cpp
  echo 'int helper(int n) { return n; }' | tee helper.c >helper.cpp
  hinted 'helper.c defines helper with C linkage' main.cpp helper.c
  hinted 'helper.cpp defines helper with C++ linkage' main.c helper.cpp
  unhinted main.c
}

@test "a definition in a branch that was not taken is found" {
  write_caller main.c
  printf '#ifdef i386\nint helper(int n) { return n; }\n#endif\n' >timer.c
  adsmcc -c main.c timer.c
  hinted 'timer.c:2 defines helper in a branch that was not taken, under #ifdef i386 (line 1)' main.o timer.o
  printf '#ifdef i386\nint helper(int n);\n#endif\n' >timer.c
  unhinted main.o timer.o
}

@test "a host compiler that is too new gets an older one that is installed" {
  printf '#!/bin/sh\nexec g++ -U__GNUC__ -D__GNUC__=99 -w "$@"\n' >g++-99
  chmod +x g++-99
  touch a.cu
  hinted "add -ccbin $(command -v "g++-$(g++ -dumpversion)")" -ccbin "$PWD/g++-99" -c a.cu
}

@test "an architecture that nvcc dropped gets the oldest that it has" {
  touch a.cu
  hinted 'its oldest is -arch=sm_75' -arch=sm_20 -c a.cu
  hinted 'its oldest is -arch=sm_75' -gencode arch=compute_35,code=sm_35 -c a.cu
}

@test "old code is sent to adsm-convert" {
  echo 'int main() { return cudaThreadSynchronize(); }' >a.cu
  hinted 'dropped the cudaThread calls; adsm-convert FOLDER -o' -c a.cu
  printf '#include <cuda_runtime_api.h>\nint speed(struct cudaDeviceProp p) { return p.clockRate; }\n' >b.c
  hinted 'dropped some fields of cudaDeviceProp' -c b.c
  echo 'texture<float, 2> image;' >c.cu
  hinted 'dropped texture and surface references' -c c.cu
  echo '#include <cutil_inline.h>' >d.c
  run ! adsmcc -c d.c
  contains "$output" 'cutil_inline.h belongs to an SDK'
  echo 'int main(void) { return 0; }' >main.c
  hinted '-lcutil_x86_64 belongs to an SDK' main.c -lcutil_x86_64
  echo 'struct own { int n; } o; int f(void) { return o.clockRate; } // error: cudaThreadExit' >e.c
  unhinted -c e.c
}

@test "curly quotes and long dashes are named" {
  printf 'int puts(const char *);\nint main() { puts(\342\200\234hi\342\200\235); }\n' | tee a.cu >a.c
  hinted 'a.cu:2 has curly quotes' -c a.cu
  hinted 'a.c:2 has curly quotes' gcc -c a.c
  printf 'int main() { return "\342\200\234" + ; }\n' >b.c
  unhinted -c b.c
  touch c.c
  hinted 'has a long dash' c.c $'\342\200\223o' c
}

@test "the doctor checks each link of the chain, and offers the emulator" {
  run -0 env CUDA_VISIBLE_DEVICES= adsmcc --adsm-doctor
  for part in toolkit libclang 'host compiler' build run; do grep -Eq "^ok +$part" <<<"$output"; done
  contains "$output" 'build with -deviceemu'
}

@test "the doctor names what is missing" {
  run -1 env -u CUDA_HOME -u CUDA_PATH PATH=/usr/bin:/bin "$BUILD/bin/adsmcc" --adsm-doctor
  contains "$output" 'cannot find nvcc'
  run -1 adsmcc --adsm-doctor -ccbin /absent/g++
  contains "$output" FAILED
  contains "$output" /absent/g++
}

@test "another major version of CUDA is refused by name" {
  mkdir -p old/bin old/include
  printf '#!/bin/sh\necho "Cuda compilation tools, release 12.9, V12.9.86"\n' >old/bin/nvcc
  chmod +x old/bin/nvcc
  echo '#define CUDART_VERSION 12090' >old/include/cuda_runtime_api.h
  touch a.cu
  run -1 env PATH="$PWD/old/bin:$PATH" adsmcc -c a.cu
  contains "$output" 'is CUDA 12.9, and adsmcc needs CUDA 13'
  run ! make -s -C "$ROOT" BUILD="$PWD/build" CUDA_HOME="$PWD/old"
  contains "$output" 'is CUDA 12.9, and adsmcc needs CUDA 13'
}
