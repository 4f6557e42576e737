#!/usr/bin/env bats
# Shared buffers in MPI's calls, emulated, between ranks that talk over loopback.
load common

export ADSMCC_FLAGS="-deviceemu -DOMPI_SKIP_MPICXX -I$ROOT/tests/programs"
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
export OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_plm=isolated
export OMPI_MCA_pml=ob1 OMPI_MCA_osc=pt2pt OMPI_MCA_btl=self,tcp
export OMPI_MCA_btl_tcp_if_include=lo OMPI_MCA_oob_tcp_if_include=lo

# ranks COUNT [ARGUMENTS...]: runs ./program.
ranks() { ADSM_STATS='stats-%r.json' timeout 60 mpirun -n "$1" ./program "${@:2}" </dev/null; }

# counters RANK: the bytes to the host and to the device, and the mapped objects.
counters() {
  cp "stats-$1.json" stats.json
  echo "$(counter bytes_to_host) $(counter bytes_to_device) $(counter mapped_objects)"
}

# shows RANK COUNTERS
shows() { diff <(counters "$1") <(echo "$2"); }

# write_main DECLARATIONS BODY: the body has two stale arrays, and must give `to` the other rank's `from[0]`.
write_main() {
  cat >main.cpp <<END
#include <mpi.h>
#include "device.h"
$1
int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int *from = counted(1 << 20, rank), *to = counted(1 << 20, 7), other = 1 - rank;
  $2;
  EXPECT(device_value(to), other);
  return MPI_Finalize();
}
END
}

build() { adsmcc mpicxx "$@" "$BUILD/emu/device.o" -o program; }

SWAP='MPI_Sendrecv(from, 1, MPI_INT, other, 0, to, 1, MPI_INT, other, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE)'
START='MPI_Request request;
  MPI_Irecv(to, 1, MPI_INT, other, 0, MPI_COMM_WORLD, &request);
  MPI_Send(from, 1, MPI_INT, other, 0, MPI_COMM_WORLD)'

@test "sample: a halo exchange moves only its halos" {
  ADSMCC_FLAGS=-deviceemu adsmcc -ccbin mpicxx -O2 "$ROOT/samples/halo_exchange/main.cu" -o program
  run -0 ranks 2
  [[ $output == ok ]]
  halos=$((10 * 2 * 256 * 4))
  for rank in 0 1; do shows "$rank" "$((halos + 8)) $halos 0"; done
}

@test "every kind of call gives what it gives on private memory, and moves exactly its bytes" {
  adsmcc mpicc -O1 "$ROOT/tests/mpi/calls.c" "$BUILD/emu/device.o" -lstdc++ -o program
  ranks 3 stale
  for rank in 0 1 2; do shows "$rank" "$(<"wanted-$rank") 0"; done
  ranks 3 clean
  ranks 3 dirty
  ADSM_CHECK=1 ranks 3 mixed
}

@test "every modelled call has a stand-in of its own type" {
  {
    echo '#include <mpi/stand_ins.c>'
    sed -n '/^# The link binds/,/^$/p' "$ROOT/translator/models/mpi.models" | grep -o 'MPI_[A-Za-z_]*' |
      while read -r name; do
        echo "enum { has_$name = sizeof &stand_in_$name };"
        echo "extern __typeof__(stand_in_$name) $name;"
      done
  } >all.c
  mpicc -std=gnu11 -Wall -Wextra -Wshadow -Werror -I"$BUILD/include" -I"$BUILD/share/adsm" -fsyntax-only all.c
}

