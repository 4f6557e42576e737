# Whether a built batch behaves. It needs only bash and coreutils, as on a machine with a GPU.

counter() { sed -n "s/.*\"$1\": \([0-9]*\).*/\1/p" stats.json; }

# fault_with SETTING [SEED]: runs ./program, and prints what is wrong, if anything.
fault_with() {
  rm -f stats.json
  { env "$1" ADSM_STATS=stats.json timeout "${RUN_LIMIT:-300}" ./program "${@:2}" >output 2>errors; } 2>/dev/null
  local status=$?
  if ((status)); then
    echo "exit status $status"
  elif [[ $(<output) != "$(grep "^seed ${2:-[0-9]*}:" expected)" ]]; then
    echo "another checksum"
  elif [[ $(counter mapped_objects) != 0 ]]; then
    # Mapped memory gives the right values whatever the translator has missed.
    echo "mapped objects"
  elif [[ -s errors ]]; then
    echo "a message on stderr"
  elif (($(counter bytes_to_device) == 0 || $(counter bytes_to_host) == 0)); then
    echo "no bytes moved"
  fi
}

# behaves [SEED]: succeeds if all the programs do, or that one. Otherwise it prints the fault.
# shellcheck disable=SC2120 # the argument is optional
behaves() {
  local setting fault
  for setting in ADSM_CHECK=0 ADSM_CHECK=1; do
    fault=$(fault_with "$setting" "$@")
    [[ $fault ]] && echo "$fault with $setting" && return 1
  done
  return 0
}
