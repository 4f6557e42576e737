#!/usr/bin/env bats
# adsm-convert around the conversion itself: finding projects, writing the result, verifying and reporting.
# Small C++ files and a call that needs porting make a change at little cost.
load common

# old_program FILE [STATEMENTS]
old_program() {
  mkdir -p "$(dirname "$1")"
  cat >"$1" <<EOF
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int main(void) {
  cudaThreadSynchronize();
  ${2:-}
  return 0;
}
EOF
}

is_ported() { grep -q cudaDeviceSynchronize "$1" && ! grep -q cudaThreadSynchronize "$1"; }

# All that a write would change, in these folders.
fingerprint() { find "$@" -printf '%p %y %m %s %T@ %l\n' | sort; }

report() { jq -c "$1" report.json; }

# refuses STATUS MESSAGE ARGUMENT...
refuses() {
  run "-$1" adsm-convert "${@:3}"
  contains "$output" "adsm-convert: error: "
  contains "$output" "$2"
}

# A program of three languages, whose .cpp reads what a kernel wrote to shared memory.
mixed_project() {
  mkdir -p "$1/include"
  echo 'void fill(int *values);' >"$1/include/fill.h"
  cat >"$1/fill.cu" <<'EOF'
#include "fill.h"
__global__ void kernel(int *values) { values[threadIdx.x] = VALUE; }
void fill(int *values) { kernel<<<1, 4>>>(values); }
EOF
  cat >"$1/main.cpp" <<'EOF'
#include <cuda_runtime_api.h>
#include "fill.h"
int main() {
  int *values;
  cudaMallocManaged((void **)&values, 16, cudaMemAttachGlobal);
  fill(values);
  cudaDeviceSynchronize();
  return values[3] != 7;
}
EOF
}

# A header with a pair of buffers. They are one array unless EARLY reads one.
pair_header() {
  mkdir -p "$(dirname "$1")"
  cat >"$1" <<'EOF'
#include <stdio.h>
#include <stdlib.h>
static __global__ void twice(int *values) { values[threadIdx.x] *= 2; }
static int work() {
  int *h_a = (int *)malloc(16), *d_a;
  cudaMalloc(&d_a, 16);
  for (int i = 0; i < 4; i++) h_a[i] = i;
  cudaMemcpy(d_a, h_a, 16, cudaMemcpyHostToDevice);
  twice<<<1, 4>>>(d_a);
  printf("%d\n", EARLY);
  cudaMemcpy(h_a, d_a, 16, cudaMemcpyDeviceToHost);
  printf("%d\n", h_a[3]);
  cudaFree(d_a);
  free(h_a);
  return 0;
}
EOF
}

# pair_user FILE [EARLY]
pair_user() { printf '%s\n' "#define EARLY ${2:-0}" '#include "work.cuh"' 'int main() { return work(); }' >"$1"; }

@test "mistakes on the command line are named" {
  old_program src/a.c
  mkdir empty
  touch notes.txt
  refuses 2 'name a file or a folder' -o out
  refuses 2 'say where the result goes' src
  refuses 2 'cannot go together' src -o out --in-place
  refuses 2 'compiler flags go after --' src -o out -Iinclude
  refuses 2 '-j needs a whole number' src -o out -j0
  refuses 2 '-o needs a value' src -o --force
  refuses 2 'gpu or emulated' src -o out --verify=maybe
  refuses 2 'only one of' src --diff --json -
  refuses 1 'cannot read missing' missing -o out
  refuses 1 'neither a folder nor' notes.txt -o out
  refuses 1 'no CUDA program in empty' empty -o out
  refuses 1 'notes.txt is not a folder' src -o notes.txt/out
  [[ ! -e out ]]
  contains "$(adsm-convert --version)" 'adsm-convert 0.'
  for option in $(adsm-convert --help | sed -n 's/^  -\(-\?[a-z-]*\).*/\1/p'); do
    grep -q -- "Fl.* $option" "$ROOT/man/adsm-convert.1"
  done
}

