#!/usr/bin/env bats
# Each recipe of docs/building.md, on a project that knows nothing of adsmcc.
load common

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  cp "$ROOT"/tests/project/* .
  export ADSMCC_FLAGS=-deviceemu CCACHE_DIR=$PWD/ccache CUDAARCHS=75
  unset MAKEFLAGS CC CXX
}

# cmake_builds GENERATOR OPTION...
cmake_builds() {
  rm -rf out
  cmake -S . -B out -G "$@"
  cmake --build out
  cp out/program .
  project_runs
}

cache_hits() { ccache --print-stats | awk '/cache_hit/ { hits += $2 } END { print hits }'; }

@test "make, with the compilers named" {
  make NVCC=adsmcc CC='adsmcc gcc' CXX='adsmcc g++'
  project_runs
}

@test "make, with only nvcc replaced, is right and says what is missing" {
  make NVCC=adsmcc
  runs_with 1
  contains "$(<errors)" 'main.o is not translated'
}

@test "--adsm-wrap passes its own options on, and gives the command's status" {
  env -u ADSMCC_FLAGS adsmcc -deviceemu --adsm-wrap make -j2
  project_runs
  run -7 adsmcc --adsm-wrap sh -c 'exit 7'
  run -1 adsmcc --adsm-wrap
  contains "$output" 'needs a command'
}

@test "--adsm-wrap catches compilers that are named by their paths" {
  adsmcc --adsm-wrap make -f spelled.mk CUDA_PATH="$TOOLKIT"
  project_runs
}

@test "the folder of links, first on PATH" {
  PATH=$(adsmcc --adsm-links):$PATH make
  project_runs
}

@test "CMake, with adsmcc as the CUDA compiler" {
  launchers=(-DCMAKE_{C_COMPILER,CXX_COMPILER,CXX_LINKER}_LAUNCHER=adsmcc)
  cmake_builds 'Unix Makefiles' -DCMAKE_CUDA_COMPILER=adsmcc "${launchers[@]}"
  cmake_builds Ninja -DCMAKE_CUDA_COMPILER=adsmcc "${launchers[@]}" -DSEPARABLE=ON
}

@test "CMake links a project of CUDA files alone through its CUDA compiler" {
  cp main.cpp main.cu
  { cat sum.c; echo; } >sum.cu
  printf '%s\n' 'cmake_minimum_required(VERSION 3.20)' 'project(alone CUDA)' \
    'add_executable(program main.cu kernels.cu sum.cu)' >CMakeLists.txt
  cmake_builds Ninja -DCMAKE_CUDA_COMPILER=adsmcc
}

@test "CMake, with adsmcc as the launcher of every target" {
  unset ADSMCC_FLAGS
  options=(-DCMAKE_PROJECT_INCLUDE="$BUILD/lib/cmake/adsmcc/every-target.cmake" -DADSMCC_FLAGS=-deviceemu)
  cmake_builds 'Unix Makefiles' "${options[@]}" -DSEPARABLE=ON
  cmake_builds Ninja "${options[@]}" -DCMAKE_CXX_COMPILER_LAUNCHER=ccache
  run -0 cmake --build out
  contains "$output" 'no work to do'
  touch project.h
  run -0 ninja -C out -n
  for object in main.cpp.o kernels.cu.o sum.c.o; do contains "$output" "$object"; done
}

@test "CMake, with the package" {
  printf '%s\n' 'find_package(adsmcc 0.1 REQUIRED)' 'adsmcc_enable(program sum)' >>CMakeLists.txt
  cmake_builds Ninja -DCMAKE_PREFIX_PATH="$BUILD"
}

@test "CMake, configured under --adsm-wrap, needs no wrapping to build" {
  adsmcc --adsm-wrap cmake -S . -B out -G Ninja
  cmake --build out
  cp out/program .
  project_runs
}

@test "ccache in front gives hits, and keeps adsmcc's options apart" {
  export CCACHE_COMPILERCHECK='%compiler% --adsm-identity'
  build() { make -B NVCC='ccache adsmcc' CC='ccache adsmcc gcc' CXX='ccache adsmcc g++'; }
  ADSMCC_FLAGS='' build
  build
  [[ $(cache_hits) == 0 ]]
  build
  [[ $(cache_hits) == 3 ]]
  project_runs
}

@test "ccache under --adsm-wrap never serves an untranslated object" {
  build=(make -B NVCC='ccache nvcc' CC='ccache gcc' CXX='ccache g++')
  "${build[@]}"
  adsmcc --adsm-wrap "${build[@]}"
  [[ $(cache_hits) == 0 ]]
  adsmcc --adsm-wrap "${build[@]}"
  [[ $(cache_hits) == 3 ]]
  project_runs
}

@test "pkg-config gives a link by plain g++ its certificate" {
  export PKG_CONFIG_PATH=$BUILD/lib/pkgconfig
  read -ra libraries < <(pkg-config --libs adsm-emu)
  adsmcc -c main.cpp kernels.cu sum.c
  echo main.o kernels.o sum.o >objects
  for linker in bfd gold; do
    g++ "-fuse-ld=$linker" @objects "${libraries[@]}" -o program
    project_runs
  done
  g++ -c main.cpp
  g++ @objects "${libraries[@]}" -o program
  runs_with 1
  contains "$(<errors)" 'main.o is not translated'
  run -1 g++ main.o "${libraries[@]}"
  [[ $(grep -c "undefined reference to .sum'" <<<"$output") == 1 ]]
}

@test "pkg-config's flags for the GPU serve g++ and adsmcc alike" {
  unset ADSMCC_FLAGS
  read -ra flags < <(PKG_CONFIG_PATH=$BUILD/lib/pkgconfig pkg-config --cflags --libs adsm)
  adsmcc -c main.cpp kernels.cu sum.c
  for linker in g++ adsmcc; do
    "$linker" main.o kernels.o sum.o "${flags[@]}" -o program
    nm program | grep -q ' [rR] adsmInternal_certificate'
  done
}
