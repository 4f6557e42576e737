#include "arguments.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "../nesting.h"

enum shape { ALONE, PREFIX, WITH_VALUE };

// The flags that change what the preprocessor or the parser sees. Any other is left out, since
// clang may not know it.
static const struct {
  const char *name;
  enum shape shape;
} kept_flags[] = {
    {"-D", WITH_VALUE},
    {"-U", WITH_VALUE},
    {"-I", WITH_VALUE},
    {"-isystem", WITH_VALUE},
    {"-iquote", WITH_VALUE},
    {"-idirafter", WITH_VALUE},
    {"-include", WITH_VALUE},
    {"-imacros", WITH_VALUE},
    {"--sysroot", WITH_VALUE},
    {"-isysroot", WITH_VALUE},
    {"-std=", PREFIX},
    {"-O", PREFIX},
    {"-march=", PREFIX},
    {"-mavx", PREFIX},
    {"-msse", PREFIX},
    {"-mssse3", ALONE},
    {"-mfma", ALONE},
    {"-mf16c", ALONE},
    {"-mbmi", PREFIX},
    {"-mpopcnt", ALONE},
    {"-maes", ALONE},
    {"-m32", ALONE},
    {"-m64", ALONE},
    {"-ansi", ALONE},
    {"-pthread", ALONE},
    {"-nostdinc", PREFIX},
    {"-trigraphs", ALONE},
    {"-fPIC", ALONE},
    {"-fpic", ALONE},
    {"-ffast-math", ALONE},
    {"-fexceptions", ALONE},
    {"-fno-exceptions", ALONE},
    {"-fno-rtti", ALONE},
    {"-fsigned-char", ALONE},
    {"-funsigned-char", ALONE},
    {"-fshort-enums", ALONE},
    {"-fshort-wchar", ALONE},
    {"-fpack-struct", PREFIX},
    {"-fms-extensions", ALONE},
    {"-ffreestanding", ALONE},
    {"-fgnu89-inline", ALONE},
};

// nvcc's own additions, which clang makes in its own way.
static bool is_left_to_clang(const struct parse *parse, const char *flag, const char *value) {
  if (equal(flag, "-include")) return equal(value, "cuda_runtime.h");
  return parse->request->language == LANGUAGE_CUDA && equal(flag, "-D") && equal(value, "__CUDACC__");
}

// The toolkit's headers are a library's, though nvcc names them with -I.
static bool is_toolkit_folder(const struct request *request, const char *folder) {
  char resolved[PATH_MAX];
  return request->toolkit && realpath(folder, resolved) && starts_with(resolved, request->toolkit) &&
         is_among(resolved + strlen(request->toolkit), "/include* /targets/*");
}

static void add_valued_flag(strings *arguments, const struct parse *parse, const char *flag,
                            const char *value) {
  if (is_left_to_clang(parse, flag, value)) return;
  PUSH(*arguments, equal(flag, "-I") && is_toolkit_folder(parse->request, value) ? "-isystem" : flag);
  PUSH(*arguments, value);
}

static void add_user_flags(strings *arguments, const struct parse *parse) {
  const strings flags = parse->request->flags;
  for (size_t at = 0; at < flags.count; at++) {
    const char *flag = flags.items[at];
    // With -fopenmp itself, libclang hides the bodies of parallel loops.
    if (equal(flag, "-fopenmp")) PUSH(*arguments, "-D_OPENMP=201511");
    if (starts_with(flag, "-Wp,-D")) PUSH(*arguments, flag);
    for (size_t i = 0; i < COUNT_OF(kept_flags); i++) {
      const char *name = kept_flags[i].name;
      if (kept_flags[i].shape == ALONE ? !equal(flag, name) : !starts_with(flag, name)) continue;
      const char *joined = flag + strlen(name) + (flag[strlen(name)] == '=');
      if (kept_flags[i].shape != WITH_VALUE)
        PUSH(*arguments, flag);
      else if (*joined || at + 1 < flags.count)
        add_valued_flag(arguments, parse, name, *joined ? joined : flags.items[++at]);
      break;
    }
  }
}

static void add_words(strings *arguments, const char *words) {
  for (const char *at = words; *at; at += strspn(at, " ")) {
    PUSH(*arguments, copy_of(at, strcspn(at, " ")));
    at += strcspn(at, " ");
  }
}

static void add_cuda_flags(strings *arguments, const struct parse *parse) {
  const struct request *request = parse->request;
  const char *version = parse->architecture ? parse->architecture : "750";
  add_words(
      arguments,
      "-x cuda -nocudalib -std=gnu++17 -Xclang -target-sdk-version=12.0 -Xclang -fcuda-allow-variadic-functions");
  PUSH(*arguments, parse->architecture ? "--cuda-device-only" : "--cuda-host-only");
  PUSH(*arguments, format("--cuda-gpu-arch=sm_%.*s", (int)strlen(version) - 1, version));
  PUSH(*arguments, format("--cuda-path=%s", request->toolkit));
  if (parse->ignores_shared) PUSH(*arguments, "-DADSM_IGNORE_SHARED");
  // -imacros is read ahead of what clang includes by itself, and as_nvcc.h undoes it.
  PUSH(*arguments, "-imacros");
  PUSH(*arguments, format("%s/adsm/parser/before.h", request->our_includes));
  PUSH(*arguments, "-include");
  PUSH(*arguments, format("%s/adsm/parser/as_nvcc.h", request->our_includes));
  PUSH(*arguments, format("-idirafter%s/adsm/parser", request->our_includes));
  PUSH(*arguments, format("-I%s/adsm/parser/ahead", request->our_includes));
}

strings arguments_for(const struct parse *parse) {
  const struct request *request = parse->request;
  strings arguments = {0};
  // What gcc lets pass with a warning must not stop the parse.
  add_words(&arguments, "-w -Wno-everything -ferror-limit=0 -resource-dir " CLANG_RESOURCES);
  PUSH(arguments, format("-fbracket-depth=%d", MOST_NESTING));
  if (request->language == LANGUAGE_CUDA) add_cuda_flags(&arguments, parse);
  if (request->language == LANGUAGE_CXX) add_words(&arguments, "-x c++ -std=gnu++17");
  if (request->language == LANGUAGE_C) add_words(&arguments, "-x c -std=gnu17");
  // gcc's <stdatomic.h> gives atomic types to builtins that clang wants plain ones for.
  if (request->language == LANGUAGE_C && request->compiler_includes &&
      strstr(request->compiler_includes, "/gcc/"))
    add_words(&arguments, "-D_Atomic=volatile -fgnu-keywords");
  add_user_flags(&arguments, parse);

  if (request->compiler_includes) PUSH(arguments, format("-idirafter%s", request->compiler_includes));
  return arguments;
}
