# bash completion for adsmcc. The options come from adsmcc and nvcc themselves.
# shellcheck shell=bash

_adsmcc_options() {
  "$1" --help | sed -n 's/^  \(-[a-z-]*=\?\).*/\1/p'
  echo --version
  "$1" nvcc --help 2>/dev/null | sed -n 's/^\(--[a-zA-Z_-]*\).*(\(-[^)]*\)).*/\1 \2/p'
}

_adsmcc_offer() { mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "$@"); }

# bash makes a word of its own of the = in -arch=sm_90.
_adsmcc() {
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}
  [[ $word != = ]] || word=
  [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}
  COMPREPLY=()
  case $before,$word in
  -arch,* | --gpu-architecture,*) _adsmcc_offer -W "native all all-major $("$1" --list-gpu-code)" -- "$word" ;;
  --adsm-wrap,*) _adsmcc_offer -c -- "$word" ;;
  *,-*) _adsmcc_offer -W "$(_adsmcc_options "$1")" -- "$word" ;;
  esac
  [[ ${COMPREPLY[*]} != *= ]] || compopt -o nospace 2>/dev/null || true
}

complete -o default -F _adsmcc adsmcc
