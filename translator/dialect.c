#include "dialect.h"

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

// The user's code must take the real compiler's branches, while system headers go on seeing clang. So in
// the user's directives, each macro that names the compiler has its last underscore turned into a letter.
static void rename_compiler_macros(char *text) {
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    const size_t length = strlen(names[i]);
    for (char *at = text; (at = strstr(at, names[i])); at += length)
      if ((at == text || !is_word(at[-1])) && !is_word(at[length]) && is_in_condition(text, at))
        at[length - 1] = 'A';
  }
}

// front/parse.c has _Atomic stand for a plain qualifier, which _Atomic(int) is not.
static void respell_atomic_types(char *text) {
  static const char stand_in[] = {'t', 'y', 'p', 'e', 'o', 'f', ' '};
  for (char *at = text; (at = strstr(at, "_Atomic")); at++) {
    const char *rest = at + sizeof stand_in;
    if ((at == text || !is_word(at[-1])) && rest[strspn(rest, " ")] == '(')
      memcpy(at, stand_in, sizeof stand_in);
  }
}

// The length of three brackets with any blanks between them, or 0.
static size_t triple_at(const char *at, char bracket) {
  size_t length = 0;
  for (int count = 0; count < 3; count++) {
    if (count) length += strspn(at + length, " \t");
    if (at[length++] != bracket) return 0;
  }
  return length;
}

// nvcc takes k << <1, 1 >> > (), which some editors write. The blanks move inside the brackets.
static void join_launch_brackets(char *text) {
  bool is_open = false;
  for (char *at = text; *at; at++) {
    const size_t length = triple_at(at, is_open ? '>' : '<');
    const size_t before = (size_t)(at - text), word = strlen("operator");
    const bool is_operator =
        before > word && (starts_with(at - word, "operator") || starts_with(at - word - 1, "operator "));
    if (!length || is_operator || (is_open && at[length + strspn(at + length, " \t\r\n\\")] != '(')) continue;
    memset(at, ' ', length);
    memset(is_open ? at + length - 3 : at, is_open ? '>' : '<', 3);
    at += length - 1;
    is_open = !is_open;
  }
}

struct text dialect_respell(struct text contents) {
  struct text respelled = {0};
  text_add(&respelled, text_string(&contents), contents.size);
  rename_compiler_macros(respelled.bytes);
  respell_atomic_types(respelled.bytes);
  join_launch_brackets(respelled.bytes);
  return respelled;
}

bool dialect_differs(const struct program *program) {
  EACH(source, program->sources)
    if (!equal(dialect_respell((*source)->original).bytes, text_string(&(*source)->original))) return true;
  return false;
}

strings dialect_defines(const struct request *request) {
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
