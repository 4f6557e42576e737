# Making, building and running one batch of programs. Each function works in the current folder.
#
#   BATCH         the most programs in a batch
#   ORACLE_FLAGS  more flags for the oracle, such as sanitizers
#   WITHOUT       groups of constructs to leave out; `generate --groups` lists them
# shellcheck source=tests/fuzz/jobs.bash
source "$(dirname "${BASH_SOURCE[0]}")/jobs.bash"
GENERATE=$BUILD/fuzz/generate
read -ra left_out <<<"${WITHOUT:-}"
target=(-deviceemu)
read -ra oracle_flags <<<"${ORACLE_FLAGS:-}"

# shellcheck source=tests/fuzz/verdict.bash
source "$FUZZ/verdict.bash"

# generate SEED...: the sources, complete with what they include.
generate() {
  cp "$FUZZ"/support/* . && "$GENERATE" "${left_out[@]/#/--without=}" "$@"
}

# flags_for SOURCE: sets `flags` to what adsmcc needs for it.
flags_for() {
  local standard level
  read -r standard level <flags
  case $1 in
  programs.c) flags=(-Xcompiler "$standard" "$level") ;;
  programs.cu) flags=("$standard" "$level" --extended-lambda "${left_out[@]/#/-DWITHOUT_}") ;;
  *) flags=(-O1) ;;
  esac
}

# The generated sources. world.cu is the same in every batch, so its objects are made once and kept.
sources() {
  if [[ -e programs.c ]]; then echo programs.c kernels.cu; else echo programs.cu; fi
}

host_compile() {
  if [[ $1 == *.c ]]; then gcc -x c "${@:2}" "$1"; else g++ -x c++ "${@:2}" "$1"; fi
}

# Writes `expected`, from the same text with the launch configurations cut out. Those of add_to may read
# shared memory, and so are still evaluated.
run_oracle() (
  mkdir -p oracle && cp ./*.h ./*.c* oracle && cd oracle || exit
  sed -i 's/>>>/\x01/g; s/add_to<<<\([^\x01]*\)\x01/((void)(\1), add_to)/g; s/<<<[^\x01]*\x01//g; s/\x01/>>>/g' ./*.h ./*.cu
  local common=(-DORACLE -w "${oracle_flags[@]}") standard source
  read -r standard _ <../flags
  [[ -e $scratch/world.oracle.o ]] || host_compile world.cu -c -O1 "${common[@]}" -o "$scratch/world.oracle.o" || exit
  for source in $(sources); do
    [[ $source == kernels.cu ]] && standard=-std=c++17
    host_compile "$source" -c "$standard" "${common[@]}" || exit
  done
  g++ "${common[@]}" ./*.o "$scratch/world.oracle.o" -o program && timeout 300 ./program >../expected
)

# prepare SEED...: empties the folder, and makes the sources and `expected`. If it cannot, it says so.
prepare() {
  rm -rf "${scratch:?}"/batch/*
  { generate "$@" && run_oracle; } &>oracle.log && [[ ! -s oracle.log ]] && return
  echo "the generator or the oracle failed"
  return 1
}

compile() {
  flags_for "$1"
  "$ADSMCC" "${target[@]}" "${flags[@]}" -c "$@"
}

# build [OPTION...]: makes `program`, and fails if anything is printed on the way.
# shellcheck disable=SC2120 # the arguments are optional
build() {
  local source
  {
    [[ -e $scratch/world.o ]] || compile world.cu -o "$scratch/world.o"
    for source in $(sources); do compile "$source" "$@"; done
    "$ADSMCC" "${target[@]}" ./*.o "$scratch/world.o" -o program
  } &>build.log && [[ ! -s build.log ]]
}
