#include "scope.h"

#include <assert.h>
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char strings[1 << 23];
static size_t used;

void scope_forget_strings(void) { used = 0; }

const char *printed(const char *format, ...) {
  char *string = strings + used;
  va_list arguments;
  va_start(arguments, format);
  const int size = vsnprintf(string, sizeof strings - used, format, arguments);
  va_end(arguments);
  used += (size_t)size + 1;
  assert(size >= 0 && used < sizeof strings);
  return string;
}

const char *scope_expand(const struct scope *scope, const char *form, const char *const *arguments) {
  const char *mark = strchr(form, '$');
  if (!mark) return form;
  const char *value = scope->type;
  if (mark[1] == 'S') value = printed("%u", scope->program->seed);
  if (isdigit(mark[1])) value = arguments[mark[1] - '0'];
  return printed("%.*s%s%s", (int)(mark - form), form, value, scope_expand(scope, mark + 2, arguments));
}

static bool is_of_a_word(char character) { return isalnum(character) || character == '_'; }

bool mentions(const char *code, const char *word) {
  for (const char *at = strstr(code, word); at; at = strstr(at + 1, word))
    if ((at == code || !is_of_a_word(at[-1])) && !is_of_a_word(at[strlen(word)])) return true;
  return false;
}

const char *scope_name(const struct scope *scope, int variable) {
  if (variable == COUNT) return printed("count_%u", scope->program->seed);
  const int letter = 'a' + pair_of(variable) - FIRST_PAIR;
  return printed("%c_%c_%u", is_device(variable) ? 'd' : 'h', letter, scope->program->seed);
}

const char *scope_pointer(const struct scope *scope, int variable) {
  const struct binding *binding = &scope->bindings[variable];
  if (!binding->is_vector) return binding->text;
  return printed(scope->program->seed % 3 ? "%s.data()" : "&%s[0]", binding->text);
}

const char *scope_type(const struct scope *scope, int variable) {
  if (variable == COUNT) return "int ";
  return printed(scope->bindings[variable].is_vector ? "std::vector<%s> " : "%s *", scope->type);
}

bool scope_is_plain(const struct scope *scope, int variable) {
  return scope->program->pairs[pair_of(variable)].is_plain;
}

bool scope_has_plain(const struct scope *scope, variable_set variables) {
  for (int variable = COUNT; variable < VARIABLE_LIMIT; variable++)
    if ((variables & only(variable)) && scope_is_plain(scope, variable)) return true;
  return false;
}

void scope_define(const struct scope *scope, enum file file, const char *code) {
  struct text flat = {0}, laid_out = {0}, *target = &scope->files[file];
  text_print(&flat, "%s", code);
  text_lay_out(&laid_out, &flat);
  if (!target->size || !memmem(target->bytes, target->size, laid_out.bytes, laid_out.size))
    text_print(target, "%.*s%s", (int)laid_out.size, laid_out.bytes, file == HEADER ? "" : "\n");
  free(flat.bytes);
  free(laid_out.bytes);
}
