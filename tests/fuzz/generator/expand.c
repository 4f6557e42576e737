#include "expand.h"

#include <assert.h>
#include <ctype.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "grammar.h"
#include "scope.h"

// Past the budget of phrases, no rule opens another block.
enum { BUDGET = 450, MOST_DEPTH = 128, FULL_WEIGHT = 729, RECURSION_PENALTY = 3 };

static const char sort_letters[] = "abcdefghijklmnopqrstuvwxyz_";

struct derivation {
  unsigned seed, names, phrases, depth;
  uint64_t random;
  struct scope scope;
  struct text *code; // where phrases go at present
  struct outputs outputs;
  const char *open_sorts[MOST_DEPTH];
};

// One use of a rule.
struct use {
  unsigned names[128]; // by letter
};

static bool expand_sort(struct derivation *state, const char *sort);

// The top bits of a 64-bit congruential generator, since rand() differs between C libraries.
static unsigned below(struct derivation *state, unsigned bound) {
  state->random = state->random * 6364136223846793005U + 1442695040888963407U;
  return (unsigned)((state->random >> 32) * bound >> 32);
}

static struct word read_word(const char **at) {
  struct word word = {{0}};
  const size_t size = strspn(*at, sort_letters);
  assert(size > 0 && size < NAME_SIZE);
  memcpy(word.text, *at, size);
  *at += size;
  return word;
}

// Upper-case letters name what stands at file scope, where the programs of a batch must not collide.
static struct word name_of(struct derivation *state, struct use *use, char letter) {
  struct word name;
  unsigned *number = &use->names[letter & 127];
  if (!*number) *number = ++state->names;
  if (isupper((unsigned char)letter))
    snprintf(name.text, NAME_SIZE, "%c%u_%u", letter, state->seed, *number);
  else
    snprintf(name.text, NAME_SIZE, "%c_%u", letter, *number);
  return name;
}

static void expand_name(struct derivation *state, struct use *use, const char **at) {
  const struct word name = name_of(state, use, *(*at)++);
  if (**at != '=') {
    text_print(state->code, "%s", name.text);
    return;
  }
  ++*at;
  scope_declare(&state->scope, (struct variable){name, read_word(at)});
  *at += **at == ' ';
}

static void expand_number(struct derivation *state, const char **at) {
  char *rest;
  const unsigned low = (unsigned)strtoul(*at, &rest, 10), high = (unsigned)strtoul(rest + 2, &rest, 10);
  text_print(state->code, "%u", low + below(state, high - low + 1));
  *at = rest;
}

static bool has_outer_space(const char *at, const char *end) {
  for (int depth = 0; at < end; at++) {
    depth += !!strchr("([{", *at) - !!strchr(")]}", *at);
    if (*at == ' ' && !depth) return true;
  }
  return false;
}

// The brace that closes a block has a space before it, and that of an initialiser has none.
static bool ends_statement(const char *end) { return strchr("; ", end[end[-1] == '}' ? -2 : -1]); }

// Parentheses are left out where they can be, because the translator's edits must cope without them.
static bool needs_parentheses(const struct text *code, size_t start, const char *after) {
  const char *phrase = code->bytes + start, *end = code->bytes + code->size;
  if (!start || phrase == end || ends_statement(end)) return false;
  if (!has_outer_space(phrase, end)) return strchr("*&~!(", *phrase) && *after && strchr("[.-+", *after);
  const char *before = phrase - 1 - (phrase[-1] == ' ');
  const bool is_assigned = *before == '=' && !strchr("=!<>", before[-1]);
  return !(is_assigned || strchr("([{,", *before)) || !*after || !strchr(")]},;", *after);
}

static void parenthesise(struct text *code, size_t start) {
  text_add(code, "))", 2);
  memmove(code->bytes + start + 1, code->bytes + start, code->size - start - 2);
  code->bytes[start] = '(';
}

static bool expand_hole(struct derivation *state, const char **at) {
  const bool is_innermost = **at == '^';
  *at += is_innermost;
  const struct word sort = read_word(at);
  if (is_innermost) {
    const char *name = scope_find(&state->scope, sort.text, 0);
    if (name) text_print(state->code, "%s", name);
    return name;
  }
  const bool is_device = strcmp(sort.text, "device") == 0;
  if (is_device || strcmp(sort.text, "alone") == 0) {
    state->scope.first = state->scope.count;
    if (is_device) state->scope.met &= ~(unsigned)HOST;
    return true;
  }
  const size_t start = state->code->size;
  if (!expand_sort(state, sort.text)) return false;
  if (strcmp(sort.text, "type") != 0 && needs_parentheses(state->code, start, *at))
    parenthesise(state->code, start);
  return true;
}

static bool expand_text(struct derivation *state, struct use *use, const char *at) {
  while (*at) {
    const char character = *at++;
    if (character == '@') {
      expand_name(state, use, &at);
    } else if (character != '$') {
      if (character == '{') scope_open(&state->scope);
      if (character == '}') scope_close(&state->scope);
      text_add(state->code, &character, 1);
    } else if (isdigit((unsigned char)*at)) {
      expand_number(state, &at);
    } else if (!expand_hole(state, &at)) {
      return false;
    }
  }
  return true;
}

