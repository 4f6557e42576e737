# What the long runs have in common: their arguments, their folders, and sharing the work among cores.
#
#   BUILD   holds fuzz/generate and bin/adsmcc
#   ADSMCC  another adsmcc to test
#   JOBS    how many cores to use
FUZZ=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
BUILD=$(realpath -m "${BUILD:-$FUZZ/../../build}")
ADSMCC=$(realpath -m "${ADSMCC:-$BUILD/bin/adsmcc}")
JOBS=${JOBS:-$(nproc)}

# begin FIRST COUNT: checks them, and makes the folder `results`, which is removed at exit.
begin() {
  [[ ${1:-} =~ ^(0|[1-9][0-9]*)$ && ${2:-} =~ ^[1-9][0-9]*$ && $JOBS =~ ^[1-9][0-9]*$ ]] || {
    echo "${0##*/}: FIRST must be a number, and COUNT and JOBS numbers above 0" >&2
    exit 2
  }
  results=$(mktemp -d) || exit
  trap 'jobs -p | xargs -r kill; rm -rf "$results"' EXIT
}

# Works in the empty folder `scratch`/batch. What is put in `scratch` itself lasts from line to line.
work_through() {
  local line=0 words
  scratch=$(mktemp -d -p "$results") && mkdir "$scratch/batch" && cd "$scratch/batch" || return
  while read -ra words <&3; do
    # Whoever makes the folder has the line.
    mkdir "$2.$((line++))" 2>/dev/null || continue
    "$1" "${words[@]}" || return
  done 3<"$2"
}

# share_out FUNCTION FILE: calls it with the words of each line, and fails if a call does.
share_out() {
  local workers=() worker status=0
  while ((${#workers[@]} < JOBS)); do
    work_through "$@" &
    workers+=($!)
  done
  for worker in "${workers[@]}"; do wait "$worker" || status=1; done
  return "$status"
}

# batches FIRST COUNT: a line of seeds for each batch. A batch has one of GENERATE's dialects,
# and at most BATCH seeds.
batches() {
  local dialects last=$(($1 + $2 - 1)) span start seed
  dialects=$("$GENERATE" --dialects) || return
  span=$((${BATCH:-100} * dialects))
  for ((start = $1; start <= last; start += span)); do
    for ((seed = start; seed < start + dialects && seed <= last; seed++)); do
      seq -s ' ' "$seed" "$dialects" $((start + span - 1 < last ? start + span - 1 : last))
    done
  done
}

# for_each_batch FUNCTION FIRST COUNT: calls it with the seeds of each.
for_each_batch() { batches "$2" "$3" >"$results/batches" && share_out "$1" "$results/batches"; }
