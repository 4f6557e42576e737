// Code for a toolkit of long ago, which adsm-convert ports.
#include <string.h>

#include "failure.h"
#include "translator/lexer.h"

static const char removed_calls[] =
    "cudaThreadSynchronize cudaThreadExit cudaThreadSetLimit cudaThreadGetLimit "
    "cudaThreadSetCacheConfig cudaThreadGetCacheConfig";
static const char removed_fields[] =
    "clockRate memoryClockRate deviceOverlap kernelExecTimeoutEnabled computeMode "
    "maxTexture1DLinear singleToDoublePrecisionPerfRatio";

// A line has a row's sign if it has one of the words, and the context too.
static const struct {
  const char *words, *context, *what;
} signs[] = {
    {removed_calls, "", "the cudaThread calls"},
    {removed_fields, "cudaDeviceProp", "some fields of cudaDeviceProp"},
    {"texture surface", " is not a template", "texture and surface references"},
    {"vote shfl", "without '.sync'", "votes and shuffles that take no mask"},
    {"__shfl __shfl_up __shfl_down __shfl_xor __ballot", " is undefined",
     "votes and shuffles that take no mask"},
};

void hint_conversion(const char *cause) {
  hint("%s; adsm-convert FOLDER -o NEW_FOLDER ports old sources and their Makefiles", cause);
}

static bool has_word(const char *line, const char *words) {
  for (const char *at = line; *at; at++) {
    const char *begin = at;
    while (is_word_byte(at[0]) && is_word_byte(at[1])) at++;
    if (is_among(copy_of(begin, (size_t)(at - begin) + 1), words)) return true;
  }
  return false;
}

// The source that a compiler quotes under its message is no sign.
static bool is_error(const char *line) {
  return *line != ' ' && (strstr(line, "error") || strstr(line, "undefined reference"));
}

void hint_old_code(const struct failure *failure) {
  EACH(line, failure->lines)
    for (size_t i = 0; i < COUNT_OF(signs) && is_error(*line); i++)
      if (strstr(*line, signs[i].context) && has_word(*line, signs[i].words))
        hint_conversion(format("this toolkit has dropped %s", signs[i].what));
}