// Whatever the definition needs in turn is finished first, and so comes ahead of it in the same file.
static bool define(struct derivation *state, struct use *use, const char *text, struct text *file) {
  if (!text) return true;
  struct text code = {0}, *const outer_code = state->code, *const outer_file = state->outputs.definitions;
  const struct scope outer_scope = state->scope;
  state->code = &code;
  state->outputs.definitions = file;
  state->scope.first = state->scope.count;
  const bool is_done = expand_text(state, use, text);
  if (is_done) text_lay_out(file, &code);
  state->code = outer_code;
  state->outputs.definitions = outer_file;
  state->scope = outer_scope;
  free(code.bytes);
  return is_done;
}

// A rule fails, and leaves nothing behind, if it needs a variable of a sort that is not in scope.
static bool try_rule(struct derivation *state, const struct rule *rule) {
  struct use use = {{0}};
  const struct scope scope = state->scope;
  const unsigned phrases = state->phrases++;
  const struct outputs outputs = state->outputs;
  const size_t sizes[] = {state->code->size, outputs.definitions->size, outputs.cuda->size};
  if (define(state, &use, rule->cuda, outputs.cuda) &&
      define(state, &use, rule->definition, outputs.definitions) && expand_text(state, &use, rule->text))
    return true;
  state->scope = scope;
  state->phrases = phrases;
  state->code->size = sizes[0];
  outputs.definitions->size = sizes[1];
  outputs.cuda->size = sizes[2];
  return false;
}

static bool has_hole(const char *text, const char *sort) {
  const size_t size = strlen(sort);
  for (const char *at = text; at && (at = strchr(at, '$')); at++)
    if (strncmp(at + 1, sort, size) == 0 && strspn(at + 1, sort_letters) == size) return true;
  return false;
}

static bool mentions(const struct rule *rule, const char *sort) {
  return has_hole(rule->text, sort) || has_hole(rule->definition, sort) || has_hole(rule->cuda, sort);
}

// A rule grows rarer with each unfinished phrase that it would nest in one of the same sort.
static unsigned weigh(const struct derivation *state, const struct rule *rule) {
  if (state->phrases > BUDGET && mentions(rule, "block")) return 0;
  unsigned weight = rule->weight * FULL_WEIGHT;
  for (unsigned i = 0; i < state->depth; i++)
    if (mentions(rule, state->open_sorts[i])) weight /= RECURSION_PENALTY;
  return weight;
}

static bool try_rules(struct derivation *state, const char *sort) {
  const struct rule *rules[MOST_RULES];
  unsigned weights[MOST_RULES], total = 0;
  const unsigned count = grammar_rules(sort, state->scope.met, rules);
  for (unsigned i = 0; i < count; i++) total += weights[i] = weigh(state, rules[i]);
  while (total) {
    unsigned chosen = 0;
    for (unsigned lot = below(state, total); chosen + 1 < count && lot >= weights[chosen]; chosen++)
      lot -= weights[chosen];
    if (try_rule(state, rules[chosen])) return true;
    total -= weights[chosen];
    weights[chosen] = 0;
  }
  return false;
}

// Inner variables are likelier, so that what a rule has just declared gets used.
static bool try_variable(struct derivation *state, const char *sort) {
  const unsigned count = scope_count(&state->scope, sort);
  if (count)
    text_print(state->code, "%s", scope_find(&state->scope, sort, below(state, below(state, count) + 1)));
  return count;
}

// Going round the same sorts again finds no variable that the first rounds missed.
static bool is_circling(const struct derivation *state, const char *sort) {
  unsigned rounds = 0;
  for (unsigned i = 0; i < state->depth; i++) rounds += strcmp(state->open_sorts[i], sort) == 0;
  return rounds > 4 || state->depth == MOST_DEPTH;
}

static bool expand_sort(struct derivation *state, const char *sort) {
  if (below(state, 5) < 2 && try_variable(state, sort)) return true;
  if (is_circling(state, sort)) return try_variable(state, sort);
  state->open_sorts[state->depth++] = sort;
  const bool is_done = try_rules(state, sort) || try_variable(state, sort);
  state->depth--;
  return is_done;
}

void expand_program(unsigned seed, unsigned met, struct outputs outputs) {
  struct text code = {0};
  // Neighbouring seeds must not start neighbouring sequences.
  const uint64_t spread = (seed + 1ULL) * 0x9e3779b97f4a7c15U;
  struct derivation state = {.seed = seed,
                             .random = spread ^ spread >> 29,
                             .scope = {.met = met | HOST},
                             .code = &code,
                             .outputs = outputs};
  text_print(&code, "static void program_%u(void) ", seed);
  if (!expand_sort(&state, "program")) abort();
  text_lay_out(outputs.body, &code);
  free(code.bytes);
}
