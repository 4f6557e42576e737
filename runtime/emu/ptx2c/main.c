// ptx2c: translates the PTX that nvcc makes of a file's device code to C, for libadsm-emu to run.
#include "emit.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char *read_module_id(const char *path) {
  char *id = read_file(path);
  id[strcspn(id, "\r\n")] = '\0';
  return id;
}

int main(int argc, char **argv) {
  if (argc != 3 && argc != 4) {
    fputs("usage: ptx2c IN.ptx OUT.c [MODULE_ID_FILE]\n", stderr);
    return 2;
  }
  // The text is gathered first, so that a refusal leaves no partial file.
  char *text = NULL;
  size_t size = 0;
  FILE *gathered = open_memstream(&text, &size);
  if (!gathered) fail("out of memory");
  emit_module(gathered, parse_module(argv[1]), argc == 4 ? read_module_id(argv[3]) : NULL);
  if (fclose(gathered) != 0) fail("out of memory");

  FILE *out = fopen(argv[2], "w");
  if (!out || fwrite(text, 1, size, out) != size || fclose(out) != 0)
    fail("cannot write %s: %s", argv[2], strerror(errno));
  free(text);
  return 0;
}
