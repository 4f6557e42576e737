#!/usr/bin/env bats
# A launch's cost follows what changed, not how many objects live. `make bench-objects` times it.
load common

# counted IDLE_OBJECTS KERNEL
counted() { sed -n "s/^| $1 | $2 | \([0-9]*\) |$/\1/p" <<<"$output"; }

@test "100,000 idle objects add less than a fifth to a launch's instructions" {
  adsmcc -deviceemu "$ROOT/tests/bench/objects.cu" -o objects
  run -0 timeout 120 ./objects instructions
  lacks "$output" mapped
  for kernel in closed open; do
    (($(counted 10 $kernel) > 1000 && 5 * $(counted 100000 $kernel) < 6 * $(counted 10 $kernel)))
  done
}
