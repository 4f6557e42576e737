// The C and POSIX libraries read and write shared memory, and nothing becomes mapped.
// stats: mapped_objects=0
#include <getopt.h>
#include <math.h>
#include <pthread.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#include "device.h"

// A string of which only the device has the current copy.
static char *text_on_device(const char *text) {
  char *copy = (char *)counted(N, 0);
  EXPECT(cudaMemcpy(copy, text, strlen(text) + 1, cudaMemcpyHostToDevice), cudaSuccess);
  return copy;
}

static int device_has(const char *shared, const char *text) {
  char seen[64] = "";
  add_on_device((int *)shared, N, 0);
  EXPECT(cudaMemcpy(seen, shared, sizeof seen - 1, cudaMemcpyDeviceToHost), cudaSuccess);
  return strcmp(seen, text) == 0;
}

static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

static void memory(void) {
  int *p = counted(N, 0), size = 8;
  memmove(p + 1, p, (N - 1) * sizeof *p);
  EXPECT(device_value(p + N - 1), N - 2);
  p = counted(N, 3);
  memset(p, p[0], (N - 1) * sizeof *p);
  EXPECT(device_value(p + BLOCK_INTS) - device_value(p + N - 1), 0x03030303 - N - 2);
  EXPECT(memcmp(counted(N, 4), counted(N, 4), size += N), 0);
  EXPECT(memcmp(counted(N, 4), counted(N, 5), sizeof(int)) < 0, 1);
  p = counted(N, 0);
  EXPECT((int *)memchr(p, 9, 100) - p, 9);
  p = counted(N, 0);
  EXPECT((int *)bsearch(counted(1, 40000), p, N, sizeof *p, compare) - p, 40000);
  p = counted(N, 0);
  EXPECT(frexp(8, p), 0);
  EXPECT(device_value(p) + device_value(p + 1), 5);
}

static void format_into(char *buffer, const char *pattern, ...) {
  va_list values;
  va_start(values, pattern);
  vsnprintf(buffer, 64, pattern, values);
  va_end(values);
}

static void strings(void) {
  char *text = text_on_device("one"), *end, local[64];
  strcat(text, text_on_device(" two"));
  EXPECT(device_has(text, "one two"), 1);
  EXPECT(strtol(text_on_device("42x"), &end, 10), 42);
  EXPECT(*end, 'x');
  EXPECT(atoi(text_on_device("17")), 17);
  EXPECT(*strstr(text_on_device("haystack"), text_on_device("st")), 's');
  snprintf(text = text_on_device(""), 64, "%s-%d", text_on_device("a"), *counted(N, 5));
  EXPECT(device_has(text, "a-5"), 1);
  format_into(local, "<%s>", text_on_device("passed on"));
  EXPECT(strcmp(local, "<passed on>"), 0);
  int *length = counted(N, 0);
  snprintf(local, sizeof local, "abc%n", length);
  EXPECT(device_value(length), 3);

  text = text_on_device("a,b,c");
  EXPECT(*strtok(text, ","), 'a');
  add_on_device((int *)text, 1, 1 << 16); // b becomes c
  EXPECT(*strtok(NULL, ","), 'c');
  EXPECT(device_value((int *)text) >> 24, 0);

  char *wide = (char *)counted(N, 0);
  EXPECT(cudaMemset(wide, 'x', 3 * BLOCK_INTS * sizeof(int)), cudaSuccess);
  EXPECT(strlen(wide), 3 * BLOCK_INTS * sizeof(int));
}

static void stored_pointers(void) {
  int *flag = counted(N, 0);
  char program[] = "program", option[] = "--fast", *words[] = {program, option, NULL};
  const struct option options[] = {{"fast", no_argument, flag, 7}, {NULL, 0, NULL, 0}};
  EXPECT(getopt_long(2, words, "", options, NULL), 0);
  EXPECT(device_value(flag), 7);
  char *rest = text_on_device("key=value");
  EXPECT(*strsep(&rest, "="), 'k');
  EXPECT(*rest, 'v');
}

static void files(void) {
  FILE *file = tmpfile();
  char *line = text_on_device("old text"), *word = text_on_device("");
  int *number = counted(N, 0), *loaded = counted(N, 0);
  fputs(text_on_device("line\n"), file);
  fprintf(file, "%s %d\n", text_on_device("word"), 12);
  rewind(file);
  EXPECT(fgets(line, 64, file) == line, 1);
  EXPECT(fscanf(file, "%9s %d", word, number + BLOCK_INTS), 2);
  EXPECT(device_has(line, "line\n") + device_has(word, "word") + device_value(number + BLOCK_INTS), 14);

  const int descriptor = fileno(file);
  EXPECT(pwrite(descriptor, counted(N, 7), N * sizeof(int), 0), N * sizeof(int));
  EXPECT(pread(descriptor, loaded, N * sizeof(int), 2 * sizeof(int)), (N - 2) * sizeof(int));
  EXPECT(device_value(loaded + N - 3) + device_value(loaded + N - 1), N + 6 + N - 1);
  loaded = counted(N, 0);
  struct iovec parts[] = {{loaded, sizeof(int)}, {loaded + BLOCK_INTS, sizeof(int)}};
  EXPECT(preadv(descriptor, parts, 2, 0), 2 * sizeof(int));
  EXPECT(device_value(loaded) + device_value(loaded + BLOCK_INTS), 15);
  struct stat *status = (struct stat *)counted(N, 0);
  EXPECT(fstat(descriptor, status), 0);
  EXPECT(device_value((int *)&status->st_size), N * sizeof(int));
}

static void *double_first(void *array) {
  *(int *)array *= 2;
  return NULL;
}

static int *sorted;

// A launch inside a library call, on the very memory that the call is using.
static int compare_and_launch(const void *a, const void *b) {
  add_on_device(sorted + 4, 1, 1);
  return compare(b, a);
}

static void callbacks(void) {
  pthread_t thread;
  int *p = counted(N, 21);
  EXPECT(pthread_create(&thread, NULL, double_first, p), 0);
  EXPECT(pthread_join(thread, NULL), 0);
  EXPECT(device_value(p), 42);

  sorted = counted(N, 0);
  qsort(sorted, 2, sizeof *sorted, compare_and_launch);
  EXPECT(device_value(sorted) * 100 + device_value(sorted + 1) * 10 + sorted[4], 105);

  int (*const by_pointer)(const void *, const void *) = compare;
  EXPECT(by_pointer(counted(N, 5), counted(N, 3)), 2);
}

int main(void) {
  memory();
  strings();
  stored_pointers();
  files();
  callbacks();
  puts("ok");
  return 0;
}
