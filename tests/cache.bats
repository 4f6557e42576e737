#!/usr/bin/env bats
# The cache of parsed headers: it is used, and whatever befalls it, the translation is that without it.
load common

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  export ADSMCC_CACHE=$PWD/cache
  mkdir library include
  printf '#pragma once\n#include <kind.h>\n#define FIRST(p) ELEMENT(p, 0)\n#define ELEMENT(p, i) (p)[i]\n' >library/lib.h
  as_pointer >library/kind.h
  printf '#include <stdio.h>\n#include <lib.h>\nint get(handle h) { return FIRST(h); }\n' >a.cpp
  settle
}

as_pointer() { printf '#pragma once\ntypedef int *handle;\n'; }
as_value() { printf '#pragma once\nstruct handle { int operator[](int) const { return 0; } };\n'; }
# A file that changed in the same tick of the clock is not cached.
settle() { sleep 0.05; }
entries() { find cache -name '*.pch' | sort; }
translation() { adsmcc g++ -isystem library -Iinclude --adsm-explain --adsm-diff "$@" 2>&1; }

agrees() {
  local wanted got
  wanted=$(ADSMCC_CACHE=off translation "$@") got=$(translation "$@")
  diff <(echo "$wanted") <(echo "$got")
}

@test "entries are made once, read afterwards, and shared by sources that begin alike" {
  contains "$(translation a.cpp)" ADSM_READ
  made=$(entries)
  [[ $(wc -l <<<"$made") == 2 ]]
  printf '// Mine.\n#pragma once\n#include "stdio.h"\n' >include/mine.h
  sed 's/stdio.h/mine.h/' a.cpp >b.cpp
  touch -a -d 2001-01-01 cache/*
  agrees b.cpp
  [[ $(entries) == "$made" && -z $(find cache -atime +1) ]]
}

@test "C, C++ and CUDA programs are translated as without it" {
  for file in library_calls.c macros.c containers.cu kernels.cu; do
    for _ in cold warm; do adsmcc --adsm-explain --adsm-diff "$ROOT/tests/programs/$file" &>cached; done
    ADSMCC_CACHE=off adsmcc --adsm-explain --adsm-diff "$ROOT/tests/programs/$file" 2>&1 | cmp - cached
  done
}

@test "an upgraded header is read again, even with its old size and time" {
  printf '%-99s\n' "$(as_value)" >library/kind.h
  touch -r library/kind.h old-time
  settle
  lacks "$(translation a.cpp)" ADSM_READ
  printf '%-99s\n' "$(as_pointer)" >library/kind.h
  touch -r old-time library/kind.h
  contains "$(translation a.cpp)" ADSM_READ
}

@test "a header that comes to hide a library's is read in its place" {
  as_value >library/kind.h
  settle
  lacks "$(translation a.cpp)" ADSM_READ
  as_pointer >include/kind.h
  contains "$(translation a.cpp)" ADSM_READ
}

@test "what the user defines ahead of an include counts" {
  { echo '#ifdef POINTER'; as_pointer; echo '#else'; as_value; echo '#endif'; } >library/kind.h
  settle
  lacks "$(translation a.cpp)" ADSM_READ
  contains "$(translation -DPOINTER a.cpp)" ADSM_READ
  printf '#ifndef POINTER\n#define POINTER\n#endif\n' >include/choice.h
  contains "$(translation -include choice.h a.cpp)" ADSM_READ
  sed -i '1i#include "choice.h"' a.cpp
  contains "$(translation a.cpp)" ADSM_READ
}

@test "a guarded header of the user's is translated, and its includes are cached" {
  printf '#ifndef MINE_H\n#define MINE_H\n#include <lib.h>\ninline int second(handle h) { return h[1]; }\n#endif\n' >mine.h
  echo '#include "mine.h"' >b.cpp
  for _ in cold warm; do contains "$(translation b.cpp)" 'ADSM_READ(h[1])'; done
  [[ $(entries | wc -l) == 2 ]]
}

@test "a user's header that is found through CPATH is translated" {
  mkdir elsewhere
  printf '#pragma once\ninline int second(int *p) { return p[1]; }\n' >elsewhere/second.h
  echo '#include <second.h>' >b.cpp
  settle
  for _ in cold warm; do contains "$(CPATH=elsewhere translation b.cpp)" 'ADSM_READ(p[1])'; done
}

@test "a header that cannot be included twice still translates" {
  echo 'struct once { int n; };' >library/once.h
  sed -i '1i#include <once.h>' a.cpp
  settle
  agrees a.cpp
}

@test "damaged entries are made again" {
  wanted=$(translation a.cpp)
  for kind in pch index; do
    for file in cache/*."$kind"; do truncate -s 100 "$file"; done
    [[ $(translation a.cpp) == "$wanted" ]]
    for file in cache/*."$kind"; do
      cp -p "$file" old-time
      dd if=/dev/zero of="$file" bs=1 count=2000 seek=$(($(stat -c %s "$file") / 2)) conv=notrunc status=none
      touch -r old-time "$file"
    done
    before=$(entries)
    [[ $(translation a.cpp) == "$wanted" && $(entries) != "$before" ]]
  done
}

@test "parallel compiles on a cold cache agree" {
  ADSMCC_CACHE=off translation a.cpp >wanted
  for index in {1..8}; do
    translation a.cpp >"got$index" 3>&- &
    jobs+=($!)
  done
  wait "${jobs[@]}"
  for index in {1..8}; do cmp wanted "got$index"; done
}

@test "with no home to write to it lives in TMPDIR, and never in a folder that others can write" {
  unset ADSMCC_CACHE XDG_CACHE_HOME
  mkdir temporary
  export HOME=/proc TMPDIR=$PWD/temporary
  agrees a.cpp
  [[ -n $(find temporary -name '*.pch') ]]
  mkdir -m 777 cache
  ADSMCC_CACHE=cache agrees a.cpp
  [[ -z $(ls -A cache) ]]
}

@test "past its limit, the entries that were used longest ago go, and no other file" {
  mkdir cache
  truncate -s 2G cache/adsm-parsed-old.pch cache/notes
  touch -a -d 2001-01-01 cache/*
  agrees a.cpp
  [[ ! -e cache/adsm-parsed-old.pch && -e cache/notes && $(entries | wc -l) == 2 ]]
}
