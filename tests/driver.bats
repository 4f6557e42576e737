#!/usr/bin/env bats
# adsmcc as a stand-in for nvcc and for the host compilers, and its answers to bad input.
load common

write_reader() { echo 'int first(int *p) { return *p; }' >"$1"; }
is_translated() { nm "$1" | grep -q 'U adsmAcquireValue'; }

@test "--help lists our options, and --version gives ours and nvcc's" {
  run -0 adsmcc --help
  for option in -deviceemu --adsm-emit --adsm-diff --adsm-explain; do contains "$output" "$option"; done
  run -0 adsmcc --version
  [[ ${lines[0]} == adsmcc\ [0-9]* ]]
  contains "$output" "$(nvcc --version)"
}

@test "every option of nvcc that takes a value is known to take one" {
  write_reader a.c
  while read -r long short; do
    [[ $long == --options-file ]] && continue
    for option in "$long" "$short"; do
      run -1 adsmcc "$option"
      contains "$output" "$option needs a value"
    done
  done < <(nvcc --help | sed -n 's/^\(--[a-zA-Z_-]*\) [^ (].*(\(-[^)]*\)).*/\1 \2/p')
}

@test "several sources of each language compile at once, to nvcc's names" {
  mkdir source objects
  for file in a.c b.cpp c.cu; do write_reader "source/$file"; done
  adsmcc -c -odir objects source/a.c source/b.cpp source/c.cu
  for object in a b c; do is_translated "objects/$object.o"; done
}

@test "sources, objects and an archive link in one line, and nothing needs libcuda" {
  write_reader first.c
  echo 'extern "C" int second(int *p) { return p[1]; }' >second.cpp
  cat >main.c <<'END'
#include "device.h"
int first(int *), second(int *);
int main(void) { return first(counted(N, 1)) + second(counted(N, 2)) != 4; }
END
  adsmcc -lib first.c -o libfirst.a
  build_with_device main.c second.cpp -L. -lfirst
  runs_with 0
  adsmcc "$ROOT/samples/vector_add.cu" -o real
  lacks "$(readelf -d real)" libcuda
}

@test "defines, include paths and options files reach the translator" {
  mkdir 'my include'
  printf '#ifdef WANTED\nint first(int *p) { return INDEX; }\n#endif\n' >'my include/first.h'
  echo '#include <first.h>' >a.c
  echo "-I'my include' -DWANTED" >options
  ADSMCC_FLAGS='-DINDEX=p[2]' adsmcc --options-file options -c a.c
  is_translated a.o
  rm a.o
  adsmcc gcc @options '-DINDEX=p[2]' -c a.c
  is_translated a.o
}

@test "diagnostics, __FILE__, __LINE__, debug information and dependencies name the user's files" {
  mkdir include
  cat >include/where.h <<'END'
static int where(int *p) {
  printf("%s:%d\n", __FILE__, __LINE__);
  return *p;
}
END
  cat >main.cu <<'END'
#include <stdio.h>
#include "where.h"
int main(int argc, char **) {
  int unused;
  return where(&argc) - printf("%s:%d\n", __FILE__, __LINE__) + 9;
}
END
  run -0 adsmcc -deviceemu -g -Iinclude -MMD -c main.cu
  contains "$output" 'main.cu(4): warning'
  nvcc -Iinclude -MM main.cu | cmp - main.d
  adsmcc -deviceemu main.o -o program
  run -0 ./program
  contains "$output" 'include/where.h:2'
  contains "$output" 'main.cu:5'
  address=$(nm program | awk '/ t _ZL5where/ { print $1 }')
  [[ $(addr2line -e program "$address") == "$PWD/include/where.h:1" ]]
  readelf --debug-dump=decodedline main.o | grep -Eq '^main.cu +5 '
}

@test "device code is nvcc's own" {
  cat >both.cu <<'END'
__host__ __device__ int get(int *p) { return p[1]; }
__global__ void kernel(int *p) { p[0] = get(p); }
END
  mkdir ours theirs
  adsmcc -c both.cu --keep --keep-dir ours
  nvcc -c both.cu --keep --keep-dir theirs
  cmp ours/both.ptx theirs/both.ptx
}

@test "adsm.h compiles as C99 and as C++11 to C++20" {
  echo '#include <adsm.h>
cudaError_t use(void **p) { return adsmMalloc(p, 1) ? adsmFree(*p) : adsmSync(); }' >use.c
  flags=(-pedantic -Wall -Wextra -Werror -I"$BUILD/include" -isystem "$(dirname "$(command -v nvcc)")/../include")
  gcc -std=c99 "${flags[@]}" -c use.c
  adsmcc gcc -std=c99 "${flags[@]}" -c use.c
  echo 'int typed(float *p) { adsmMalloc(&p, 4); return int(p[0] += 1); }' >>use.c
  for standard in 11 14 17 20; do
    g++ "-std=c++$standard" "${flags[@]}" -c use.c
    run -0 adsmcc g++ "-std=c++$standard" "${flags[@]}" -c use.c
    [[ -z $output ]]
  done
}

