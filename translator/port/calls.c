// Calls that the toolkit has renamed, changed or dropped.
#include <string.h>

#include "../lexer.h"
#include "passes.h"

static const struct {
  const char *old, *current;
} renamed[] = {
    {"cudaThreadSynchronize", "cudaDeviceSynchronize"},
    {"cudaThreadExit", "cudaDeviceReset"},
    {"cudaThreadSetLimit", "cudaDeviceSetLimit"},
    {"cudaThreadGetLimit", "cudaDeviceGetLimit"},
    {"cudaThreadSetCacheConfig", "cudaDeviceSetCacheConfig"},
    {"cudaThreadGetCacheConfig", "cudaDeviceGetCacheConfig"},
};

static const struct {
  const char *names, *advice;
} dropped[] = {
    {"cudaConfigureCall cudaSetupArgument cudaLaunch", "launch with <<<>>> or cudaLaunchKernel"},
    {"cudaSetDoubleForDevice cudaSetDoubleForHost", "delete the call, since every GPU has doubles"},
    {"cufftSetCompatibilityMode", "delete the call, and pad in-place real transforms as FFTW does"},
    {"cudaGetTextureReference cudaGetSurfaceReference cudaGetTextureAlignmentOffset",
     "use the texture or surface by its name"},
};

// The calls that took a variable's name as a string, and which argument that was.
static const struct {
  const char *names;
  int position;
} symbol_calls[] = {
    {"cudaMemcpyToSymbol cudaMemcpyToSymbolAsync cudaFuncSetCacheConfig", 0},
    {"cudaMemcpyFromSymbol cudaMemcpyFromSymbolAsync cudaGetSymbolAddress cudaGetSymbolSize "
     "cudaFuncGetAttributes",
     1},
};

// cudaThreadSynchronize  ->  cudaDeviceSynchronize
static void port_name(struct draft *draft, tokens all, const struct token *name) {
  for (size_t i = 0; i < COUNT_OF(renamed); i++) {
    if (!token_is(name, renamed[i].old) || tokens_define(all, name->text)) continue;
    draft_replace(draft, name->begin, name->end, renamed[i].current);
    draft_note(draft, name->begin, format("%s is now %s", name->text, renamed[i].current));
  }
}

static void report_dropped(struct draft *draft, tokens all, const struct token *name) {
  for (size_t i = 0; i < COUNT_OF(dropped); i++)
    if (is_among(name->text, dropped[i].names) && !tokens_define(all, name->text))
      draft_leave_to_author(draft, name->begin, format("%s is gone; %s", name->text, dropped[i].advice));
}

static const char *name_in_string(const struct token *string) {
  const char *end = string->text + 1;
  while (is_word_byte(*end) || *end == ':') end++;
  const size_t size = (size_t)(end - string->text) - 1;
  return size && equal(end, "\"") ? copy_of(string->text + 1, size) : NULL;
}

// "table"  ->  table
static void port_symbol(struct draft *draft, const struct token *first) {
  const struct token *end = token_end_of_argument(first), *string = first;
  while (string < end && *string->text != '"') string++;
  if (string == end) return;
  const char *name = end == first + 1 ? name_in_string(string) : NULL;
  const bool is_for_host_compiler = is_among(strrchr(draft->path, '.'), ".c .cc .cpp .cxx .C");
  if (name && !is_for_host_compiler) {
    draft_replace(draft, string->begin, string->end, name);
    draft_note(draft, string->begin, format("%s is passed itself, since a string no longer names it", name));
  } else if (name || !token_is(string - 1, "(") || !token_is_name(string - 2) || string - 2 < first) {
    draft_leave_to_author(draft, string->begin,
                          "a string no longer names a symbol; pass the symbol itself, in its own .cu file");
  }
}

static void port_symbol_call(struct draft *draft, const struct token *name) {
  for (size_t i = 0; i < COUNT_OF(symbol_calls); i++) {
    if (!is_among(name->text, symbol_calls[i].names)) continue;
    const struct token *before = symbol_calls[i].position ? token_end_of_argument(name + 2) : name + 1;
    if (is_among(before->text, "( ,")) port_symbol(draft, before + 1);
  }
}

// cuCtxCreate(&context, flags, device)  ->  cuCtxCreate(&context, 0, flags, device)
static void port_context_creation(struct draft *draft, tokens all, const struct token *name) {
  if (!token_is(name, "cuCtxCreate") || token_count_arguments(name + 1) != 3) return;
  // A program that loads the driver itself has its own idea of the parameters.
  if (token_is(name + 2, "CUcontext") || tokens_mention(all, "\"cuda_drvapi_dynlink* <cuda_drvapi_dynlink*"))
    return;
  draft_insert(draft, token_end_of_argument(name + 2)->end, " 0,");
  draft_note(draft, name->begin, "cuCtxCreate has a new second parameter, which may be null");
}

void port_calls(struct draft *draft, tokens all) {
  EACH(token, all) {
    if (!starts_with(token->text, "cu") || token_is_member(token)) continue;
    port_name(draft, all, token);
    if (!token_is(token + 1, "(")) continue;
    report_dropped(draft, all, token);
    port_symbol_call(draft, token);
    port_context_creation(draft, all, token);
  }
}
