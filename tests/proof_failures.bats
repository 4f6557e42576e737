#!/usr/bin/env bats
# Fails each CUDA call of a mixed workload in turn, and each allocation of the runtime's.
load common

MIXED=$BUILD/proof/scarce/mixed

sweep() { "$ROOT/tests/proof/sweep" "$1" "${2:-$MIXED}"; }

# at_least COUNT: the sweep that was just run failed that many calls, and some of them stopped the program.
at_least() {
  [[ $output =~ ^([0-9]+)\ failures:\ [0-9]+\ ended\ right,\ [1-9] ]] && ((BASH_REMATCH[1] >= $1))
}

@test "the mixed workload moves its data, and maps only what it must" {
  ADSM_STATS=stats.json run -0 "$MIXED"
  contains "$output" 'all right'
  (($(counter bytes_to_device) > 2000000 && $(counter bytes_to_host) > 2000000))
  # One escapes, two are called back with, and two are traded with a polling kernel.
  (($(counter mapped_objects) == 5))
}

@test "no failed CUDA call gives stale data, a crash or a hang" {
  export ADSMEMU_FAIL_QUERIES=1
  ADSMEMU_FAIL_CALL=0 run -0 "$MIXED"
  [[ $output =~ ([0-9]+)\ calls\ can\ fail ]]
  local calls=${BASH_REMATCH[1]}
  run -0 sweep ADSMEMU_FAIL_CALL
  # Threads make the count vary a little.
  at_least $((calls * 9 / 10))
}

@test "no failed allocation gives stale data, a crash or a hang" {
  for setting in ADSM_STATS=stats.json ADSM_CHECK=1 ADSM_DEVICE_LIMIT=4M ADSM_PROTOCOL=mapped; do
    run -0 env "$setting" "$ROOT/tests/proof/sweep" FAIL_ALLOCATION "$MIXED"
    at_least 20
  done
}

@test "the mixed workload pins an object, and ends right where it cannot" {
  local n=0
  until [[ ${output-} == *'failing mremap'* ]]; do
    FAIL_ALLOCATION=$((++n)) run "$MIXED"
    contains "$output" ': failing '
  done
  ((status == 0))
  contains "$output" 'all right'
}

@test "the runtime has no way to allocate that the sweep does not fail" {
  run -0 nm --undefined-only "$BUILD"/proof/scarce/lib/libadsm.*
  contains "$output" scarce_calloc
  run -1 grep -E ' ([a-z_]*alloc[a-z]*|[a-z_]*memalign|strn?dup|[a-z_]*asprintf[a-z_]*|mmap|mremap|get(line|delim))$' \
    <(grep -v ' scarce_' <<<"$output")
}

@test "the sweep tells stale data, a crash, a silent exit and a hang from the good ends" {
  cat >flawed <<'END'
#!/bin/sh
[ "$N" -gt 6 ] || echo "flawed: failing call $N"
case $N in
1) echo 'mixed: a wrong value' && exit 4 ;;
2) kill -SEGV $$ ;;
3) exit 1 ;;
4) exec sleep 60 ;;
5) echo 'adsm: error: no room' && exit 1 ;;
*) echo 'all right' ;;
esac
END
  chmod +x flawed
  RUN_LIMIT=1 run -1 sweep N ./flawed
  contains "$output" '6 failures: 1 ended right, 1 stopped with a message, 4 did neither'
  contains "$output" 'N=4: a hang'
}
