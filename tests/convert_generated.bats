#!/usr/bin/env bats
# adsm-convert on a fixed set of generated two-buffer programs. docs/testing.md has the long run.
load common

# The runner keeps what fails in BUILD, so each test gives it one of its own.
setup() {
  cd "$BATS_TEST_TMPDIR" && mkdir -p own/fuzz && ln -s "$BUILD"/{bin,include} own &&
    ln -s "$BUILD/fuzz/generate-pairs" own/fuzz
}

fuzz_pairs() { BUILD=own "$ROOT/tests/fuzz/pairs/run" "$@"; }

@test "generated two-buffer programs print the same once they are converted" {
  run -0 fuzz_pairs 0 25
  contains "$output" 'programs: 25 from seed 0'
  [[ $output =~ 'pairs merged: '([0-9]+) ]] && ((BASH_REMATCH[1] >= 25))
  contains "$output" 'not converted or built: 0'
  contains "$output" 'differences: 0'
}

@test "merging the unsafe pairs shows in just the programs that have one" {
  "$BUILD/fuzz/generate-pairs" {0..5} | awk '$2 == "unsafe" {print $1}' | sort -u >unsafe
  MERGE=unsafe CONVERT=$ROOT/tests/fuzz/pairs/merge-blindly run -1 fuzz_pairs 0 6
  contains "$output" 'not converted or built: 0'
  [[ -s unsafe && $(ls own/fuzz/pairs-failures) == "$(<unsafe)" ]]
}

@test "a seed gives the same two-buffer program alone as in a batch" {
  "$BUILD/fuzz/generate-pairs" 23
  sed -n '/^static void program_23/,/^}/p' programs.cu >alone
  "$BUILD/fuzz/generate-pairs" 3 23 13
  [[ $(wc -l <alone) -gt 10 && $(<programs.cu) == *"$(<alone)"* ]]
}
