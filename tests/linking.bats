#!/usr/bin/env bats
# Programs of several files, archives and shared libraries, translated or not.
load common

SIZE=$((4 << 20)) # of an array from counted(1 << 20, ...)
export ADSMCC_FLAGS="-deviceemu -I$ROOT/tests/programs" LD_LIBRARY_PATH=.

setup_file() {
  adsmcc -shared -Xcompiler -fPIC "$ROOT/tests/programs/device.cu" -o "$BATS_FILE_TMPDIR/libdevice.so"
}

# build FILES...: links ./program, with the helpers of device.h in it.
build() { adsmcc g++ "$@" "$BUILD/emu/device.o" -ldl -o program; }

# write_main DECLARATIONS BODY: the body has two stale arrays, which start with 5 and with 7.
write_main() {
  cat >main.cpp <<END
#include <dlfcn.h>
#include "device.h"
$1
int main() {
  int *given = counted(1 << 20, 5), *other = counted(1 << 20, 7);
  $2;
  EXPECT(other[0], 7);
}
END
}

# library COMPILER NAME SOURCE [FLAGS...]
library() {
  echo "$3" >"$2.c"
  $1 -shared -fPIC "$2.c" "${@:4}" -o "lib$2.so"
}

plain() { echo "$1" | g++ -x c++ -c - -o plain.o; }

# The program is right, and says this in its one line.
says() {
  runs_with "$1"
  [[ $(wc -l <errors) == 1 ]]
  contains "$(<errors)" "$2"
}

BUMP='int bump(int *p) { return ++*p; }'

@test "a program and its libraries share one runtime, however their names are bound" {
  write_main 'extern "C" int bump(int *);' 'EXPECT(bump(given), 6); EXPECT(device_value(given), 6)'
  adsmcc g++ -c main.cpp
  echo '{ global: bump; local: *; };' >exports
  for flag in -g -Wl,-Bsymbolic -Wl,--version-script=exports -Wl,--exclude-libs=ALL -Wl,--gc-sections,-s; do
    library 'adsmcc gcc' bump "$BUMP" "$flag"
    adsmcc g++ main.o -L. -lbump "$BATS_FILE_TMPDIR/libdevice.so" -o program
    runs_with 0
    [[ $(counter objects) == 2 && $(counter bytes_to_device) == 65536 && $(counter bytes_to_host) == 131072 ]]
  done
}

@test "the runtime exports no data but the arena" {
  [[ $(nm -g --defined-only "$BUILD/lib/libadsm.a" | awk 'NF == 3 && $2 !~ /[TW]/ { print $3 }' | sort | xargs) == \
    'adsmArena adsmInternal_gate' ]]
  lacks "$(nm -D "$BATS_FILE_TMPDIR/libdevice.so")" adsmInternal
}

@test "a translated plugin costs nothing, and its objects outlive it" {
  library 'adsmcc gcc' first '#include <adsm.h>
int *make(void) { int *p; adsmMalloc((void **)&p, 4); *p = 3; return p; }'
  library 'adsmcc gcc' second "$BUMP"
  write_main '' 'void *first = dlopen("./libfirst.so", RTLD_NOW), *second = dlopen("./libsecond.so", RTLD_LAZY);
  int *made = ((int *(*)())dlsym(first, "make"))();
  dlclose(first);
  auto bump = (int (*)(int *))dlsym(second, "bump");
  add_on_device(made, 1, 1);
  EXPECT(bump(made), 5);
  EXPECT(bump(given), 6);
  EXPECT(device_value(given), 6)'
  build main.cpp
  runs_with 0
  (($(counter bytes_to_host) < SIZE / 16))
}

@test "an untranslated plugin maps what it is given, or everything if it can name the program's variables" {
  write_main 'int *global;' 'global = given;
  EXPECT(((int (*)(int *))dlsym(dlopen("./libplugin.so", RTLD_NOW), "bump"))(given), 6)'
  build main.cpp -rdynamic
  library gcc plugin "$BUMP"
  says 1 'a call through a pointer may be untranslated code'
  library gcc plugin 'extern int *global; static int first;
__attribute__((constructor)) static void start(void) { first = *global; }
int bump(int *p) { return first + 1; }'
  says 2 'libplugin.so is not translated and refers to global'
}

@test "untranslated code inside a plugin is judged before its constructors run" {
  echo 'extern int *global; static int first = *global; extern "C" int peek() { return first; }' >inner.cpp
  g++ -fPIC -c inner.cpp
  adsmcc g++ -shared inner.o -o libplugin.so
  write_main 'int *global;' 'global = given; EXPECT(((int (*)())dlsym(dlopen("./libplugin.so", RTLD_NOW), "peek"))(), 5)'
  build main.cpp -rdynamic
  says 2 'inner.o is not translated and refers to global'
}

