#!/usr/bin/env bats
# A quick fixed set of generated programs with streams and threads, and proof that its verdict can fail.
load common

# One batch, over a driver that misbehaves on request.
setup_file() {
  export BUILD scratch=$BATS_FILE_TMPDIR
  mkdir "$scratch/batch" && cd "$scratch/batch" || return
  local driver=$BUILD/obj/tests/proof/careless_driver.o
  # shellcheck disable=SC2016 # for the inner shell
  WITHOUT=graphs LINK_FLAGS="$driver -Xlinker --wrap=cudaGetDriverEntryPointByVersion" \
    bash -c 'source "$0" && prepare "$@" && build' "$ROOT/tests/fuzz/concurrent/batch.bash" $(seq 0 5 95)
}

# faults SETTING: prints what is wrong with each program of that batch.
faults() {
  local line seed
  ln -sf "$scratch/batch/program" .
  # shellcheck source=tests/fuzz/concurrent/verdict.bash
  SETTINGS=$1 source "$ROOT/tests/fuzz/concurrent/verdict.bash"
  while read -r line; do
    seed=${line//[!0-9:]/}
    program_behaves "${seed%%:*}" "$line" || echo "$fault"
  done < <(head -n "${2:-20}" "$scratch/batch/expected")
}

@test "concurrent programs of every dialect agree with their serial form" {
  mkdir -p own/fuzz && ln -s "$BUILD/bin" own && ln -s "$BUILD/fuzz/generate-concurrent" own/fuzz
  BUILD=own WITHOUT=graphs run -0 "$ROOT/tests/fuzz/concurrent/run" 100 75
  contains "$output" '75 passed, 0 failed'
}

@test "a runtime that does not wait for kernels is caught" {
  run -0 faults CARELESS=no
  [[ -z $output ]]
  run -0 faults CARELESS=never-waits
  contains "$output" 'another checksum'
}

@test "a hang is caught" {
  RUN_LIMIT=0.5 run -0 faults CARELESS=never-returns 1
  contains "$output" 'a hang'
}

@test "right values from mapped memory do not pass" {
  run -0 faults ADSM_DEVICE_LIMIT=1 1
  contains "$output" 'mapped objects'
}
