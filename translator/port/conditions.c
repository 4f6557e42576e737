#include "conditions.h"

#include <cuda.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "../lexer.h"

enum truth { NEVER, PERHAPS, ALWAYS };

struct range {
  long least, most;
};

static struct range range_of(const char *word) {
  if (is_among(word, "CUDART_VERSION CUDA_VERSION")) return (struct range){CUDA_VERSION, CUDA_VERSION};
  if (equal(word, "__CUDACC_VER_MAJOR__")) return (struct range){CUDA_VERSION / 1000, CUDA_VERSION / 1000};
  char *end = NULL;
  const long number = strtol(word, &end, 0);
  return *word && !*end ? (struct range){number, number} : (struct range){LONG_MIN, LONG_MAX};
}

static enum truth is_below(struct range a, struct range b) {
  return a.most < b.least ? ALWAYS : a.least >= b.most ? NEVER : PERHAPS;
}

static enum truth opposite(enum truth truth) { return (enum truth)(ALWAYS - truth); }

static const char *take_word(const char **at) {
  const char *begin = *at;
  while (is_word_byte(**at)) ++*at;
  return copy_of(begin, (size_t)(*at - begin));
}

// A number, or one comparison of two words.
static enum truth truth_of_term(const char *at) {
  if (equal(at, "0")) return NEVER;
  if (is_among(at, "1 definedCUDART_VERSION definedCUDA_VERSION defined__CUDACC_VER_MAJOR__")) return ALWAYS;
  const struct range left = range_of(take_word(&at));
  const char *sign = copy_of(at, strspn(at, "<>="));
  at += strlen(sign);
  const struct range right = range_of(take_word(&at));
  if (*at) return PERHAPS;
  if (is_among(sign, "< >=")) return sign[1] ? opposite(is_below(left, right)) : is_below(left, right);
  if (is_among(sign, "> <=")) return sign[1] ? opposite(is_below(right, left)) : is_below(right, left);
  return PERHAPS;
}

// Terms joined by &&, where brackets make no difference. Anything else may go either way.
static enum truth truth_of(const char *condition) {
  struct text bare = {0};
  for (const char *at = condition; *at && !starts_with(at, "//") && !starts_with(at, "/*"); at++)
    if (!strchr(" \t()", *at)) text_add(&bare, at, 1);
  if (strpbrk(text_string(&bare), "|!?\\")) return PERHAPS;
  enum truth all = ALWAYS;
  for (const char *term = text_string(&bare); term;) {
    const char *end = strstr(term, "&&");
    const enum truth truth = truth_of_term(end ? copy_of(term, (size_t)(end - term)) : term);
    if (truth < all) all = truth;
    term = end ? end + 2 : NULL;
  }
  return all;
}

void conditions_follow(conditions *open, const char *name, const char *rest) {
  if (is_among(name, "if ifdef ifndef")) PUSH(*open, (struct condition){0});
  if (!open->count) return;
  if (equal(name, "endif")) open->count--;
  if (!is_among(name, "if elif else")) return;
  const enum truth truth = equal(name, "else") ? ALWAYS : truth_of(rest);
  struct condition *last = &LAST(*open);
  last->is_skipped = last->was_taken || truth == NEVER;
  last->was_taken |= truth == ALWAYS;
}

bool conditions_skip(const conditions *open) {
  EACH(condition, *open)
    if (condition->is_skipped) return true;
  return false;
}