@test "a syntax error gives nvcc's own message and status, and no output" {
  for file in bad.cu bad.c; do
    echo 'int first(int *p) { return p[0] +; ' >"$file"
    run ! nvcc -c "$file"
    wanted=$output wanted_status=$status
    run "-$wanted_status" adsmcc -c "$file"
    [[ $output == "$wanted" && ! -e bad.o ]]
  done
}

@test "a missing input or nvcc is named" {
  run -1 adsmcc absent.cu
  contains "$output" 'absent.cu: No such file or directory'
  write_reader a.cu
  run -1 env -u CUDA_HOME -u CUDA_PATH PATH=/nowhere "$BUILD/bin/adsmcc" -c a.cu
  contains "$output" 'cannot find nvcc'
}

@test "a misspelt option is named, with the valid ones" {
  run -1 adsmcc --adsm-emti=x a.cu
  contains "$output" '--adsm-emti=x is not an option; the --adsm- options are --adsm-emit=DIR, --adsm-models=FILE, --adsm-diff'
}

@test "scratch files are removed after success, failure and an interrupt" {
  mkdir scratch
  export TMPDIR=$PWD/scratch
  write_reader good.cu
  echo 'nonsense' >bad.cu
  adsmcc -c good.cu
  run ! adsmcc -c bad.cu
  [[ -z $(ls -A scratch) ]]

  # A host compiler that stalls keeps the run alive until the signal comes.
  printf '#!/bin/sh\ncase "$*" in *good.cu*) touch started; exec sleep 60;; esac\nexec gcc "$@"\n' >gcc-slow
  chmod +x gcc-slow
  for signal in INT TERM; do
    setsid env --default-signal adsmcc -ccbin "$PWD/gcc-slow" -c good.cu -o late.o 3>&- &
    for _ in {1..300}; do [[ -e started ]] || sleep 0.1; done
    rm started
    [[ -n $(ls -A scratch) ]]
    kill "-$signal" -- "-$!"
    wait "$!" && false
    [[ -z $(ls -A scratch) && ! -e late.o ]]
  done
}

@test "parallel compiles of one source do not collide" {
  printf '#define AT(p) (p[INDEX] + INDEX)\nint get(int *p) { return AT(p); }\n' >a.c
  for index in 1 2 3 4 5 6; do
    adsmcc -DINDEX=$index -c a.c -o "parallel$index.o" 3>&- &
    jobs+=($!)
  done
  wait "${jobs[@]}"
  for index in 1 2 3 4 5 6; do
    adsmcc -DINDEX=$index -c a.c -o alone.o
    cmp alone.o "parallel$index.o"
  done
}

@test "a header that is forced in is translated, and link-time optimisation keeps the certificate" {
  echo 'static int first(int *p) { return *p; }' >first.h
  printf '#include "device.h"\nint main(void) { return first(counted(N, 5)) != 5; }\n' >main.c
  adsmcc gcc -O2 -flto -include first.h -I"$ROOT/tests/programs" -c main.c
  adsmcc g++ -deviceemu -O2 -flto main.o "$BUILD/emu/device.o" -o program
  runs_with 0
}

device_pointer_program() {
  cat >a.cu <<'END'
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **) {
  int *d = NULL, *either, *unread;
  cudaMalloc(&d, 64);
  cudaMalloc(&unread, sizeof *unread);
  cudaMalloc(&either, 4);
  either = (int *)malloc(4);
  cudaMemset(&unread[0], 0, 4);
  cudaMemset(d, 1, 64);
  *either = d[3];
  printf("%x\n", *either);
}
END
}

@test "the host's plain use of device memory gets a warning that names the option, which mends it" {
  device_pointer_program
  run -0 adsmcc -deviceemu -c a.cu
  [[ $output == 'a.cu:11: warning: the host uses d, '*'--adsm-share-device' && ${#lines[@]} == 1 ]]
  run -0 adsmcc -deviceemu --adsm-share-device a.cu -o program
  [[ $output == '' ]]
  run -0 runs_with 0
  [[ $output == 1010101 ]]
}

@test "an emitted source keeps its choice of --adsm-share-device" {
  device_pointer_program
  adsmcc --adsm-emit=with --adsm-share-device a.cu
  adsmcc --adsm-emit=without -w a.cu
  run ! adsmcc -deviceemu -c with/a.cu
  contains "$output" 'this file needs --adsm-share-device'
  run ! adsmcc -deviceemu --adsm-share-device -c without/a.cu
  contains "$output" 'was emitted without --adsm-share-device'
}