@test "a variable that dlsym finds in untranslated code maps everything" {
  library gcc plugin 'int *slot; int peek(void) { return *slot; }'
  write_main '' 'void *plugin = dlopen("./libplugin.so", RTLD_NOW);
  *(int **)dlsym(plugin, "slot") = given;
  EXPECT(((int (*)())dlsym(plugin, "peek"))(), 5)'
  build main.cpp
  says 2 'shares the variable slot'
}

@test "a library that is replaced after the link is judged as it is now" {
  library 'adsmcc gcc' bump "$BUMP"
  write_main 'extern "C" int bump(int *);' 'EXPECT(bump(given), 6)'
  build main.cpp -L. -lbump
  runs_with 0
  library gcc bump "$BUMP"
  says 1 'bump may be untranslated code'
  adsmcc gcc -fPIC -c bump.c
  gcc -shared bump.o -L"$BUILD/lib" -ladsm -o libbump.so
  says 2 'libbump.so, so it may hold untranslated code; link it with adsmcc'
}

@test "the link judges what the linker takes, wherever it finds it" {
  write_main 'int *global; int peek();' 'global = given; EXPECT(peek(), 5)'
  adsmcc g++ -c main.cpp
  plain 'extern int *global; int peek() { return *global; }'
  mkdir far
  ar rc far/libwhole.a plain.o
  ar rcT libthin.a plain.o
  echo 'INPUT(plain.o)' >libscript.so
  for library in whole thin script; do
    LIBRARY_PATH=far build main.o -L. "-l$library"
    says 2 'is not translated and refers to global'
  done

  echo 'extern int *global; int peek() { return *global; }' >peek.cpp
  adsmcc g++ -c peek.cpp
  build main.o peek.o far/libwhole.a
  runs_with 0

  plain 'extern int *global; int unused() { return *global; }'
  ld -r peek.o plain.o -o joined.o
  build main.o joined.o
  says 2 'joined.o is joined from translated and untranslated files'
}

# side_door DECLARATIONS DEFINITIONS USE: the use lets the definitions read `kept`, which they cannot name.
side_door() {
  plain "$1 $2"
  write_main "static int *kept; $1" "kept = given; $3"
  adsmcc g++ -c main.cpp
  build main.o plain.o
  says 2 'can take untranslated code to any object'
  echo "$1 $2" >own.cpp
  build main.o own.cpp
  runs_with 0
}

@test "a pointer cannot reach untranslated code unseen through a callback, a virtual function or a result" {
  side_door 'int peek(int *(*)());' 'int peek(int *(*get)()) { return *get(); }' \
    'EXPECT(peek([] { return kept; }), 5)'
  side_door 'struct table { void (*get)(int **); }; int peek(table);' \
    'int peek(table t) { int *p; t.get(&p); return *p; }' \
    'table t = {[](int **p) { *p = kept; }}; EXPECT(peek(t), 5)'
  side_door 'struct base { virtual int *get() = 0; }; int peek(base &);' 'int peek(base &b) { return *b.get(); }' \
    'struct : base { int *get() { return kept; } } own; EXPECT(peek(own), 5)'
  side_door 'int **slot(), peek();' 'static int *at; int **slot() { return &at; } int peek() { return *at; }' \
    '*slot() = kept; EXPECT(peek(), 5)'
}

@test "a callback that can hand out no pointer costs nothing" {
  plain 'int call(int (*get)(int)) { return get(0); }'
  write_main 'static int *kept; int call(int (*)(int));' 'kept = given; EXPECT(call([](int i) { return kept[i]; }), 5)'
  build main.cpp plain.o
  runs_with 0
}

# The library has the name of one that the link takes on trust, as it does those in system folders.
@test "code that a library hands out is untranslated, though the link has no untranslated input" {
  mkdir system
  echo 'struct table { int (*first)(int *); }; const table *operations();
struct reader { virtual int first(int *); }; reader &any_reader();' >system/api.h
  echo '#include "system/api.h"
const table *operations() { static table all = {[](int *p) { return *p; }}; return &all; }
int reader::first(int *p) { return *p; }
reader &any_reader() { static reader one; return one; }' | g++ -x c++ -shared -fPIC - -o libgomp.api.so
  write_main '#include <api.h>' 'EXPECT(operations()->first(given), 5)'
  build -isystem system main.cpp ./libgomp.api.so
  says 1 'a call through a pointer may be untranslated code'
  write_main '#include <api.h>' 'EXPECT(any_reader().first(given), 5)'
  build -isystem system main.cpp ./libgomp.api.so
  says 2 'can take untranslated code to any object'
}

