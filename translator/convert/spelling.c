#include "spelling.h"

#include <string.h>

#include "../lexer.h"

struct stretch stretch_of(struct span span) {
  struct file *file = file_of(span.source);
  if (!file) return (struct stretch){0};
  return (struct stretch){file, source_token_at(file->source, span.begin),
                          source_token_at(file->source, span.end)};
}

struct stretch name_token(struct anchor anchor) {
  return stretch_of((struct span){anchor.source, anchor.name, anchor.name + 1});
}

const char *token_text(struct stretch stretch, size_t index) {
  return stretch.file ? source_token_text(stretch.file->source, index) : "";
}

unsigned stretch_begin(struct stretch stretch) {
  return stretch.file->source->tokens.items[stretch.first].begin;
}
unsigned stretch_end(struct stretch stretch) {
  return stretch.file->source->tokens.items[stretch.end - 1].end;
}

bool stretch_has_directive(struct stretch stretch) {
  for (size_t i = stretch.first; i < stretch.end; i++)
    if (stretch.file->source->tokens.items[i].in_directive) return true;
  return false;
}

bool stretch_has_word(struct stretch stretch, const char *word) {
  for (size_t i = stretch.first; i < stretch.end; i++)
    if (equal(token_text(stretch, i), word)) return true;
  return false;
}

static char first_byte(const struct file *file, size_t index) {
  const struct source *source = file->source;
  return index < source->tokens.count ? source->parsed.bytes[source->tokens.items[index].begin] : '\0';
}

static bool is_one_of(char byte, const char *bytes) { return byte && strchr(bytes, byte); }

size_t past_brackets(const struct file *file, size_t index) {
  int depth = 0;
  do {
    const char byte = first_byte(file, index++);
    depth += is_one_of(byte, "([{") - is_one_of(byte, ")]}");
  } while (depth > 0 && index < file->source->tokens.count);
  return index;
}

static bool is_written_argument(const struct node *argument) {
  return argument->kind != NODE_DEFAULT_ARGUMENT && argument->anchor.source;
}

struct written_call written_call(const struct node *call) {
  const struct stretch start = name_token((struct anchor){call->anchor.source, .name = call->anchor.start});
  if (!start.file || call->kind != NODE_CALL || !call->function) return (struct written_call){0};
  size_t name = start.first + equal(token_text(start, start.first), "std");
  name += equal(token_text(start, name), "::");
  const char *written = token_text(start, name);
  const bool is_own_name =
      equal(written, call->function->name) || starts_with(call->function->name, format("%s_pt", written));
  if (!is_own_name || first_byte(start.file, name + 1) != '(') return (struct written_call){0};

  struct written_call text = {.whole = {start.file, start.first, past_brackets(start.file, name + 1)},
                              .callee = {start.file, start.first, name + 1}};
  // A template's arguments have commas too, so the tree says where each argument starts.
  for (size_t i = 0; i < call->argument_count && is_written_argument(kid(call, i)); i++) {
    const size_t first = source_token_at(start.file->source, kid(call, i)->anchor.start);
    const bool follows_comma = first_byte(start.file, first - 1) == (i ? ',' : '(');
    if (!follows_comma || first <= name || first >= text.whole.end) return (struct written_call){0};
    if (i) LAST(text.arguments).end = first - 1;
    PUSH(text.arguments, (struct stretch){start.file, first, text.whole.end - 1});
  }
  return stretch_has_directive(text.whole) ? (struct written_call){0} : text;
}

size_t condition_index(const struct node *branch) {
  size_t at = 0;
  while (at + 2 < branch->kids.count && is_statement(kid(branch, at))) at++;
  const struct span second = at + 2 < branch->kids.count ? kid(branch, at + 1)->span : (struct span){0};
  const bool follows_semicolon =
      second.source && second.begin > kid(branch, at)->span.begin &&
      equal(source_token_text(second.source, source_token_at(second.source, second.begin) - 1), ";");
  return at + (follows_semicolon || at + 3 < branch->kids.count);
}

bool is_in_braces(const struct node *statement) {
  const struct node *parent = statement->parent;
  return parent && parent->kind == NODE_BLOCK && !*parent->name && parent->parent;
}

