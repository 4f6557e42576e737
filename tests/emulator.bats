#!/usr/bin/env bats
# The -deviceemu emulator. The programs in emulator/ are valid on a GPU too; those in emulator/only/ are not.
load common

programs=$BATS_TEST_DIRNAME/emulator
ptx2c=$BUILD/libexec/adsm/ptx2c

build_program() { adsmcc -deviceemu "$@" -o program; }

passes() {
  build_program "$@"
  run -0 timeout 60 ./program
  [ "${lines[-1]}" = ok ]
}

# Writes kernel.ptx, whose one kernel has the given body.
write_ptx() {
  printf '.version 9.0\n.target sm_75\n.address_size 64\n.entry lonely()\n{\n%s\n}\n' "$1" >kernel.ptx
}

@test "one address names two memories" {
  passes "$programs/only/two_memories.cu"
}

@test "work runs only when something waits for it" {
  passes "$programs/only/late_work.cu"
}

@test "work is late with per-thread default streams too" {
  passes --default-stream per-thread "$programs/only/late_work.cu"
}

@test "arithmetic agrees with the host's" {
  passes "$programs/arithmetic.cu"
}

@test "threads meet at barriers, in warps and through atomics" {
  passes -arch=sm_90 "$programs/threads.cu"
}

@test "threads meet in a debug build, where every address is generic" {
  passes -G "$programs/threads.cu"
}

@test "variables and calls work, and printf appears at the next wait" {
  passes "$programs/language.cu"
  [ "${lines[0]}" = launched ]
  [ "${lines[1]}" = "kernel:  1.50|-7 |1099511627776|z|hi|0xff|  1|100%" ]
}

@test "the runtime API copies, describes and refuses as CUDA does" {
  passes "$programs/api.cu"
}

@test "asserts, traps and divergent barriers are reported and stick" {
  passes "$programs/only/faults.cu"
  [[ $output == *"faults.cu:7: "*"thread: [40,0,0] Assertion"* ]]
  [[ $output == *"divergent barrier in kernel _Z7divergev"* ]]
}

@test "relocatable device code links across files" {
  passes -rdc=true "$programs/only/linked_main.cu" "$programs/only/linked_other.cu"
}

@test "an unknown instruction is refused with its kernel and line" {
  run ! build_program -lineinfo "$programs/only/texture.cu"
  [[ $output == *"texture.cu:3: "*"'tex.1d"*"in kernel sample"* ]]
}

@test "an unknown modifier is refused, not ignored, and leaves no output" {
  write_ptx '.reg .b32 %r<2>; add.novel.s32 %r0, %r1, 1;'
  run -1 "$ptx2c" kernel.ptx kernel.c
  [[ $output == *"'add.novel.s32', in kernel lonely"* ]]
  [ ! -e kernel.c ]
}

@test "malformed PTX is an error with its line" {
  write_ptx 'mov.u32 %r0 %r1;'
  run -1 "$ptx2c" kernel.ptx kernel.c
  [[ $output == *"kernel.ptx:6: expected ','"* ]]
}

@test "the library exports only CUDA's names and its own" {
  run -0 nm --extern-only --defined-only --format=just-symbols "$BUILD/lib/libadsm-emu.a"
  run -1 grep -Ev '^(cu[A-Z]|cuda|__cuda|adsm_emu_|adsm-emu.o:$|$)' <<<"$output"
}
