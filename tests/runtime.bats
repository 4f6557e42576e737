#!/usr/bin/env bats
# The runtime's settings, and what it does about code that was not translated.
load common

sample() { "$BUILD/emu/vector_add.cu.program"; }

@test "ADSM_STATS prints a table, or writes JSON" {
  ADSM_STATS=1 run -0 sample
  grep -E 'bytes_to_device +8388608' <<<"$output"
  ADSM_STATS=stats.json sample
  [[ $(jq -c 'del(.by_object, .by_line)' stats.json) == '{"bytes_to_device":8388608,"bytes_to_host":4194304,"launches":1,"objects":3,"mapped_objects":0}' ]]
  ADSM_STATS=nowhere/stats.json run -0 sample
  contains "$output" 'cannot write ADSM_STATS to nowhere/stats.json'
}

@test "a misspelt setting or value is named, with the valid ones" {
  ADSM_PROTOCOL=rollin run -1 sample
  [[ $output == 'adsm: error: ADSM_PROTOCOL=rollin is not valid; use rolling, lazy or mapped' ]]
  ADSM_CHECK=yes run -1 sample
  contains "$output" 'use 0 or 1'
  ADSM_DEVICE_LIMIT=8GB run -1 sample
  contains "$output" 'ADSM_DEVICE_LIMIT=8GB is not valid'
  ADSM_STAT=1 run -0 sample
  contains "$output" 'ADSM_STAT is not a setting and is ignored; the settings are ADSM_PROTOCOL, ADSM_CHECK, ADSM_STATS'
}

@test "rolling reads ahead of a sequential reader, and lazy moves nothing early" {
  cat >main.c <<'END'
#include "device.h"
int main(void) {
  int *p = counted(64 * BLOCK_INTS, 0), *end = p + 16 * BLOCK_INTS, wrong = 0;
  for (int i = 0; p < end; i++) wrong += *p++ != i;
  return wrong != 0;
}
END
  build_with_device main.c
  ADSM_PROTOCOL=lazy runs_with 0
  [[ $(counter bytes_to_host) == $((1 << 20)) ]]
  runs_with 0
  (($(counter bytes_to_host) > 1 << 20 && $(counter bytes_to_host) <= 2 << 20))
}

@test "what does not fit on the device is mapped, with a notice" {
  ADSM_DEVICE_LIMIT=9M ADSM_STATS=stats.json run -0 sample
  contains "$output" 'device memory is short'
  [[ $(counter mapped_objects) == 1 ]]
}

@test "with no GPU, allocation returns CUDA's error" {
  adsmcc "$ROOT/samples/vector_add.cu" -o program
  CUDA_VISIBLE_DEVICES='' run -1 ./program
  grep -E '^cannot allocate: (CUDA driver version is insufficient|no CUDA-capable device)' <<<"$output"
}

@test "the runtime exports only its own names, and handles no faults" {
  [[ -z $(nm -g --defined-only "$BUILD/lib/libadsm.a" | awk 'NF == 3 && $3 !~ /^(adsm|gmac[A-Z])/') ]]
  run -1 grep -E ' U (sigaction|signal|mprotect|cudaMallocManaged|cu[A-Z])' <(nm "$BUILD/lib/libadsm.a")
}

write_caller() {
  cat >main.c <<END
#include "device.h"
$1
int main(void) {
  int *given = counted(1 << 20, 5), *other = counted(1 << 20, 7);
  return $2 != 5 || other[0] != 7;
}
END
}

@test "an object that reaches an untranslated function is mapped, and no other" {
  write_caller 'int first(int *);' 'first(given)'
  echo 'int first(int *p) { return *p; }' >first.c
  gcc -c first.c
  build_with_device main.c first.o
  runs_with 1
  contains "$(<errors)" 'main.c:5: an object is mapped, which is correct but slow: first may be untranslated'
  adsmcc gcc -c first.c
  build_with_device main.c first.o
  runs_with 0
}

@test "so is one that reaches a library function through a pointer" {
  write_caller '#include <string.h>
void *(*volatile copy)(void *, const void *, size_t) = memcpy;' '*(int *)copy(other + 1, given, 4)'
  build_with_device main.c
  runs_with 2
}

@test "untranslated code that can reach any object maps them all" {
  write_caller 'int first_of_first(int **);' 'first_of_first(&given)'
  echo 'int first_of_first(int **p) { return **p; }' >first.c
  gcc -c first.c
  build_with_device main.c first.o
  runs_with 2
  contains "$(<errors)" 'main.c:5: first_of_first can take untranslated code to any object'
}

@test "the link finds untranslated code that refers to the program's, in an archive too" {
  write_caller 'int *global; int first(void);' '(global = given, first())'
  echo 'extern int *global; int first(void) { return *global; }' >first.c
  gcc -c first.c
  ar rc libfirst.a first.o
  build_with_device main.c -L. -lfirst
  runs_with 2
  contains "$(<errors)" 'libfirst.a(first.o) is not translated and refers to global'
}

@test "the link finds an untranslated copy of an inline function" {
  echo 'inline int first(int *p) { return *p; }' >first.h
  printf '#include "first.h"\nint use(int x) { return first(&x); }\n' >plain.cpp
  write_caller '#include "first.h"' 'first(given)'
  mv main.c main.cpp
  g++ -c plain.cpp
  build_with_device plain.o main.cpp
  runs_with 2
  contains "$(<errors)" 'plain.o is not translated and has its own copy of _Z5firstPi'
}

@test "a link by plain g++ needs only -ladsm, and is mapped unless the user vouches for it" {
  write_caller '' 'given[0]'
  adsmcc gcc -I"$ROOT/tests/programs" -c main.c
  g++ main.o "$BUILD/emu/device.o" -L"$BUILD/lib" -ladsm -ladsm-emu -o program
  runs_with 2
  contains "$(<errors)" 'adsmcc did not link this program'
  ADSM_ASSUME_TRANSLATED=1 runs_with 0
}
