// Runs the programs, or the one whose seed is given, and prints a checksum for each. A further argument
// lists what each step has read, to compare with the oracle's list.
#include "world.h"

#include <stdio.h>

byte *a, *b, *c, *d, *e, **table;
byte pattern[SOME + 256];

static byte **const objects[OBJECTS] = {&a, &b, &c, &d, &e};
static int sizes[OBJECTS], pipes[NUMBERS][2];

// The last of them are each object's final digests, by the host and by the device.
enum { NOTES = NUMBERS + 2 * OBJECTS };
static unsigned notes[NOTES];

void fail(const char *file, int line, int code) {
  fprintf(stderr, "%s:%d: failed with %d\n", file, line, code);
  _exit(3);
}

void note(int number, unsigned value) { notes[number] = notes[number] * 33 + value + 1; }

static void make_object(int object, int salt) {
  const int size = sizes[object];
  byte *p = object < SHARED_OBJECTS ? allocate(size) : allocate_pinned(size);
  for (int i = 0; i < size; i++) p[i] = i + i / 251 + salt;
  *objects[object] = table[object] = p;
}

void make_objects(int a_size, int b_size, int c_size, int d_size, int e_size) {
  const int wanted[OBJECTS] = {a_size, b_size, c_size, d_size, e_size};
  memcpy(sizes, wanted, sizeof sizes);
  table = (byte **)allocate(OBJECTS * sizeof *table);
  for (int object = 0; object < OBJECTS; object++) make_object(object, object);
}

void renew_object(int object, int number) {
  note(number, digest(*objects[object], sizes[object]));
  release(*objects[object]);
  make_object(object, number);
}

void make_pipe(int number) { OK(pipe(pipes[number])); }
int pipe_end(int number, int end) { return pipes[number][end]; }

static void close_pipes() {
  for (int number = 0; number < NUMBERS; number++)
    if (pipes[number][1]) close(pipes[number][0]), close(pipes[number][1]);
  memset(pipes, 0, sizeof pipes);
}

static __global__ void digest_on_device(unsigned *sum, const byte *q, int m) {
  if (THREAD) return;
  unsigned kept = 0;
  for (int i = 0; i < m; i++) kept = kept * 31 + q[i];
  *sum = kept;
}

// Both sides read everything, since a store may be lost to just one of them.
static void read_everything() {
  unsigned *sum = (unsigned *)allocate(sizeof *sum);
  wait_for_device();
  for (int object = 0; object < OBJECTS; object++) {
    note(NUMBERS + object, digest(*objects[object], sizes[object]));
    LAUNCH(digest_on_device)(sum, *objects[object], sizes[object]);
    wait_for_device();
    note(NUMBERS + OBJECTS + object, *sum);
  }
  release(sum);
}

static void run(const Program &program, bool lists_notes) {
  memset(notes, 0, sizeof notes);
  open_parallel(program.seed);
  program.run();
  read_everything();
  for (int object = 0; object < SHARED_OBJECTS; object++) release(*objects[object]);
  release_pinned(e);
  release(table);
  close_pipes();
  close_parallel();

  unsigned checksum = 0;
  for (int number = 0; number < NOTES; number++) {
    checksum = checksum * 2654435761U + notes[number];
    if (lists_notes && notes[number]) printf("note %d: %08x\n", number, notes[number]);
  }
  printf("seed %u: %08x%s\n", program.seed, checksum, program.may_map ? ", may map" : "");
  fflush(stdout);
}

int main(int argc, char **argv) {
  for (size_t i = 0; i < sizeof pattern; i++) pattern[i] = i * 37 + i / 256;
  for (const Program *each = programs; each->run; each++)
    if (argc < 2 || strtoul(argv[1], NULL, 10) == each->seed) run(*each, argc > 2);
}