@test "one file goes to a file or a folder, and finds headers around it" {
  old_program src/app/a.c 'return NEAR + FAR + GIVEN + FLAG;'
  sed -i '1i #include "near.h"\n#include <given.h>' src/app/a.c
  mkdir given
  printf '#include "../far.h"\n#define NEAR 0\n' >src/app/near.h
  echo '#define FAR 0' >src/far.h
  echo '#define GIVEN 0' >given/given.h
  adsm-convert src/app/a.c -o out/b.c -- -Igiven -DFLAG=0
  adsm-convert src/app/a.c -o folder/ -- -I given -DFLAG=0
  is_ported out/b.c
  cmp out/b.c folder/a.c
  [[ $(ls -A out) == b.c && $(ls -A folder) == a.c ]]
  run -1 adsm-convert src/app/a.c --dry-run
  contains "$output" 'a: failed: '
  contains "$output" 'given.h'
  run -1 adsm-convert src/app/a.c --dry-run -- --no-such-flag
  contains "$output" "Unknown option '--no-such-flag'"
}

@test "single files share the stand-ins that are beside them" {
  for name in a b; do old_program "$name.cpp" && sed -i '1i #include <cutil.h>' "$name.cpp"; done
  adsm-convert a.cpp --in-place
  echo '// edited' >>adsm-sdk/cutil.h
  before=$(fingerprint adsm-sdk)
  adsm-convert b.cpp -o new.cpp
  adsm-convert b.cpp --in-place
  cmp b.cpp new.cpp
  [[ $(fingerprint adsm-sdk) == "$before" && -z $(adsm-convert a.cpp --diff) ]]
}

@test "the source is never written, whatever links it has" {
  old_program elsewhere/linked.c
  old_program elsewhere/folder/inner.c
  old_program src/a/plain.c
  ln -s "$PWD/elsewhere/linked.c" src/linked.c
  ln -s ../elsewhere/folder src/folder
  ln -s "$PWD/src/a" src/alias
  ln -s .. src/a/cycle
  ln -s . elsewhere/folder/again
  ln -s loop src/loop
  ln -s "$PWD/src/missing" src/dangling
  ln -s .. src/parent
  mkfifo src/pipe
  # shellcheck disable=SC2016
  echo '$(shell touch made alias/made folder/made dangling; echo >>linked.c)' >src/Makefile
  chmod -R a-w src elsewhere
  before=$(fingerprint src elsewhere)
  run -0 adsm-convert src -o out -j2
  [[ $(fingerprint src elsewhere) == "$before" ]]
  chmod -R u+w src elsewhere
  contains "$output" 'src/parent is left out'
  contains "$output" 'src/pipe is left out'
  for file in linked.c folder/inner.c a/plain.c; do is_ported "out/$file"; done
  [[ ! -L out/linked.c && ! -L out/folder && $(readlink out/alias) == a && $(readlink out/a/cycle) == .. ]]
  [[ $(readlink out/folder/again) == . && -L out/dangling && -L out/loop && ! -e out/made ]]
  [[ $(stat -c %A out/a out/a/plain.c) == d?w*-?w* ]]
}

@test "OUT is refused if it is not empty or overlaps the source, and its links are not followed" {
  old_program src/sub/a.c
  old_program src/b.c
  old_program src/src/b.c
  mkdir out victim
  echo precious >out/keep
  echo precious >victim/b.c
  ln -s ../victim out/sub
  ln -s ../victim/b.c out/b.c
  ln -s src way-in
  before=$(fingerprint src victim)
  refuses 1 'out is not empty' src -o out
  refuses 1 'is not empty' src/b.c -o out/keep
  for place in src src/new way-in/new . new/../src; do
    refuses 1 'would change the source' src -o "$place" --force
  done
  refuses 1 'would change the source' src/b.c -o src/b.c --force
  refuses 1 'would overwrite the source' src --dry-run --json src/b.c
  adsm-convert src -o out --force
  [[ $(fingerprint src victim) == "$before" && $(cat out/keep) == precious ]]
  is_ported out/sub/a.c
  is_ported out/b.c
}

@test "--in-place keeps every backup, and stays inside the tree" {
  old_program src/a.c
  old_program elsewhere/linked.c
  old_program elsewhere/folder/inner.h
  ln -s ../elsewhere/linked.c ../elsewhere/folder src
  echo earlier >src/a.c.orig
  chmod 440 src/a.c
  cp src/a.c old.c
  before=$(fingerprint elsewhere)
  run -0 adsm-convert src --in-place
  contains "$output" 'src/folder/inner.h:1: not ported: '
  is_ported src/a.c
  is_ported src/linked.c
  cmp old.c src/a.c.orig.1
  [[ $(cat src/a.c.orig) == earlier && $(stat -c %a src/a.c) == 440 && -L src/linked.c.orig ]]
  [[ $(fingerprint elsewhere) == "$before" ]]
  before=$(fingerprint src)
  adsm-convert src --in-place
  [[ $(fingerprint src) == "$before" ]]
}

