# Making and building one batch of concurrent programs. Each function works in the current folder.
#
#   BATCH        the most programs in a batch
#   WITHOUT      groups of steps to leave out; `generate-concurrent --groups` lists them
#   EXTRA_FLAGS  more flags for adsmcc
#   LINK_FLAGS   more flags and files for the link alone
# shellcheck source=tests/fuzz/jobs.bash
source "$(dirname "${BASH_SOURCE[0]}")/../jobs.bash"
GENERATE=$BUILD/fuzz/generate-concurrent
read -ra left_out <<<"${WITHOUT:-}"
read -ra extra_flags <<<"${EXTRA_FLAGS:-}"
read -ra link_flags <<<"${LINK_FLAGS:-}"
target=(-deviceemu)

generate() { cp "$FUZZ"/concurrent/support/* . && "$GENERATE" "${left_out[@]/#/--without=}" "$@"; }

# The support's objects are the same in every batch, so they are made once and kept.
run_oracle() {
  local flags=(-DORACLE -w -x c++)
  [[ -e $scratch/world.oracle ]] || g++ "${flags[@]}" -O2 -c world.cu -o "$scratch/world.oracle" || return
  g++ "${flags[@]}" oracle.cc -x none "$scratch/world.oracle" -o oracle && timeout 300 ./oracle >expected
}

# prepare SEED...: empties the folder, and makes the sources and `expected`. If it cannot, it says why.
prepare() {
  rm -rf "${scratch:?}"/batch/*
  { generate "$@" && run_oracle; } &>oracle.log && [[ ! -s oracle.log ]] && return
  echo "seeds $*: the generator or the oracle failed"
  cat oracle.log
  return 1
}

compile() { "$ADSMCC" "${target[@]}" "${left_out[@]/#/-DWITHOUT_}" "${extra_flags[@]}" "$@"; }

link_program() { compile "${dialect[@]}" programs.o "$scratch/support.o" "${link_flags[@]}" -o program; }

# Makes `program`. It fails if anything is printed on the way, and then shows that.
build() {
  read -ra dialect <flags
  {
    printf '#include "%s.cu"\n' world parallel graphs threads >support.cu
    [[ -e $scratch/support.o ]] || compile -O1 -c support.cu -o "$scratch/support.o"
    compile "${dialect[@]}" -c programs.cu && link_program
  } &>build.log && [[ ! -s build.log ]] && return
  echo "the build failed or printed something"
  head -n 20 build.log
  return 1
}
