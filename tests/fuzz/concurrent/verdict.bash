# Whether a built batch of concurrent programs behaves. It needs only bash and coreutils, as on a machine with a GPU.
#
#   SETTINGS   the runs that each program gets
#   RUN_LIMIT  the seconds after which a run counts as hung
read -ra settings <<<"${SETTINGS:-$(echo ADSM_PROTOCOL={rolling,lazy,mapped,rolling} ADSM_CHECK={1,1})}"

# Sleeping OpenMP threads leave the cores to the others, and a team must have the size that it asks for.
export OMP_WAIT_POLICY=passive OMP_DYNAMIC=false

# find_fault SETTING EXPECTED [SEED]: runs ./program, and sets `fault` to what is wrong, if anything.
# It starts few processes, since a program is over in milliseconds.
find_fault() {
  local printed stats status=0
  : >stats.json
  {
    (export "${1?}" ADSM_STATS=stats.json && exec timeout -k 5 "${RUN_LIMIT:-60}" ./program "${@:3}") >output 2>errors
  } 2>/dev/null || status=$?
  read -rd '' printed <output
  read -rd '' stats <stats.json
  fault=
  if ((status == 124)); then
    fault="a hang"
  elif ((status)); then
    fault="exit status $status"
  elif [[ $printed != "$2" ]]; then
    fault="another checksum"
  elif [[ $1 == *=mapped || $2 == *"may map"* ]]; then
    [[ ! -s errors ]] || ! grep -qv 'mapped, which is correct but slow' errors || fault="a message on stderr"
  elif [[ $stats != *'"mapped_objects": 0'* ]]; then
    # Mapped memory gives the right values whatever the runtime has missed.
    fault="mapped objects"
  elif [[ -s errors ]]; then
    fault="a message on stderr"
  elif [[ $stats == *'"bytes_to_device": 0'* || $stats == *'"bytes_to_host": 0'* ]]; then
    fault="no bytes moved"
  fi
}

# program_behaves SEED EXPECTED: each run has another schedule. On failure, `fault` says which.
program_behaves() {
  local run
  for run in "${!settings[@]}"; do
    export ADSMEMU_SEED=$(($1 * ${#settings[@]} + run + 1))
    find_fault "${settings[run]}" "$2" "$1"
    [[ $fault ]] && fault+=" with ${settings[run]} ADSMEMU_SEED=$ADSMEMU_SEED" && return 1
  done
  return 0
}

# For run-built. The whole batch shares a process, because a GPU's context takes long to make.
behaves() {
  local setting
  for setting in "${settings[@]}"; do
    RUN_LIMIT=${RUN_LIMIT:-120} find_fault "$setting" "$(<expected)"
    [[ $fault ]] && echo "$fault with $setting" && return 1
  done
  return 0
}