@test "--diff gives patch the same tree as -o, with bytes and modes kept" {
  old_program 'src/odd name?/a.c' $'// caf\xe9'
  sed -i -e 's/$/\r/' -e $'1s/^/\xef\xbb\xbf/' 'src/odd name?/a.c'
  old_program src/b.cpp
  sed -i '1i #include <cutil.h>' src/b.cpp
  truncate -s -1 src/b.cpp
  chmod 750 src/b.cpp
  before=$(fingerprint src)
  adsm-convert src -o unused --diff >changes.diff
  adsm-convert src -o unused --dry-run
  [[ $(fingerprint src) == "$before" && ! -e unused ]]
  adsm-convert src -o out
  LC_ALL=C sed s/cudaThreadSynchronize/cudaDeviceSynchronize/ src/odd*/a.c | cmp - out/odd*/a.c
  [[ $(stat -c %a out/b.cpp) == 750 && -s out/adsm-sdk/cutil.h ]]
  patch -s --binary -p1 -d src <changes.diff
  diff -r src out
  [[ -z $(adsm-convert out --diff) ]]
}

@test "folders are split into programs by main, and one failure stops nothing" {
  old_program src/many/one.c
  old_program src/many/two.c 'no such statement;'
  echo '/* int main() {} */ int main(void); int shared(void) { return 0; }' >src/many/shared.c
  old_program src/deep/app.c 'return FOUND;'
  sed -i '1i #include "part.c"\n#include <lib/found.h>' src/deep/app.c
  mkdir -p src/deep/util src/include/lib src/plain
  echo 'int part;' >src/deep/part.c
  echo 'int util;' >src/deep/util/util.c
  echo '#define FOUND 0' >src/include/lib/found.h
  echo 'int main(void) { return 0; }' >src/plain/no_cuda.c
  run -1 adsm-convert src -o out -j2 --json report.json
  [[ $(report '[.projects[] | [.name, .status, .sources]]') == \
    '[["deep","converted",["deep/app.c","deep/util/util.c"]],'\
'["many/one","converted",["many/one.c","many/shared.c"]],["many/two","failed",["many/two.c","many/shared.c"]]]' ]]
  contains "$output" 'many/two: failed: '
  contains "$output" 'src/many/two.c:7'
  contains "$output" '2 of 3 converted, 1 failed'
  [[ $(report '[.format, .totals.failed, .port_notes[0].line]') == '[1,1,8]' ]]
  is_ported out/many/one.c
}

@test "a shared file changes only if every project that has it agrees" {
  pair_header src/work.cuh
  pair_user src/a.cu
  pair_user src/b.cu
  adsm-convert src -o agreed --json report.json
  [[ $(report '[.projects[] | [.pairs_merged, .copies_removed, .changed_files]] | unique') == '[[1,2,["work.cuh"]]]' ]]
  grep -q adsmMalloc agreed/work.cuh
  [[ -z $(adsm-convert agreed --diff) ]]

  pair_user src/b.cu 'h_a[3]'
  run -0 adsm-convert src -o disputed --json report.json --html report.html
  diff -r src disputed
  [[ $(report '[.totals.pairs_merged, .totals.pairs_kept, ([.causes[].pairs] | add)]') == '[0,2,2]' ]]
  contains "$output" "src/work.cuh:$(report '.projects[1].kept[0].line'): kept h_a and d_a: "
  contains "$(cat report.html)" 'Why pairs were kept'

  pair_user src/b.cu undeclared
  run -1 adsm-convert src -o broken
  diff -r src broken
  adsm-convert src/a.cu -o alone/
  cmp src/a.cu alone/a.cu
}

@test "a merged program is verified, and the Makefile that did not build it by default now can" {
  pair_header src/work.cuh
  pair_user src/program.cu
  # shellcheck disable=SC2016
  printf 'help:\n\t@echo no default\n../program: program.cu\n\tnvcc $< -o $@\n' >src/Makefile
  run -0 adsm-convert src -o out --verify=emulated
  [[ $output =~ program\ +1\ +0\ +2\ +[0-9]+\ +converted,\ same ]]
  ADSMCC_FLAGS=-deviceemu make -C out ../program
  runs_with 0
  [[ $(counter objects) == 1 ]]
}

