#!/usr/bin/env bats
# Deep and long sources.
load common

# repeated COUNT TEXT
repeated() { awk -v count="$1" -v text="$2" 'BEGIN { while (count--) printf "%s", text }'; }

# nest COUNT OPENER CORE CLOSER: writes deep.c, whose function has them as its body.
nest() {
  {
    echo 'int deep(int *p) {'
    repeated "$1" "$2" && printf %s "$3" && repeated "$1" "$4"
    echo '; return 0; }'
  } >deep.c
}

nests=('( p[0] )' '{ p[0]++; }' 'p[ 0 ]' 'if(*p){ p[0]++; }' 'if(*p)return*p;else\n p[0]++' 'while(*p) p[0]++'
  '! p[0]' '*p+ 1' '*p= 1' '*p?1: 0' '(int) p[0]')

@test "a nest past the limit is refused, whatever it is made of" {
  for each in "${nests[@]}"; do
    read -r opener core closer <<<"$each"
    nest 200000 "$opener" "$core" "$closer"
    run -1 adsmcc gcc -c deep.c
    contains "$output" 'the code nests deeper than the limit of 50000 levels'
    [[ ${#lines[@]} == 1 && $output == 'adsmcc: error: deep.c'* && ! -e deep.o ]]
  done
}

@test "a nest that macros build is refused too" {
  {
    echo '#define N0 ((((((((((((((((('
    for level in 1 2 3 4; do echo "#define N$level $(repeated 16 "N$((level - 1)) ")"; done
    echo 'int deep = N4 0;'
  } >deep.c
  run -1 adsmcc gcc -c deep.c
  contains "$output" 'the code nests deeper than the limit of 50000 levels'
}

@test "a deep nest is followed, and a deeper one maps" {
  for each in "${nests[@]}"; do
    read -r opener core closer <<<"$each"
    nest 900 "$opener" "$core" "$closer"
    run -0 adsmcc --adsm-diff --adsm-explain deep.c
    lacks "$output" 'is mapped'
    grep -qE '^\+.*(ADSM_READ|ADSM_WRITE|adsmAcquire)' <<<"$output"
    nest 4000 "$opener" "$core" "$closer"
    run -0 adsmcc --adsm-diff --adsm-explain deep.c
    contains "$output" 'all shared memory is mapped: this nesting deeper than 3000 is not followed'
  done
}

@test "what only looks like a nest is none" {
  {
    echo "/* $(repeated 60000 '(') */ const char *text = \"$(repeated 60000 '{')\";"
    echo 'int pick(int *p) { switch (*p) {'
    seq -f 'case %g:' 60000
    echo 'return p[1]; }'
    repeated 60000 'if (text) text++; else { text--; }\n'
    echo 'return 0; }'
  } >flat.c
  run -0 adsmcc --adsm-diff --adsm-explain flat.c
  contains "$output" '+return ADSM_READ(p[1]); }'
  lacks "$output" 'is mapped'
}
