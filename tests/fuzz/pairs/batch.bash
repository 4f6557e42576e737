# Making, converting and building one batch of two-buffer programs. Each function works in the current folder.
#
#   BATCH         the most programs in a batch
#   CONVERT       another adsm-convert to test
#   ORACLE_FLAGS  more flags for the originals, such as sanitizers
# shellcheck source=tests/fuzz/jobs.bash
source "$(dirname "${BASH_SOURCE[0]}")/../jobs.bash"
# shellcheck source=tests/fuzz/pairs/verdict.bash
source "$FUZZ/pairs/verdict.bash"
export GENERATE=$BUILD/fuzz/generate-pairs
CONVERT=$(realpath -m "${CONVERT:-$BUILD/bin/adsm-convert}")
BATCH=${BATCH:-50}
read -ra oracle_flags <<<"${ORACLE_FLAGS:-}"
target=(-deviceemu)

# generate SEED...: the tree `original`, and the list `pairs`.
generate() { cp -r "$FUZZ/pairs/support" original && (cd original && "$GENERATE" "$@") >pairs; }

# Writes `expected`, from the original with each launch as a loop. Fresh memory is filled with rubbish, so a
# program that depends on it cannot agree by chance with one whose memory is zeroed.
run_oracle() {
  local name
  for name in programs helpers; do
    sed -E 's/(\w+)<<<(.*)>>>/for (Grid grid(\2); grid.next();) \1/' "original/$name.cu" >"$name.cc"
  done
  g++ -std=c++17 -w "${oracle_flags[@]}" -include "$FUZZ/pairs/serial_cuda.h" -Ioriginal ./*.cc -o oracle &&
    MALLOC_PERTURB_=165 outputs_of ./oracle >expected && cat errors
}

# convert_tree FROM TO: its report is TO.json.
convert_tree() {
  "$CONVERT" "$1" -o "$2" -j 1 --json "$2.json" && jq -e '.totals | .projects == 1 and .failed == 0' "$2.json"
}

build() { "$ADSMCC" "${target[@]}" -w converted/*.cu -o program; }

# make_batch SEED...: empties the folder, and makes `expected`, `converted` and `program`. If it cannot, it says
# why, and `log` has the rest.
make_batch() {
  rm -rf "${scratch:?}"/batch/*
  if ! { generate "$@" && run_oracle; } &>log || [[ -s log ]]; then
    echo "the generator or the oracle failed"
  elif ! convert_tree original converted &>log; then
    echo "the conversion failed"
  elif ! { convert_tree converted again && diff -ru converted again; } &>log; then
    echo "a second conversion failed or changed something"
  elif ! build &>log; then
    echo "the converted program does not build"
  else
    return 0
  fi
  return 1
}
