#include "support.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 1 << 20, ALIGNMENT = _Alignof(max_align_t) };

// Chained, so that leak checkers see every chunk as still in use.
struct chunk {
  struct chunk *previous;
  size_t used, size;
  _Alignas(ALIGNMENT) char bytes[];
};

void *allocate(size_t size) {
  static struct chunk *current;
  size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  if (!current || size > current->size - current->used) {
    struct chunk *fresh = calloc(1, sizeof *fresh + size + CHUNK_BYTES);
    if (!fresh) fail("out of memory");
    *fresh = (struct chunk){.previous = current, .size = size + CHUNK_BYTES};
    current = fresh;
  }
  current->used += size;
  return current->bytes + current->used - size;
}

char *format(const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  const size_t size = (size_t)vsnprintf(NULL, 0, pattern, arguments) + 1;
  va_end(arguments);
  char *text = allocate(size);
  va_start(arguments, pattern);
  vsnprintf(text, size, pattern, arguments);
  va_end(arguments);
  return text;
}

void fail(const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  fputs("ptx2c: error: ", stderr);
  vfprintf(stderr, pattern, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  exit(1);
}

char *read_file(const char *path) {
  FILE *file = fopen(path, "r");
  if (!file) fail("cannot read %s: %s", path, strerror(errno));
  char *line = NULL;
  size_t capacity = 0;
  const ssize_t length = getdelim(&line, &capacity, '\0', file);
  if (ferror(file)) fail("cannot read %s", path);
  char *text = format("%s", length > 0 ? line : "");
  free(line);
  fclose(file);
  return text;
}

bool equal(const char *a, const char *b) { return strcmp(a, b) == 0; }

bool among(const char *word, const char *words) {
  const size_t wanted = strlen(word);
  while (*words) {
    const size_t length = strcspn(words, " ");
    if (length == wanted && memcmp(word, words, length) == 0) return true;
    words += length + (words[length] == ' ');
  }
  return false;
}
