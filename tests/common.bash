# Loaded by every suite. Each test works in a folder of its own, with the built adsmcc on PATH.
bats_require_minimum_version 1.5.0

ROOT=$(cd "$BATS_TEST_DIRNAME/.." && pwd)
BUILD=${BUILD:-$ROOT/build}
PATH=$BUILD/bin:$PATH
TOOLKIT=$(dirname "$(dirname "$(realpath "$(command -v nvcc)")")")
export TOOLKIT ADSMCC_CACHE=${ADSMCC_CACHE:-$BUILD/cache}

setup() {
  cd "$BATS_TEST_TMPDIR" || return
}

# contains TEXT PART
contains() {
  [[ $1 == *"$2"* ]] || {
    printf 'wanted: %s\nin:\n%s\n' "$2" "$1"
    return 1
  }
}

lacks() {
  [[ $1 != *"$2"* ]] || {
    printf 'did not want: %s\nin:\n%s\n' "$2" "$1"
    return 1
  }
}

# A counter from stats.json.
counter() { sed -n "s/.*\"$1\": \([0-9]*\).*/\1/p" stats.json; }

# Builds ./program, emulated, with the helpers of programs/device.h.
build_with_device() { adsmcc -deviceemu -I"$ROOT/tests/programs" "$@" "$BUILD/emu/device.o" -o program; }

# runs_with MAPPED_OBJECTS: ./program succeeds with that many.
runs_with() {
  ADSM_STATS=stats.json ./program 2>errors
  [[ $(counter mapped_objects) == "$1" ]] || {
    cat errors stats.json
    return 1
  }
}

# The project in tests/project has come out right, and has moved its array once each way.
project_runs() {
  runs_with 0
  [[ $(counter bytes_to_device) == 262144 && $(counter bytes_to_host) == 262144 && ! -s errors ]]
}