@test "MPI works with its own flags, and with requests that cross into a library" {
  echo '#include <mpi.h>
void finish(MPI_Request *request) { MPI_Wait(request, MPI_STATUS_IGNORE); }' >finish.cpp
  write_main 'void finish(MPI_Request *);' "$START; finish(&request)"
  read -ra flags < <(mpicxx -show)
  adsmcc mpicxx -shared -fPIC finish.cpp -o "$PWD/libfinish.so"
  adsmcc main.cpp "$PWD/libfinish.so" "$BUILD/emu/device.o" "${flags[@]:1}" -o program
  ranks 2
  shows 0 '4 4 0'

  mpicxx -shared -fPIC finish.cpp -o libfinish.so
  run -0 ranks 2
  contains "$output" 'an MPI request may be completed by untranslated code'
  [[ $(counters 0) == *' 1' ]]

  mpicxx -c finish.cpp
  build main.cpp finish.o
  ranks 2
  shows 0 '4 4 0'
}

# maps COUNT NOTICE BODY
maps() {
  write_main '' "$3"
  build main.cpp
  ranks 2 2>errors
  contains "$(<errors)" "$2"
  [[ $(counters 0) == *" $1" ]]
}

@test "what is not staged is mapped" {
  maps 1 'through PMPI' "$START; PMPI_Wait(&request, MPI_STATUS_IGNORE)"
  maps 2 'cannot be followed' 'MPI_Win window;
  MPI_Win_create(from, 4, 4, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_fence(0, window);
  MPI_Get(to, 1, MPI_INT, other, 0, 1, MPI_INT, window);
  MPI_Win_fence(0, window);
  MPI_Win_free(&window)'
  maps 1 'an MPI datatype holds addresses' 'MPI_Aint address; MPI_Datatype type;
  MPI_Get_address(from, &address);
  MPI_Type_create_hindexed_block(1, 1, &address, MPI_INT, &type);
  MPI_Type_commit(&type);
  MPI_Sendrecv(MPI_BOTTOM, 1, type, other, 0, to, 1, MPI_INT, other, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE)'
  maps 1 'cannot be listed' 'MPI_Datatype type; int size = 4, how = MPI_DISTRIBUTE_CYCLIC, one = 1, two = 2;
  MPI_Type_create_darray(2, 0, 1, &size, &how, &one, &two, MPI_ORDER_C, MPI_INT, &type);
  MPI_Type_commit(&type);
  MPI_Sendrecv(from, 1, type, other, 0, to, 2, MPI_INT, other, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE)'
  ADSMCC_FLAGS+=' -UOMPI_SKIP_MPICXX'
  maps 2 'Sendrecv' 'MPI::COMM_WORLD.Sendrecv(from, 1, MPI::INT, other, 0, to, 1, MPI::INT, other, 0)'
}

@test "a link that adsmcc did not make has no stand-ins, whoever vouches for it" {
  write_main '' "$SWAP"
  adsmcc mpicxx -c main.cpp
  mpicxx main.o "$BUILD/emu/device.o" -L"$BUILD/lib" -ladsm -ladsm-emu -o program
  ADSM_ASSUME_TRANSLATED=1 run -0 ranks 2
  contains "$output" "MPI's calls need stand-ins"
}

@test "a program's own mpi.h for one process is ordinary code" {
  echo 'int MPI_Allreduce(const void *, void *, int, int, int, int);' >mpi.h
  echo '#include <string.h>
int MPI_Allreduce(const void *from, void *to, int n, int, int, int) { return !memcpy(to, from, 4 * n); }' >serial.cpp
  echo '#include "mpi.h"
#include "device.h"
int main() { int *to = counted(N, 7); MPI_Allreduce(counted(N, 5), to, 1, 0, 0, 0); EXPECT(device_value(to), 5); }' >main.cpp
  adsmcc g++ main.cpp serial.cpp "$BUILD/emu/device.o" -o program
  runs_with 0
  g++ -c serial.cpp
  adsmcc g++ main.cpp serial.o "$BUILD/emu/device.o" -o program
  runs_with 2

  # This one passes for a library's, and is too poor for the stand-ins.
  touch mpio.h
  sed -i 's/^int MPI/extern "C" &/' mpi.h serial.cpp
  g++ -c serial.cpp
  run -0 adsmcc g++ main.cpp serial.o "$BUILD/emu/device.o" -o program
  contains "$output" 'the stand-ins for MPI need version 3'
  runs_with 2
}
