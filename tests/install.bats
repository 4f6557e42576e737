#!/usr/bin/env bats
# The ways to install. Each copy must do its main job away from the checkout.
load common

make_here() { make -s -C "$ROOT" BUILD="$BUILD" "$@"; }

# works_from PREFIX
works_from() {
  rm -rf work
  cp -r "$ROOT/tests/project" work
  (
    cd work || exit
    PATH=${PATH//"$BUILD/bin:"/} "$1/bin/adsmcc" -deviceemu --adsm-wrap make -j2
    project_runs
    echo '#include <cutil.h>' >old.cpp
    "$1/bin/adsm-convert" old.cpp -o converted/
    [[ -s converted/adsm-sdk/cutil.h ]]
  )
}

@test "an installed copy works wherever it is moved, and uninstall leaves only others' files" {
  make_here install DESTDIR="$PWD/stage" PREFIX=/opt
  mv stage/opt 'moved here'
  works_from "$PWD/moved here"
  for page in man1/adsm{cc,-convert}.1 man3/adsm.3 man5/adsm-models.5; do [[ -s "moved here/share/man/$page" ]]; done
  [[ -z $(find 'moved here' -xtype l -o ! -perm -o=r) ]]
  touch 'moved here/share/adsm/mine'
  make_here uninstall PREFIX="$PWD/moved here"
  [[ $(find 'moved here' ! -type d -o -name '*adsm*' | sort) == $'moved here/share/adsm\nmoved here/share/adsm/mine' ]]
}

@test "the Debian package holds a working copy" {
  make_here deb
  package=("$BUILD"/adsmcc_*.deb)
  contains "$(dpkg-deb --field "${package[0]}" Depends)" libclang1-
  dpkg-deb --extract "${package[0]}" root
  works_from "$PWD/root/usr"
}

@test "a clone of the source archive builds, installs and works" {
  make_here dist
  tar -xf "$BUILD"/adsmcc-*.tar.gz
  git init -q adsmcc-*
  git -C adsmcc-* add .
  git -C adsmcc-* -c user.name=test -c user.email=test@localhost commit -qm test
  git clone -q "file://$(echo "$PWD"/adsmcc-*)" clone
  env -u BUILD -u MAKEFLAGS make -s -C clone install CFLAGS=-O0 PREFIX="$PWD/prefix"
  rm -rf clone adsmcc-*
  works_from "$PWD/prefix"
}

@test "an older libclang is refused by name" {
  mkdir -p llvm/lib/clang/14.0.6 llvm/include/clang-c
  touch llvm/include/clang-c/Index.h
  run ! make -s -C "$ROOT" BUILD="$PWD/build" LLVM="$PWD/llvm"
  contains "$output" 'has libclang 14, and adsmcc needs'
}

# offered WORD...: what completion offers for the last word.
offered() {
  bash -c 'source "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _adsmcc "$1"; echo "${COMPREPLY[*]}"' \
    "$BUILD/share/bash-completion/completions/adsmcc" adsmcc "$@"
}

@test "bash completes our options, nvcc's, and architectures" {
  [[ $(offered --adsm-do) == --adsm-doctor && $(offered --adsm-em) == --adsm-emit= ]]
  [[ $(offered -c -maxrreg) == -maxrregcount && $(offered -arch = sm_7) == sm_75 ]]
  [[ -z $(offered -c a.c) ]]
}