@test "modules of different releases agree, on mapped memory" {
  library 'adsmcc gcc' bump "$BUMP" -Wl,-Bsymbolic
  address=$(nm libbump.so | awk '$3 == "adsmInternal_gate" { print $1 }')
  read -r start offset < <(objdump -h libbump.so | awk '$2 == ".data" { print $4, $6 }')
  printf 'else' | dd of=libbump.so bs=1 seek=$((0x$address - 0x$start + 0x$offset)) conv=notrunc status=none
  write_main 'extern "C" int bump(int *);' 'EXPECT(bump(given), 6); EXPECT(device_value(given), 6)'
  build main.cpp -L. -lbump
  says 2 'different releases of adsmcc'
}

@test "relocatable device code links from an archive, by nvcc or after a device link" {
  echo '__device__ void store(int *at) { *at = 3; }' >store.cu
  echo '#include "device.h"
__device__ void store(int *);
__global__ void kernel(int *at) { store(at); }
int main() { int *p = counted(N, 5); p[1]++; kernel<<<1, 1>>>(p); adsmSync(); EXPECT(p[0] + p[1], 10); }' >main.cu
  adsmcc -dc store.cu main.cu
  adsmcc -lib store.o -o libstore.a
  adsmcc -rdc=true main.o -L. -lstore "$BUILD/emu/device.o" -o program
  runs_with 0
  adsmcc -dlink main.o -L. -lstore -o device_link.o
  build main.o device_link.o -L. -lstore
  runs_with 0
}

@test "untranslated code may free what it is given" {
  echo '#include <cuda_runtime_api.h>
int drop(int *p) { return cudaFree(p); }' >drop.cpp
  g++ -I"$(dirname "$(command -v nvcc)")/../include" -c drop.cpp
  write_main 'int drop(int *);' 'EXPECT(drop(given), cudaSuccess)'
  build main.cpp drop.o
  runs_with 1
}

@test "the certificate says when kernels or handles are out of sight" {
  facts() { readelf -p .adsm.unit program; }
  write_main '' ''
  adsmcc g++ -c main.cpp
  plain 'int idle() { return 0; }'
  build main.o plain.o
  lacks "$(facts)" hides
  plain 'extern "C" int cublasSetStream_v2(void *, void *) __attribute__((weak)); int set() { return cublasSetStream_v2(0, 0); }'
  build main.o plain.o
  contains "$(facts)" 'hides handles'
  plain '__attribute__((section(".nv_fatbin"), used)) static const char image[8] = "";'
  build main.o plain.o
  contains "$(facts)" 'hides kernels'
}

@test "other linkers, and nvcc's -run, keep the certificate" {
  write_main 'int *global; int peek();' 'global = given; EXPECT(peek(), 5)'
  adsmcc g++ -c main.cpp
  plain 'extern int *global; int peek() { return *global; }'
  ar rc libplain.a plain.o
  for linker in gold lld mold; do
    command -v "ld.$linker" || continue
    LIBRARY_PATH=. run -0 build main.o -lplain "-fuse-ld=$linker"
    [[ -z $output ]]
    says 2 'libplain.a(plain.o) is not translated'
  done
  run -0 adsmcc -run main.o plain.o "$BUILD/emu/device.o" -o program
  [[ ${#lines[@]} == 1 ]]
}

@test "a program may interpose the C library's functions that the runtime calls" {
  cat >main.c <<'END'
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include "device.h"
static unsigned long locks;
int pthread_mutex_lock(pthread_mutex_t *mutex) {
  static int (*real)(pthread_mutex_t *);
  if (!real) *(void **)&real = dlsym(RTLD_NEXT, "pthread_mutex_lock");
  locks++;
  return real(mutex);
}
int main(void) { return counted(N, 5)[0] != 5 || !locks; }
END
  build_with_device main.c
  runs_with 0
}

@test "a program that loads the driver by hand may give its variables the driver's names" {
  library g++ plugin 'extern "C" int bump(int *p) { return ++*p; }'
  write_main 'extern "C" { int (*cuLaunchKernel)(int *); }' '
  cuLaunchKernel = (int (*)(int *))dlsym(dlopen("./libplugin.so", RTLD_NOW), "bump");
  EXPECT(cuLaunchKernel(given), 6)'
  build main.cpp
  runs_with 1
}