@test "a project that hangs or crashes stops no other, and an interrupt leaves nothing behind" {
  old_program src/good.c
  old_program src/stuck.c
  mkfifo never-written.h
  sed -i "1i #include \"$PWD/never-written.h\"" src/stuck.c
  mkdir scratch
  export TMPDIR=$PWD/scratch
  old_program src/crash.c
  mkdir mock
  # shellcheck disable=SC2016
  printf '#!/bin/sh\nkill -ABRT $PPID\n' >mock/gcc
  chmod +x mock/gcc
  echo "[{\"directory\": \".\", \"command\": \"$PWD/mock/gcc -c crash.c\"}]" >src/compile_commands.json
  run -1 adsm-convert src -o out -j2 --tool-timeout 6
  contains "$output" 'crash: failed: it crashed (Aborted)'
  contains "$output" 'stuck: failed: it took more than 6 s'
  is_ported out/good.c

  echo "\$(shell echo \$\$\$\$ >$PWD/started; exec sleep 600)" >src/Makefile
  adsm-convert src -o stopped 3>&- &
  until [[ -s started ]]; do sleep 0.1; done
  kill $!
  wait $! || true
  [[ ! -e stopped && -z $(ls scratch) ]]
  for _ in {1..50}; do grep -qs '^State:.*sleeping' "/proc/$(cat started)/status" || return 0; sleep 0.1; done
  false
}

@test "compile_commands.json gives the flags, even in a tree that has moved" {
  old_program src/code/a.c 'return sizeof WORDS + FROM_FILE;'
  old_program src/code/b.c 'return LISTED;'
  mkdir src/build
  touch src/build/CMakeCache.txt
  echo '-DFROM_FILE=0' >src/code/flags
  cat >src/build/compile_commands.json <<'EOF'
[{"directory": "/former/place/code", "file": "a.c",
  "command": "ccache /former/bin/nvcc '-DWORDS=\"a; b\"' --options-file flags -c a.c -o a.o 2>&1"},
 {"directory": "/former/place/code", "file": "/former/place/code/b.c",
  "arguments": ["gcc", "-DLISTED=0", "-c", "/former/place/code/b.c"]}]
EOF
  adsm-convert src -o out --json report.json
  [[ $(report '[.projects[].found_by]') == '["compile_commands","compile_commands"]' && ! -e out/build ]]
  echo '[{' >src/build/compile_commands.json
  run -1 adsm-convert src --dry-run
  contains "$output" 'compile_commands.json could not be read in full: line 2'
}

@test "a Makefile gives the flags, and its compilers are renamed" {
  mixed_project src/app
  cat >src/rules.mk <<'EOF'
NVCC := nvcc
CXX = g++ -O1
HOST = g++
FLAGS = -Iinclude -DVALUE=7
LINK = $(NVCC) -ccbin $(HOST)
EOF
  cat >src/app/Makefile <<'EOF'
include ../rules.mk
../../program: main.o libfill.a
	$(LINK) main.o -L. -lfill \
	  -o $@
libfill.a: fill.cu
	@cd . && $(NVCC) $(FLAGS) -c fill.cu; ar rcs $@ fill.o
main.o: main.cpp
	$(CXX) $(FLAGS) -I$(TOOLKIT)/include -c $<
EOF
  touch src/app/main.o
  adsm-convert src -o out --json report.json
  [[ $(report '[.projects[] | [.found_by, .sources]]') == '[["make",["app/main.cpp","app/fill.cu"]]]' ]]
  [[ $(head -3 out/rules.mk) == $'NVCC := adsmcc\nCXX = adsmcc g++ -O1\nHOST = g++' ]]
  cmp src/app/Makefile out/app/Makefile
  ADSMCC_FLAGS=-deviceemu make -C out/app
  runs_with 0
  [[ -z $(adsm-convert out --diff) ]]
}

