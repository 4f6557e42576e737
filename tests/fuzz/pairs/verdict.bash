# Whether a converted batch behaves. It needs only bash and coreutils, as on a machine with a GPU.

# run_on_every_input PROGRAM [SEED]: prints what it prints, and adds to `errors` whatever else is wrong.
run_on_every_input() {
  local input schedule=()
  for input in {0..7}; do
    rm -f stats.json
    # The emulator leaves all work as late as it may, unless it has a seed.
    [[ ${ADSM_CHECK:-0} == 0 ]] || schedule=("ADSMEMU_SEED=$((input + 1))")
    {
      env "${schedule[@]}" ADSM_STATS=stats.json timeout "${RUN_LIMIT:-30}" "$1" "$input" "${@:2}" 2>>errors
    } 2>/dev/null || echo "exit status $? on input $input" >>errors
    # Mapped memory gives the right values whatever the translator has missed.
    [[ ! -e stats.json || $(<stats.json) == *'"mapped_objects": 0'* ]] ||
      echo "mapped objects on input $input" >>errors
  done
}

# Gathers the lines of each program into one.
by_program() {
  local -A printed=()
  local line label
  while IFS= read -r line; do printed[${line%%:*}:]+="${line#*:};"; done
  for label in "${!printed[@]}"; do echo "$label${printed[$label]}"; done | sort
}

# outputs_of PROGRAM [SEED]
outputs_of() { : >errors && run_on_every_input "$@" | by_program; }

# behaves [SEED]: succeeds if all the programs do, or that one. Otherwise it prints the fault.
# shellcheck disable=SC2120 # the argument is optional
behaves() {
  local check
  for check in 0 1; do
    ADSM_CHECK=$check outputs_of ./program "$@" >output
    if [[ -s errors ]]; then
      echo "$(head -n 1 errors) with ADSM_CHECK=$check"
    elif [[ $(<output) != "$(grep "^seed ${1:-[0-9]*}:" expected)" ]]; then
      echo "other output with ADSM_CHECK=$check"
    else
      continue
    fi
    return 1
  done
}
