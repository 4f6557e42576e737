#include "identity.h"

#include <ctype.h>
#include <string.h>

#define MARK "adsm_value_of_"

static const char *const names[] = {"__clang__", "__clang_major__", "__clang_minor__", "__llvm__",
                                    "__CUDA__",  "__GNUC__",        "__GNUC_MINOR__",  "__GNUC_PATCHLEVEL__",
                                    "__GNUG__"};

static bool is_word(char byte) { return isalnum((unsigned char)byte) || byte == '_'; }

// Whether the byte lies in an #if or #elif, or one of their relatives.
static bool is_in_condition(const char *start, const char *at) {
  for (; at > start; at--) {
    const char *before = at - 2 >= start && at[-2] == '\r' ? at - 3 : at - 2;
    if (at[-1] == '\n' && (before < start || *before != '\\')) break;
  }
  at += strspn(at, " \t\xef\xbb\xbf");
  if (*at != '#') return false;
  at += 1 + strspn(at + 1, " \t");
  // A definition counts too: version tests are usually built from one.
  return starts_with(at, "if") || starts_with(at, "elif") || starts_with(at, "define");
}

// A name's last underscore becomes a letter.
struct text identity_rename(struct text contents) {
  struct text renamed = {0};
  text_add(&renamed, text_string(&contents), contents.size);
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    const size_t length = strlen(names[i]);
    for (char *at = renamed.bytes; (at = strstr(at, names[i])); at += length)
      if ((at == renamed.bytes || !is_word(at[-1])) && !is_word(at[length]) &&
          is_in_condition(renamed.bytes, at))
        at[length - 1] = 'A';
  }
  static const char stand_in[] = {'t', 'y', 'p', 'e', 'o', 'f', ' '};
  // front/parse.c has _Atomic stand for a plain qualifier, which _Atomic(int) is not.
  for (char *at = renamed.bytes; (at = strstr(at, "_Atomic")); at++) {
    const char *rest = at + strlen("_Atomic");
    if ((at == renamed.bytes || !is_word(at[-1])) && rest[strspn(rest, " ")] == '(')
      memcpy(at, stand_in, sizeof stand_in);
  }
  return renamed;
}

bool identity_is_asked(const struct program *program) {
  EACH(source, program->sources)
    if (!equal(identity_rename((*source)->original).bytes, text_string(&(*source)->original))) return true;
  return false;
}

strings identity_defines(const struct request *request) {
  struct replacement probe = {.path = request->path};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    text_print(&probe.contents, "#ifdef %s\n" MARK "%zu_ %s\n#endif\n", names[i], i, names[i]);
  const char *output = request->preprocess(request, &(replacements){&probe, 1, 1});
  strings defines = {0};
  for (size_t i = 0; output && i < COUNT_OF(names); i++) {
    const char *mark = format(MARK "%zu_ ", i), *value = strstr(output, mark);
    if (!value) continue;
    value += strlen(mark);
    PUSH(defines,
         format("-D%.*sA=%.*s", (int)strlen(names[i]) - 1, names[i], (int)strcspn(value, "\n"), value));
  }
  return defines;
}