@test "make's built-in rules and a compiler that is found at run time go through adsmcc too" {
  mixed_project src
  cat >src/Makefile <<'EOF'
COMPILER := $(shell command -v nvcc)
CPPFLAGS = -Iinclude -I$(TOOLKIT)/include -DVALUE=7
../program: main.o fill.cu
	$(COMPILER) $(CPPFLAGS) $^ -o $@
EOF
  adsm-convert src -o out
  ADSMCC_FLAGS=-deviceemu make -C out
  runs_with 0
  [[ -z $(adsm-convert out --diff) ]]
}

@test "a CMake project gives the flags, and then builds through adsmcc" {
  mixed_project src
  cat >src/CMakeLists.txt <<'EOF'
cmake_minimum_required(VERSION 3.21)
project(mixed # (two languages)
        LANGUAGES CXX CUDA)
include_directories(include ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
add_library(fill STATIC fill.cu)
target_compile_definitions(fill PRIVATE VALUE=7)
add_executable(program main.cpp)
target_link_libraries(program fill)
EOF
  adsm-convert src -o out --json report.json
  [[ $(report '[.projects[] | [.name, .found_by, .sources]]') == '[["program","cmake",["main.cpp","fill.cu"]]]' ]]
  cmake -S out -B . -DADSMCC_FLAGS=-deviceemu
  make
  runs_with 0
}

@test "--verify leaves out what varies, and says what differs and why a program did not run" {
  mkdir src
  cat >src/runs.h <<EOF
// How often this program, in either version, has run before. The converted one is the third.
static int earlier_runs(void) {
  FILE *tally = fopen("$PWD/" NAME ".runs", "a");
  fputc('x', tally);
  const int count = (int)ftell(tally) - 1;
  return fclose(tally), count;
}
EOF
  add() {
    old_program "src/$1.c" "const int run = earlier_runs(), is_new = run == 2; $2"
    sed -i "4a #define NAME \"$1\"\n#include \"runs.h\"" "src/$1.c"
  }
  add same 'printf("%s %d\nseed %d\ntook %5.2f ms\nlucky %d\n", __FILE__, getchar(), run, is_new * 10.0, run / 2);'
  add growing 'for (int i = 0; i <= run; i++) printf("try %d\n", i); puts("done"); return 3;'
  add wrong 'printf("seed %d\n2.5 ms for the sum %d\n", run, is_new);'
  add status 'return is_new;'
  add crash 'if (is_new) abort();'
  add slow 'pause();'
  run -1 adsm-convert src --dry-run --verify=emulated --timeout 3 -j2 --json report.json <<<input
  [[ $(report '[.projects[] | .name + ": " + .verification.verdict]') == \
    '["crash: different","growing: same","same: same","slow: not run","status: different","wrong: different"]' ]]
  contains "$output" 'crash: different: the converted program crashed'
  contains "$output" 'growing: same: both exit with status 3; 1 line compared'
  contains "$output" 'slow: not run: the original took more than 3 s'
  contains "$output" 'exits with status 0, and the converted program with 1'
  contains "$output" 'prints "2.5 ms for the sum 0", and the converted program "2.5 ms for the sum 1"'
  contains "$output" 'Verified on the emulator: 2 same, 3 different, 1 not run'
  [[ $(report '.projects[2].verification | [.lines_compared, .lines_left_out]') == '[2,2]' ]]
}

@test "reports keep source text and file names as text" {
  name=$'<img src=x>\e[31m\xff'
  old_program "src/$name/a.c" $'// </td><script>alert("&")</script> \xc0\xaf caf\xc3\xa9'
  run -0 adsm-convert src --dry-run --html report.html --json report.json
  lacks "$output" $'\e'
  iconv -f utf-8 -t utf-8 report.html report.json >/dev/null
  page=$(cat report.html)
  contains "$page" '&lt;script&gt;alert(&quot;&amp;&quot;)&lt;/script&gt; �� café'
  contains "$page" '<td class="old">  cudaThreadSynchronize();</td><td class="number new">6</td>'
  for markup in '<script' '<img' '<link' 'http:' 'https:'; do lacks "$page" "$markup"; done
  [[ $(report '.projects[0].name') == '"<img src=x>\u001b[31m�"' ]]
}

@test "progress is shown on a terminal alone" {
  old_program src/a.c
  contains "$(script -qec 'adsm-convert src --dry-run' /dev/null </dev/null)" 'Converting [0/1] a'
  lacks "$(adsm-convert src --dry-run 2>&1)" Converting
}
