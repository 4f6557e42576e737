// Options of the form -name, --name and -name=value, and the prompt at the end of a run.
#ifndef ADSM_SDK_ARGUMENTS_H
#define ADSM_SDK_ARGUMENTS_H

#include "base.h"

// What follows the name in the last such option: "" or "=value". NULL if there is none.
CUTIL_FUNCTION const char *cutil_option(int argc, const char *const *argv, const char *name) {
  const size_t length = strlen(name);
  while (--argc > 0) {
    const char *word = argv[argc] + strspn(argv[argc], "-");
    if (word != argv[argc] && strncmp(word, name, length) == 0 && (!word[length] || word[length] == '='))
      return word + length;
  }
  return NULL;
}

CUTIL_FUNCTION CUTBoolean cutCheckCmdLineFlag(int argc, const char *const *argv, const char *name) {
  return cutil_boolean(cutil_option(argc, argv, name) != NULL);
}

CUTIL_FUNCTION CUTBoolean cutil_scan_option(int argc, const char *const *argv, const char *name,
                                            const char *pattern, void *value) {
  const char *rest = cutil_option(argc, argv, name);
  return cutil_boolean(rest && sscanf(rest, pattern, value) == 1);
}

// A number stays as it was if its option is absent.
CUTIL_FUNCTION CUTBoolean cutGetCmdLineArgumenti(int argc, const char *const *argv, const char *name,
                                                 int *value) {
  return cutil_scan_option(argc, argv, name, "=%d", value);
}

CUTIL_FUNCTION CUTBoolean cutGetCmdLineArgumentf(int argc, const char *const *argv, const char *name,
                                                 float *value) {
  return cutil_scan_option(argc, argv, name, "=%f", value);
}

// The caller frees the string, which is NULL if the option is absent.
CUTIL_FUNCTION CUTBoolean cutGetCmdLineArgumentstr(int argc, const char *const *argv, const char *name,
                                                   char **value) {
  const char *rest = cutil_option(argc, argv, name);
  *value = rest ? cutil_duplicate(*rest ? rest + 1 : rest) : NULL;
  return cutil_boolean(*value != NULL);
}

CUTIL_FUNCTION int cutil_wanted_device(int argc, const char *const *argv) {
  int device = 0;
  cutGetCmdLineArgumenti(argc, argv, "device", &device);
  return device > 0 ? device : 0;
}

// Only on request, so that a script never hangs on it.
CUTIL_FUNCTION void cutil_prompt(int argc, const char *const *argv) {
  if (!cutil_option(argc, argv, "prompt")) return;
  puts("Waiting for Enter.");
  fflush(NULL);
  getchar();
}

#endif
