#!/usr/bin/env bats
# What ADSM_STATS says by object and by line, the timeline of ADSM_TRACE, and NVTX ranges.
load common

setup_file() {
  cd "$BATS_FILE_TMPDIR" || return
  cat >main.c <<'END'
#include "device.h"
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
int main(void) {
  int *large = counted(N, 0), *flag = counted(1, 0), *idle = counted(1, 0), copy[4];
  long sum = 0;
  for (int i = 0; i < N; i++) sum += large[i];
  for (int round = 0; round < 12; round++) {
    *flag += 1;
    add_on_device(flag, 1, 1);
  }
  add_on_device(large, N, 1);
  memcpy(copy, large, sizeof copy);
  if (!fork()) exit(0);
  wait(NULL);
#line 7 "odd \"name\\\t\xff é.c"
  return sum != (long)N * (N - 1) / 2 || *flag != 24 || copy[3] != 4 || adsmFree(idle) || adsmFree(large);
}
END
  build_with_device main.c
}

program() { ADSM_PROTOCOL=lazy "$BATS_FILE_TMPDIR/program"; }

@test "ADSM_STATS gives the traffic of each object and line, the longest wait first" {
  ADSM_STATS=stats.json program
  [[ $(jq -c '[.by_object[] | [.number, .size, .to_device, .to_host, .transfers, .bounces]] | sort' stats.json) == \
  '[[1,200000,0,265536,2,false],[2,4,48,52,25,true]]' ]]
  [[ $(jq -c '[.by_line[] | select(.line | startswith("main.c")) | [.line, .to_host, .transfers]] | sort' stats.json) == \
  '[["main.c:10",48,12],["main.c:14",65536,1],["main.c:8",200000,1]]' ]]
  jq -e '.by_line[] | select(.line | test("device.cu:[0-9]+$")) | .to_device == 48' stats.json
  jq -e '.by_line[] | select(.line == "odd \"name\\\t? é.c:7")' stats.json
  jq -e 'all(.by_line, .by_object; map(.waited_us) | . == (sort | reverse) and .[0] > 0)' stats.json
}

@test "the table names an object that bounces" {
  ADSM_STATS=1 run -0 program
  grep -E ' 0 +200000 +1  main.c:8$' <<<"$output"
  [[ $(grep bounces <<<"$output") == 'adsm: object 2, of 4 bytes, first used at '*'and back 12 times'* ]]
}

@test "objects past the ten thousandth share a row" {
  cat >main.c <<'END'
#include "device.h"
int main(void) {
  for (int i = 0; i < 10003; i++) {
    int *word;
    if (adsmMalloc((void **)&word, sizeof *word)) return 1;
    *word = i;
    if (i > 9998) add_on_device(word, 1, 1);
  }
}
END
  build_with_device main.c
  runs_with 0
  [[ $(jq -c '[.by_object[] | [.number, .to_device]] | sort' stats.json) == '[[0,12],[10000,4]]' ]]
}

@test "ADSM_TRACE writes each launch and transfer once, as trace events" {
  ADSM_STATS=stats.json ADSM_TRACE='trace-%r.json' program
  total() { jq "[.[] | select(.name == \"$1\") | $2] | add" trace-0.json; }
  [[ $(total launch 1) == "$(counter launches)" ]]
  [[ $(total 'adsm: to device' .args.bytes) == 48 && $(total 'adsm: to host' .args.bytes) == 265588 ]]
  jq -e '.[] | select(.args.line == "main.c:8" and .args.bytes == 200000) | .ph == "X" and .dur > 0' trace-0.json
  for place in nowhere/trace.json /dev/full; do
    ADSM_TRACE=$place run -0 program
    [[ $output == "adsm: cannot write ADSM_TRACE to $place: "* && ${#lines[@]} == 1 ]]
  done
}

@test "a profiler sees transfers as NVTX ranges" {
  [[ -e $TOOLKIT/include/nvtx3/nvToolsExt.h ]] || skip 'this toolkit has no NVTX'
  cat >profiler.c <<'END'
#include <nvtx3/nvToolsExt.h>
#include <stdio.h>
static int push(const char *name) { return dprintf(1, "(%s", name); }
static int pop(void) { return dprintf(1, ")\n"); }
int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get) {
  NvtxFunctionTable table;
  unsigned size;
  ((const NvtxExportTableCallbacks *)get(NVTX_ETID_CALLBACKS))->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &table, &size);
  *table[NVTX_CBID_CORE_RangePushA] = (NvtxFunctionPointer)push;
  *table[NVTX_CBID_CORE_RangePop] = (NvtxFunctionPointer)pop;
  return 1;
}
END
  gcc -shared -fPIC -I"$TOOLKIT/include" profiler.c -o profiler.so
  NVTX_INJECTION64_PATH=$PWD/profiler.so run -0 program
  [[ $(grep -cx '(adsm: to device)' <<<"$output") == 12 && $(grep -cx '(adsm: to host)' <<<"$output") == 15 ]]
}

@test "a long loop's strips cross while it runs, and so does a small result that is read after each kernel" {
  moved() { jq -c "[.by_line[] | select(.line | endswith(\"$1\")) | .$2] | add" stats.json; }
  line_of() { grep -nF -m1 "$2" "$ROOT/tests/programs/$1" | cut -d: -f1; }
  loop=strips.c:$(line_of strips.c 'p[i] += amount') kernel=echoes.cu:$(line_of echoes.cu 'step<<<')
  ADSM_STATS=stats.json "$BUILD/emu/strips.c.program"
  (($(moved "$loop" to_device) >= 12 << 20 && $(moved "$loop" transfers) >= 5 * 8))
  jq -e '[.by_object[].round_trips] | max == 4' stats.json
  ADSM_STATS=stats.json "$BUILD/emu/echoes.cu.program"
  (($(moved "$kernel" to_host) == 7 * 6 * 1024))

  ADSM_PROTOCOL=lazy ADSM_STATS=stats.json "$BUILD/emu/strips.c.program"
  [[ $(moved "$loop" to_device) == 0 && $(moved "$loop" transfers) == 5 ]]
  ADSM_PROTOCOL=lazy ADSM_STATS=stats.json "$BUILD/emu/echoes.cu.program"
  [[ $(moved "$kernel" to_host) == 0 ]]
}
