#!/usr/bin/env bats
# The emulator and ADSM_CHECK must see a missed access, or the other suites prove nothing.
load common

setup_file() {
  cd "$ROOT/samples" && adsmcc --adsm-emit="$BATS_FILE_TMPDIR" vector_add.cu
}

# Builds the emitted vector add with one piece of inserted text taken out.
build_without() {
  local emitted
  emitted=$(<"$BATS_FILE_TMPDIR/vector_add.cu")
  contains "$emitted" "$1"
  printf '%s\n' "${emitted/"$1"/}" >vector_add.cu
  adsmcc -deviceemu -O2 vector_add.cu -o program
}

@test "the emitted source is right as it stands" {
  build_without ''
  runs_with 0
  [[ $(counter bytes_to_device) == $((8 << 20)) && $(counter bytes_to_host) == $((4 << 20)) ]]
}

@test "without the acquire of the result, the host reads stale values" {
  build_without 'adsmAcquireRead(c, 0, n);'
  run -1 ./program
  contains "$output" wrong
}

@test "without the release of an input to the device, the kernel reads stale values" {
  build_without ', ADSM_READS(2, b)'
  run -1 ./program
  contains "$output" wrong
}

@test "without the acquire of an input, the stores are lost, and ADSM_CHECK says so" {
  build_without 'adsmAcquireOverwrite(a, 0, n);'
  run -1 ./program
  contains "$output" wrong
  ADSM_CHECK=1 run -1 ./program
  contains "$output" "ADSM_CHECK: byte 6 of the 4194304-byte object"
}

@test "ADSM_CHECK poisons what a missed read would see, and catches a missed store to a stale block" {
  cat >main.c <<'END'
/* adsmcc format 1: translated, and compiled as it stands */ #include "device.h"
int main(void) {
  int *p = counted(N, 0);
  printf("%x\n", p[0]);
  p[1] = 5;
  return ADSM_READ(p[2]);
}
ADSM_UNIT("")
END
  build_with_device main.c
  ADSM_CHECK=1 run -1 ./program
  contains "$output" dbdbdbdb
  contains "$output" "byte 4 of the 200000-byte object"
}
