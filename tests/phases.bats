#!/usr/bin/env bats
# adsmcc against real nvcc: the same command gives the same files and the same status.
load common

setup() {
  mkdir -p "$BATS_TEST_TMPDIR/given/"{src,out}
  cd "$BATS_TEST_TMPDIR/given" || return
  echo 'static inline int first(int *p) { return *p; }' >src/first.h
  printf '#include "first.h"\n__global__ void k(int *p) { *p = 1; }\nint get(int *p) { return first(p); }\n' >src/a.cu
  printf '#include "first.h"\nint main(int argc, char **) { return first(&argc) - 1; }\n' >src/b.cpp
  printf '#include "first.h"\nint third(int *p) { return first(p); }\n' >src/c.c
  cd ..
}

# Leaves the results in the folders nvcc and adsmcc.
same_files() {
  local tool
  for tool in nvcc adsmcc; do
    rm -rf "$tool"
    cp -r given "$tool"
    (
      cd "$tool" || exit
      "$tool" "$@" >stdout 2>stderr && echo 'status 0' || echo "status $?"
      find . -type f -printf '%p %m\n' | sort
    ) >"$tool.files"
  done
  diff nvcc.files adsmcc.files || {
    echo "with: $*"
    cat adsmcc/stderr
    return 1
  }
}

succeeds_alike() { same_files "$@" && grep -qx 'status 0' adsmcc.files; }
is_translated() { nm "$1" | grep -q 'U adsmAcquireValue'; }

@test "no option of nvcc that takes no value takes the next word from it" {
  mkdir bin
  printf '#!/bin/sh\nprintf "%%s\\n" "$@"\n' >bin/nvcc
  chmod +x bin/nvcc
  mapfile -t flags < <(nvcc --help | sed -n 's/^\(--[a-zA-Z0-9_-]*\)  *(\(-[^)]*\)).*/\1\n\2/p')
  ((${#flags[@]} > 100))
  for flag in "${flags[@]}"; do
    run adsmcc "$PWD/bin/nvcc" -E "$flag"
    # The help leaves out the values of a few.
    if [[ $(nvcc -E "$flag" 2>&1) == *'argument expected'* ]]; then
      contains "$output" 'needs a value'
    else
      [[ ${lines[1]} == "$flag" ]]
    fi
  done
}

@test "an unknown option goes to nvcc, which has the last word" {
  same_files --no-such-option -c src/a.cu
  cmp nvcc/stderr adsmcc/stderr
  succeeds_alike --forward-unknown-to-host-compiler -fno-common -c src/c.c
  is_translated adsmcc/c.o
}

@test "device code and preprocessed text are nvcc's, byte for byte" {
  for phase in -ptx -cubin -fatbin -E -M -MM; do
    succeeds_alike "$phase" src/a.cu
    diff -r nvcc adsmcc
  done
}

@test "objects get nvcc's names, and are translated" {
  succeeds_alike -dc src/a.cu src/b.cpp -odir out
  is_translated adsmcc/out/a.o
  succeeds_alike --compile --x=cu src/c.c --output-file=out/other.name
  is_translated adsmcc/out/other.name
  succeeds_alike -cuda src/a.cu
  grep -q adsmAcquireValue adsmcc/a.cu.cpp.ii
}

@test "links, archives and runs give nvcc's files" {
  (cd given && adsmcc -dc src/a.cu)
  succeeds_alike -dlink a.o
  succeeds_alike -lib src/b.cpp src/c.c
  succeeds_alike -shared -Xcompiler -fPIC,-Wall src/c.c -o out/libc1.so
  succeeds_alike src/b.cpp -odir out
  succeeds_alike -run src/b.cpp
  same_files -run src/b.cpp -run-args one,two
  grep -qx 'status 2' adsmcc.files
}

@test "--keep leaves nvcc's files, and --dryrun none" {
  succeeds_alike --keep -c src/a.cu
  succeeds_alike --keep --keep-dir out src/a.cu src/b.cpp
  succeeds_alike --dryrun src/a.cu src/b.cpp
  contains "$(<adsmcc/stderr)" 'cudafe++'
}

@test "what nvcc refuses fails alike" {
  echo 'int broken(' >given/src/bad.c
  while read -ra words; do
    same_files "${words[@]}"
    run -1 grep -qx 'status 0' adsmcc.files
  done <<'END'
-c src/b.cpp src/c.c -o one.o
-c src/c.c src/bad.c src/b.cpp
-c src/absent.cu
-c src/c.c -o absent/c.o
-c src/first.h
-c -std=c++99 src/b.cpp
src/c.c
src/b.cpp -labsent
-c
END
}

@test "dependency files are nvcc's" {
  while read -ra words; do
    succeeds_alike "${words[@]}"
    diff <(cd nvcc && find . -name '*.d' -exec cat {} +) <(cd adsmcc && find . -name '*.d' -exec cat {} +)
  done <<'END'
-MMD -MP -c src/a.cu -o out/x.o
-MMD -MT target -MF out/named.d -c src/b.cpp
-MMD -c src/c.c -odir out
-MMD src/b.cpp -o out/program
END
  succeeds_alike -MD -c src/a.cu
  diff <(grep -o '[^ ]*\.h' nvcc/a.d | sort) <(grep -o '[^ ]*\.h' adsmcc/a.d | sort)
}

@test "options reach the translator in each of nvcc's spellings" {
  cd given
  printf '#if ONE + TWO == 3\n#include <first.h>\nint get(int *p) { return first(p); }\n#endif\n' >a.c
  mkdir bin
  ln -s "$(command -v gcc)" bin/gcc
  echo '-DTWO=2' >inner
  printf -- '-DONE -I src\r\n-optf inner\r\n' >outer
  while read -ra words; do
    adsmcc -c a.c "${words[@]}"
    is_translated a.o
  done <<'END'
-DONE,TWO=2 -Iout,src
--define-macro ONE -D=TWO=2 --include-path=src
-Xcompiler -DONE,-DTWO=2 --compiler-options=-Isrc
--options-file=outer -ccbin bin
-optf outer --compiler-bindir=bin/gcc
END
  NVCC_PREPEND_FLAGS='-DONE -Isrc' NVCC_APPEND_FLAGS='-DTWO=2 -o late.o' adsmcc -c a.c
  is_translated late.o
}

@test "objects are reproducible" {
  cd given
  echo 'namespace { __device__ int hidden; } static __global__ void quiet() { hidden++; }' >>src/a.cu
  for flags in '-c -g' -dc '-c -deviceemu'; do
    read -ra words <<<"$flags"
    adsmcc "${words[@]}" src/a.cu -o one.o
    ADSMCC_CACHE=off adsmcc "${words[@]}" src/a.cu -o two.o
    cmp one.o two.o
  done
}

@test "sources that are read-only, or reached through links, build and stay as they are" {
  cp -r "$ROOT/tests/project" real
  mkdir links work
  ln -s ../real/{main.cpp,project.h} links
  ln -s real folder
  chmod -R a-w real links
  before=$(find real links -printf '%p %C@\n')
  (
    cd work
    adsmcc -deviceemu ../links/main.cpp ../folder/kernels.cu ../real/sum.c -o program
    project_runs
  )
  [[ $(find real links -printf '%p %C@\n') == "$before" ]]
  chmod -R u+w real links
}
