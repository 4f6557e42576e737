#include "patches.h"

#include <stdlib.h>
#include <string.h>

#include "../lexer.h"

// Insertions at one spot stay in the order in which they were made.
static bool comes_before(const struct patch *a, const struct patch *b) {
  const struct stretch x = a->stretch, y = b->stretch;
  if (x.file != y.file) return strcmp(x.file->path, y.file->path) < 0;
  if (x.first != y.first) return x.first < y.first;
  if (x.end == x.first || y.end == y.first) return y.end != y.first;
  return x.end > y.end;
}

static void sort(patches *all) {
  for (size_t i = 1; i < all->count; i++) {
    const struct patch moved = all->items[i];
    size_t at = i;
    for (; at && comes_before(&moved, &all->items[at - 1]); at--) all->items[at] = all->items[at - 1];
    all->items[at] = moved;
  }
}

static bool is_same_place(struct stretch a, struct stretch b) {
  return a.file == b.file && a.first == b.first && a.end == b.end;
}

static bool is_repeated(const struct patch *patch, const struct patch *earlier, size_t count) {
  for (size_t i = count; i && is_same_place(earlier[i - 1].stretch, patch->stretch); i--)
    if (equal(earlier[i - 1].text, patch->text)) return true;
  return false;
}

const struct patch *patches_settle(patches *all) {
  size_t kept = 0;
  sort(all);
  EACH(patch, *all) {
    const struct stretch own = patch->stretch,
                         last = kept ? all->items[kept - 1].stretch : (struct stretch){0};
    if (is_repeated(patch, all->items, kept)) continue;
    if (own.file == last.file && own.first < last.end) {
      if (own.end > last.end || is_same_place(own, last)) return patch;
      continue;
    }
    if (own.file && !own.file->may_edit) return patch;
    all->items[kept++] = *patch;
  }
  all->count = kept;
  return NULL;
}

static bool holds(struct stretch stretch, struct stretch token) {
  return stretch.file == token.file && stretch.first <= token.first && token.first < stretch.end;
}

bool patches_discard(const patches *all, struct stretch token) {
  EACH(patch, *all) {
    const struct stretch own = patch->stretch;
    if (own.end > own.first + 1 && holds(own, token)) return !patch->keeps_names;
  }
  return false;
}

const char *patched_text(const patches *all, struct stretch stretch) {
  const struct token *tokens = stretch.file->source->tokens.items;
  struct text text = {0};
  for (size_t i = stretch.first; i < stretch.end; i++) {
    const char *word =
        copy_of(stretch.file->contents.bytes + tokens[i].begin, tokens[i].end - tokens[i].begin);
    EACH(patch, *all)
      if (is_same_place(patch->stretch, (struct stretch){stretch.file, i, i + 1})) word = patch->text;
    text_print(&text, "%s%s", i > stretch.first && tokens[i].begin > tokens[i - 1].end ? " " : "", word);
  }
  return text_string(&text);
}

static bool is_blank(char byte) { return byte == ' ' || byte == '\t'; }
static bool ends_line(char byte) { return byte == '\n' || byte == '\r'; }

static const char *line_end_of(const struct file *file) {
  const char *first = strpbrk(file->contents.bytes, "\r\n");
  return !first || *first == '\n' ? "\n" : first[1] == '\n' ? "\r\n" : "\r";
}

static size_t indent_start(const char *bytes, size_t at) {
  while (at && is_blank(bytes[at - 1])) at--;
  return at;
}

const char *statement_break(struct stretch statement) {
  const char *bytes = statement.file->contents.bytes;
  const size_t begin = stretch_begin(statement), start = indent_start(bytes, begin);
  if (start && !ends_line(bytes[start - 1])) return " ";
  return format("%s%s", line_end_of(statement.file), copy_of(bytes + start, begin - start));
}

// Those between the tokens, each with what must follow it.
static const char *comments_in(struct stretch stretch) {
  const struct token *tokens = stretch.file->source->tokens.items;
  const char *bytes = stretch.file->contents.bytes, *beside = statement_break(stretch);
  struct text text = {0};
  for (size_t i = stretch.first + 1; i < stretch.end; i++) {
    size_t begin = tokens[i - 1].end, end = tokens[i].begin;
    while (begin < end && bytes[begin] != '/') begin++;
    while (end > begin && (is_blank(bytes[end - 1]) || ends_line(bytes[end - 1]))) end--;
    if (begin == end) continue;
    text_print(&text, "%s%s", copy_of(bytes + begin, end - begin),
               *beside == ' ' ? line_end_of(stretch.file) : beside);
  }
  return text_string(&text);
}

static size_t past_line_end(const char *bytes, size_t at) {
  return at + (bytes[at] == '\r' && bytes[at + 1] == '\n' ? 2 : ends_line(bytes[at]));
}

// Where the line ahead of `at` starts if it is empty, and otherwise `at`.
static size_t before_empty_line(const struct text *text, size_t at) {
  if (!at) return 0;
  const size_t end = at - 1 - (at > 1 && text->bytes[at - 1] == '\n' && text->bytes[at - 2] == '\r');
  const size_t start = indent_start(text->bytes, end);
  return start && ends_line(text->bytes[start - 1]) ? start : at;
}

