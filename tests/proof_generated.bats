#!/usr/bin/env bats
# A quick fixed set of generated programs with streams and threads, and proof that its verdict can fail.
load common
load proof/generated

setup_file() {
  LINK_FLAGS="$BUILD/obj/tests/proof/careless_driver.o -Xlinker --wrap=cudaGetDriverEntryPointByVersion" \
    build_batch {0..45..5}
}

@test "concurrent programs of every dialect agree with their serial form" {
  mkdir -p own/fuzz && ln -s "$BUILD/bin" own && ln -s "$BUILD/fuzz/generate-concurrent" own/fuzz
  BUILD=own run -0 "$ROOT/tests/fuzz/concurrent/run" 100 15
  contains "$output" '15 passed, 0 failed'
}

@test "a runtime that does not wait for kernels is caught" {
  run -0 faults CARELESS=no 10
  [[ -z $output ]]
  run -0 faults CARELESS=never-waits 10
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
