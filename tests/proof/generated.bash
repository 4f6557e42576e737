# One batch of generated concurrent programs, for a suite to run in ways of its own.

# build_batch SEED...: for setup_file. tests/fuzz/concurrent/batch.bash lists the variables that it heeds.
build_batch() (
  export BUILD scratch=$BATS_FILE_TMPDIR
  mkdir "$scratch/batch" && cd "$scratch/batch" || exit
  bash -c 'source "$0" && prepare "$@" && build' "$ROOT/tests/fuzz/concurrent/batch.bash" "$@"
)

# faults SETTINGS COUNT: prints what is wrong with each of the first COUNT programs.
faults() {
  local line seed batch=$BATS_FILE_TMPDIR/batch
  ln -sf "$batch/program" .
  # shellcheck source=tests/fuzz/concurrent/verdict.bash
  SETTINGS=$1 source "$ROOT/tests/fuzz/concurrent/verdict.bash"
  (($(wc -l <"$batch/expected") >= $2)) || return
  while read -r line; do
    seed=${line#seed } seed=${seed%%:*}
    program_behaves "$seed" "$line" || { echo "seed $seed: $fault" && cat errors; }
  done < <(head -n "$2" "$batch/expected")
}