// Closes the gap that a deletion leaves, and returns where the file goes on. A line that is left empty goes,
// and so does one of two empty lines that meet.
static size_t close_gap(struct text *out, const char *bytes, size_t at) {
  const size_t start = indent_start(out->bytes, out->size), next = at + strspn(bytes + at, " \t");
  if (!ends_line(bytes[next])) {
    if (out->size && is_word_byte(out->bytes[out->size - 1]) && is_word_byte(bytes[next])) text_put(out, " ");
    return next;
  }
  out->size = start;
  if (start && !ends_line(out->bytes[start - 1])) return next;
  const size_t line = past_line_end(bytes, next);
  const char first = bytes[line + strspn(bytes + line, " \t")];
  if (ends_line(first) || first == '}') out->size = before_empty_line(out, start);
  return line;
}

static size_t apply(struct text *out, size_t done, const struct patch *patch) {
  const struct stretch stretch = patch->stretch;
  const char *bytes = stretch.file->contents.bytes;
  const bool inserts = stretch.first == stretch.end;
  size_t begin = inserts && !patch->leads ? stretch_end(stretch) : stretch_begin(stretch);
  // A new statement comes after a comment that ends the line.
  const size_t next = begin + strspn(bytes + begin, " \t");
  if (inserts && ends_line(*patch->text) && starts_with(bytes + next, "//"))
    begin = next + strcspn(bytes + next, "\r\n");
  if (begin > done) text_add(out, bytes + done, begin - done);
  text_print(out, "%s%s", inserts ? "" : comments_in(stretch), patch->text);
  if (inserts) return begin > done ? begin : done;
  return *patch->text ? stretch_end(stretch) : close_gap(out, bytes, stretch_end(stretch));
}

struct inclusion {
  size_t offset; // where a line can go
  int depth;     // in conditions
};

static bool includes_adsm(struct stretch all, size_t at) {
  return equal(token_text(all, at + 1), "\"adsm.h\"") ||
         (equal(token_text(all, at + 2), "adsm") && equal(token_text(all, at + 4), "h"));
}

static size_t line_after_directive(const struct file *file, size_t at) {
  const struct source *source = file->source;
  while (at + 1 < source->tokens.count && source->tokens.items[at + 1].in_directive &&
         !source->tokens.items[at + 1].starts_line)
    at++;
  const char *bytes = file->contents.bytes;
  const size_t end = source->tokens.items[at].end, line_end = end + strcspn(bytes + end, "\r\n");
  const char *rest = copy_of(bytes + end, line_end - end);
  return strstr(rest, "/*") && !strstr(rest, "*/") ? 0 : past_line_end(bytes, line_end);
}

// After the last of the first run of inclusions that holds wherever the patches are. SIZE_MAX if it is there.
static size_t place_for_header(struct file *file, size_t first_use, size_t last_use) {
  const struct stretch all = {file, 0, last_use};
  LIST(struct inclusion) places = {0};
  int depth = 0;
  bool has_code = false;
  for (size_t i = 0; i < last_use; i++) {
    const struct token token = file->source->tokens.items[i];
    has_code |= !token.in_directive;
    if (!token.in_directive || !token.starts_line) continue;
    const char *word = token_text(all, i + 1);
    while (is_among(word, "endif else elif*") && places.count && LAST(places).depth >= depth) places.count--;
    depth += starts_with(word, "if") - equal(word, "endif");
    if (!equal(word, "include") || i > first_use) continue;
    const size_t line = includes_adsm(all, i + 1) ? SIZE_MAX : has_code ? 0 : line_after_directive(file, i);
    if (line) PUSH(places, (struct inclusion){line, depth});
  }
  EACH(place, places)
    if (place->offset == SIZE_MAX) return SIZE_MAX;
  if (places.count) return LAST(places).offset;
  const size_t first = file->source->tokens.items[0].begin, start = indent_start(file->contents.bytes, first);
  return start && ends_line(file->contents.bytes[start - 1]) ? start : source_start(file->source);
}

static struct text apply_to_file(const struct patch *first, const struct patch *end) {
  struct file *file = first->stretch.file;
  struct text out = {0};
  size_t done = 0, last_use = 0;
  for (const struct patch *patch = first; patch < end; patch++)
    if (strstr(patch->text, "adsm") || strstr(patch->text, "cuda")) last_use = patch->stretch.first;
  const size_t header = last_use ? place_for_header(file, first->stretch.first, last_use) : SIZE_MAX;
  text_put(&out, "");
  if (header != SIZE_MAX) {
    text_add(&out, file->contents.bytes, done = header);
    text_print(&out, "#include <adsm.h>%s", line_end_of(file));
  }
  for (const struct patch *patch = first; patch < end; patch++) done = apply(&out, done, patch);
  text_add(&out, file->contents.bytes + done, file->contents.size - done);
  return out;
}

replacements patches_apply(const patches *all) {
  replacements files = {0};
  for (size_t first = 0, end = 0; first < all->count; first = end) {
    const struct file *file = all->items[first].stretch.file;
    while (end < all->count && all->items[end].stretch.file == file) end++;
    PUSH(files, (struct replacement){file->path, apply_to_file(all->items + first, all->items + end)});
  }
  return files;
}
