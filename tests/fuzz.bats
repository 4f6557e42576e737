#!/usr/bin/env bats
# A quick fixed set of generated programs, and proof that their runners can fail. docs/testing.md has the long runs.
load common

# The runners keep what fails in BUILD, so each test gives them one of its own.
setup() {
  cd "$BATS_TEST_TMPDIR" && mkdir -p own/fuzz && ln -s "$BUILD"/{bin,include} own && ln -s "$BUILD/fuzz/generate" own/fuzz
}

fuzz() { BUILD=own "$ROOT/tests/fuzz/$1" "${@:2}"; }

@test "generated programs of every dialect agree with plain C and C++" {
  run -0 fuzz run 0 60
  contains "$output" '60 passed, 0 failed'
}

@test "a seed gives the same program alone as in a batch" {
  "$BUILD/fuzz/generate" 23
  sed -n '/seed 23/,/^static void program_23/p' programs.cu >alone
  "$BUILD/fuzz/generate" 3 13 23
  [[ $(wc -l <alone) -gt 2 && $(<programs.cu) == *"$(<alone)"* ]]
}

@test "a translator that checks no reads is caught, and the seed is kept" {
  cat >careless <<END
#!/bin/sh
exec "$BUILD/bin/adsmcc" -include "$PWD/no_reads.h" "\$@"
END
  chmod +x careless
  printf '#include <adsm/access.h>\n#define adsmCheckAt(...) (void)0\n' >no_reads.h
  ADSMCC=careless run -1 fuzz run 1 1
  contains "$output" '0 passed, 1 failed'
  lacks "$output" 'the build failed'
  [[ -s own/fuzz/failures/1/programs.c ]]
}

@test "dropped calls are noticed" {
  run -0 fuzz drop-calls 0 3
  grep -q '^noticed [0-2] ' own/fuzz/drops
  contains "$output" "$(grep -c ^noticed own/fuzz/drops) of 3 drops were noticed"
}

@test "Csmith's programs print the same through adsmcc" {
  run -0 fuzz csmith 1 4
  contains "$output" '4 passed, 0 failed'
}
