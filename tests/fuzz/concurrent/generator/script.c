#include "script.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

enum { LINE_SIZE = 512 };

static struct text parts[ORACLE + 1];
static unsigned own_seed, own_features;
static int numbers;

void script_begin(unsigned seed, unsigned features) {
  own_seed = seed;
  own_features = features;
  numbers = 0;
  for (int part = 0; part <= ORACLE; part++) parts[part].size = 0;
}

bool script_has(unsigned features) { return (own_features & features) == features; }
bool script_may_map(void) { return own_features & (CALLBACKS | ESCAPES); }
unsigned script_seed(void) { return own_seed; }

void script_line(int part, const char *format, ...) {
  char line[LINE_SIZE];
  va_list values;
  va_start(values, format);
  const int size = vsnprintf(line, sizeof line, format, values);
  va_end(values);
  assert(size < LINE_SIZE);
  text_print(&parts[part], "  %s\n", line);
}

static void add_part(struct text *file, int part) { text_add(file, parts[part].bytes, parts[part].size); }

static void add_program(struct text *file, int body) {
  text_print(file, "\nstatic void program_%u() {\n", own_seed);
  add_part(file, SETUP);
  add_part(file, body);
  text_print(file, "}\n");
}

void script_end(struct text *program, struct text *oracle) {
  for (int thread = MAIN + 1; thread < MOST_THREADS && parts[thread].size; thread++) {
    text_print(program, "\nstatic void thread_%u_%d() {\n", own_seed, thread);
    add_part(program, thread);
    text_print(program, "}\n");
  }
  add_program(program, MAIN);
  add_program(oracle, ORACLE);
}

int script_new_number(void) {
  assert(numbers < MOST_STEPS);
  return numbers++;
}

int script_default_stream(int thread) { return script_has(PER_THREAD) ? FIRST_PER_THREAD + thread : LEGACY; }

const char *script_full_stream_name(struct place place) {
  static const char *const names[FIRST_PER_THREAD] = {"cudaStreamLegacy", "blocking[0]",
                                                      "blocking[1]",      "non_blocking[0]",
                                                      "non_blocking[1]",  "non_blocking[2]"};
  assert(place.stream < FIRST_PER_THREAD || place.stream == FIRST_PER_THREAD + place.thread);
  return place.stream < FIRST_PER_THREAD ? names[place.stream] : "cudaStreamPerThread";
}

const char *script_stream_name(struct place place) {
  return place.stream == script_default_stream(place.thread) ? "0" : script_full_stream_name(place);
}
