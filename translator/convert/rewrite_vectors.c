// Gives vectors adsm::allocator.
#include "rewrite.h"

// The T of the vector<T> that ends just ahead of a declarator, or nowhere.
static struct stretch element_before(struct stretch declarator) {
  struct stretch element = {declarator.file, 0, declarator.first - 1};
  while (is_among(token_text(element, element.end), "& const")) element.end--;
  if (!equal(token_text(element, element.end), ">")) return (struct stretch){0};
  for (element.first = element.end; !equal(token_text(element, element.first - 1), "<"); element.first--)
    if (!element.first || is_among(token_text(element, element.first - 1), ", > ;"))
      return (struct stretch){0};
  return equal(token_text(element, element.first - 2), "vector") ? element : (struct stretch){0};
}

static const char *allocator_for(const struct rewriting *rewriting, struct stretch element) {
  return format(", adsm::allocator<%s>>", patched_text(rewriting->made, element));
}

static bool add_allocator(struct rewriting *rewriting, struct stretch element) {
  return !element.file || replace(rewriting, (struct stretch){element.file, element.end, element.end + 1},
                                  allocator_for(rewriting, element));
}

// Where the parameter's declarator ends, counted from the parenthesis that opens the list.
static struct stretch parameter_at(struct stretch opening, size_t index) {
  size_t at = opening.first + 1;
  for (int angles = 0; *token_text(opening, at); at = past_brackets(opening.file, at)) {
    const char *token = token_text(opening, at);
    angles += equal(token, "<") - equal(token, ">") - 2 * equal(token, ">>");
    if (!index && !angles && equal(token, "&")) return (struct stretch){opening.file, at, at + 1};
    if (equal(token, ")") || (!angles && equal(token, ",") && !index--)) break;
  }
  return (struct stretch){0};
}

// The tree has no prototypes. A call of the function has no vector<T> & among its arguments.
static void retype_prototypes(struct rewriting *rewriting, const struct function *function, size_t index,
                              const char *element) {
  EACH(file, project.files)
    for (struct stretch at = {*file, 1, 2}; at.first < (*file)->source->tokens.count; at.first++) {
      if (!equal(token_text(at, at.first - 1), function->name) || !equal(token_text(at, at.first), "("))
        continue;
      const struct stretch parameter = parameter_at(at, index),
                           found = parameter.file ? element_before(parameter) : parameter;
      const bool has_body = equal(token_text(at, past_brackets(*file, at.first)), "{");
      if (found.file && !has_body && equal(patched_text(rewriting->made, found), element))
        add_allocator(rewriting, found);
    }
}

// A reference that this misses stops the result from compiling, and the pair stays apart.
bool rebind_vector(struct rewriting *rewriting, const struct change *change) {
  const struct stretch name = name_token(change->anchor), element = element_before(name);
  EACH(function, project.functions)
    for (size_t i = 0; element.file && i < (*function)->parameters.count; i++) {
      const struct stretch own = name_token((*function)->parameters.items[i]->anchor);
      if (own.file == name.file && own.first == name.first)
        retype_prototypes(rewriting, *function, i, patched_text(rewriting->made, element));
    }
  return add_allocator(rewriting, element);
}

// A statement that declares other vectors too is split where the type changes.
bool retype_vector(struct rewriting *rewriting, const struct change *change) {
  const struct written_declaration text = written_declaration(change->anchor);
  const struct stretch element = text.whole.file ? element_before(text.declarators.items[0]) : text.whole;
  if (!element.file) return false;
  const char *type =
      patched_text(rewriting->made, (struct stretch){element.file, text.whole.first, element.end});
  bool was_shared = false;
  for (size_t i = 0; i < text.declarators.count; i++) {
    const struct stretch own = text.declarators.items[i];
    const bool is_shared = has_change_in(rewriting, CHANGE_RETYPE, own);
    if (!i && is_shared) add_allocator(rewriting, element);
    if (i && is_shared != was_shared)
      replace(rewriting, (struct stretch){own.file, own.first - 1, own.first},
              format(";%s%s%s", statement_break(text.whole), type,
                     is_shared ? allocator_for(rewriting, element) : ">"));
    was_shared = is_shared;
  }
  return true;
}