bool is_whole_statement(const struct node *node) {
  const struct node *parent = node->parent;
  if (!parent || !parent->parent) return false;
  if (parent->kind == NODE_LABEL || is_in_braces(node)) return true;
  if (is_loop(parent)) return node == (equal(parent->name, "do") ? kid(parent, 0) : last_kid(parent));
  return parent->kind == NODE_BRANCH && equal(parent->name, "if") && node->place > condition_index(parent);
}

static bool shares_text(struct span a, struct span b) {
  return a.source == b.source && a.begin < b.end && b.begin < a.end;
}

struct stretch written_statement(const struct node *statement) {
  if (!is_whole_statement(statement) || statement->span.source != statement->parent->span.source ||
      statement->span.begin <= statement->parent->span.begin)
    return (struct stretch){0};
  EACH(other, statement->parent->kids)
    if (*other != statement && shares_text((*other)->span, statement->span)) return (struct stretch){0};
  struct stretch text = stretch_of(statement->span);
  if (!text.file || text.first == text.end) return (struct stretch){0};
  if (!is_one_of(first_byte(text.file, text.end - 1), ";}") && first_byte(text.file, text.end) == ';')
    text.end++;
  return stretch_has_directive(text) ? (struct stretch){0} : text;
}

// Returns the name itself if the statement is in parentheses, as in a `for`.
static size_t statement_start(struct stretch name) {
  int depth = 0;
  for (size_t at = name.first; at--;) {
    const char byte = first_byte(name.file, at);
    const bool ends_list = byte == '}' && first_byte(name.file, at + 1) == ',';
    const bool is_edge = (is_one_of(byte, ";{}") && !ends_list) || equal(token_text(name, at), ":");
    if (name.file->source->tokens.items[at].in_directive || (!depth && is_edge)) return at + 1;
    depth += is_one_of(byte, ")]}") - is_one_of(byte, "([{");
    if (depth < 0) return name.first;
  }
  return 0;
}

// Where the first declarator starts: at its name, or the first star ahead of that.
static size_t past_specifiers(const struct file *file, size_t at) {
  for (int angles = 0;; at++) {
    const char *token = source_token_text(file->source, at);
    const char next = first_byte(file, at + 1);
    angles += equal(token, "<") - equal(token, ">") - 2 * equal(token, ">>");
    if (!*token || is_one_of(*token, "({;=")) return 0;
    if (!angles && (is_one_of(*token, "*&") || (is_word_byte(*token) && is_one_of(next, ",;=[({"))))
      return at;
  }
}

struct written_declaration written_declaration(struct anchor anchor) {
  const struct stretch name = name_token(anchor);
  struct written_declaration text = {.whole = name, .own = SIZE_MAX};
  if (!name.file || source_use_at(name.file->source, anchor.name)) return (struct written_declaration){0};
  text.whole.first = statement_start(name);
  size_t at = past_specifiers(name.file, text.whole.first);
  if (at <= text.whole.first || at > name.first) return (struct written_declaration){0};
  for (char byte = ','; byte == ',';) {
    struct stretch declarator = {name.file, at, at};
    while ((byte = first_byte(name.file, at)) && !is_one_of(byte, ",;)}")) at = past_brackets(name.file, at);
    if (!is_one_of(byte, ",;")) return (struct written_declaration){0};
    declarator.end = at++;
    if (declarator.first <= name.first && name.first < declarator.end) text.own = text.declarators.count;
    PUSH(text.declarators, declarator);
  }
  text.whole.end = at;
  return text.own == SIZE_MAX || stretch_has_directive(text.whole) ? (struct written_declaration){0} : text;
}

const char *path_text(const struct node *node) {
  node = strip(node);
  if (node->kind == NODE_VARIABLE || node->kind == NODE_DECLARATION) return node->variable->name;
  if (node->kind != NODE_MEMBER && node->kind != NODE_DEREFERENCE) return NULL;
  const struct node *base = strip(kid(node, 0));
  if (base->kind == NODE_THIS && node->kind == NODE_MEMBER)
    return base->span.source ? format("this->%s", node->name) : node->name;
  const char *inner = path_text(base);
  if (!inner) return NULL;
  if (node->kind == NODE_DEREFERENCE) return format("*%s", inner);
  return format(*inner == '*' ? "(%s)%s%s" : "%s%s%s", inner, node->is_arrow ? "->" : ".", node->name);
}
