// Whatever is not plainly an include or an include guard ends the search.
#include "leading.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "../lexer.h"

struct search {
  const struct project *project;
  struct text lines;
  size_t wanted_size;       // of the lines, up to the last include
  size_t open, wanted_open; // guards whose #endif is to come, now and at that point
  strings guards;
  struct map seen; // the user's headers
};

struct directive {
  const char *name, *operand; // empty if there is no directive, or more to it than this
  const char *end;
};

static bool is_file(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static const char *contents_of(const char *path) {
  struct text text = {0};
  char buffer[BUFSIZ];
  FILE *file = fopen(path, "rbe");
  for (size_t count = sizeof buffer; file && count == sizeof buffer; text_add(&text, buffer, count))
    count = fread(buffer, 1, sizeof buffer, file);
  if (file) fclose(file);
  return without_byte_order_mark(text_string(&text));
}

// A comment that is continued on the next line is not skipped.
static const char *skip_blanks(const char *at, const char *blanks) {
  while (*at && (strchr(blanks, *at) || starts_with(at, "/*") ||
                 (starts_with(at, "//") && end_of_token(at)[-1] != '\\')))
    at = end_of_token(at);
  return at;
}

static const char *next_line(const char *at) { return skip_blanks(at, " \t\r\n\f"); }

static const char *take_word(const char **at) {
  const char *start = skip_blanks(*at, " \t"), *end = start;
  if (*start == '<' || *start == '"') end += 1 + strcspn(start + 1, ">\"\\\r\n");
  if (end > start && *end == (*start == '<' ? '>' : '"')) end++;
  while (is_word_byte(*start) && is_word_byte(*end)) end++;
  *at = end;
  return copy_of(start, (size_t)(end - start));
}

static struct directive read_directive(const char *at) {
  const struct directive none = {"", "", at};
  if (*at != '#') return none;
  struct directive found = {.end = at + 1};
  found.name = take_word(&found.end);
  found.operand = take_word(&found.end);
  found.end = skip_blanks(found.end, " \t");
  return strchr("\r\n", *found.end) ? found : none;
}

static bool is_new(struct search *search, const char *path) {
  void **slot = map_slot(&search->seen, path, strlen(path));
  const bool was_seen = *slot != NULL;
  *slot = search;
  return !was_seen;
}

// What looks like a guard may be a macro that the libraries test, so they see it as they will in the source.
static bool take_guard(struct search *search, struct directive *line) {
  const struct directive definition = read_directive(next_line(line->end));
  if (!equal(definition.name, "define") || !equal(line->operand, definition.operand)) return false;
  text_print(&search->lines, "#ifndef %s\n#define %s\n", line->operand, line->operand);
  PUSH(search->guards, line->operand);
  search->open++;
  *line = definition;
  return true;
}

static const char *find_in(strings folders, const char *name) {
  EACH(folder, folders)
    if (is_file(format("%s/%s", *folder, name))) return format("%s/%s", *folder, name);
  return NULL;
}

static const char *users_header(const struct project *project, const char *includer, const char *name,
                                bool is_quoted) {
  const char *beside = format("%.*s%s", (int)(base_name(includer) - includer), includer, name);
  const char *found = !is_quoted ? NULL : is_file(beside) ? beside : find_in(project->quote_folders, name);
  return *name == '/' ? name : found ? found : find_in(project->folders, name);
}

static bool scan(struct search *search, const char *path);

static bool take_include(struct search *search, const char *includer, const char *operand) {
  const size_t length = strlen(operand);
  if (length < 3 || !strchr(">\"", operand[length - 1])) return false;
  const char *name = copy_of(operand + 1, length - 2);
  const char *header = users_header(search->project, includer, name, *operand == '"');
  if (header) return scan(search, header);
  text_print(&search->lines, "#include <%s>\n", name);
  search->wanted_size = search->lines.size;
  search->wanted_open = search->open;
  return true;
}

static bool take_line(struct search *search, const char *path, struct directive *line) {
  if (equal(line->name, "include")) return take_include(search, path, line->operand);
  if (equal(line->name, "ifndef")) return take_guard(search, line);
  if (!equal(line->name, "endif") || !search->open)
    return equal(line->name, "pragma") && equal(line->operand, "once");
  text_put(&search->lines, "#endif\n");
  search->open--;
  return true;
}

// Returns whether the search goes on after the file.
static bool scan(struct search *search, const char *path) {
  enum { MOST_HEADERS = 64 };
  if (!is_file(path) || search->seen.count > MOST_HEADERS || !is_new(search, path)) return false;
  for (const char *at = next_line(contents_of(path)); *at;) {
    struct directive line = read_directive(at);
    if (!take_line(search, path, &line)) return false;
    at = next_line(line.end);
  }
  return true;
}

// The guards must end up as they were, or the user's headers would be skipped.
const char *leading_includes(const char *source, const struct project *project) {
  struct search search = {.project = project};
  struct text text = {0};
  if (!project->forces_header) scan(&search, source);
  if (!search.wanted_size) return "";
  EACH(guard, search.guards) text_print(&text, "#pragma push_macro(\"%s\")\n", *guard);
  text_add(&text, search.lines.bytes, search.wanted_size);
  for (size_t i = 0; i < search.wanted_open; i++) text_put(&text, "#endif\n");
  EACH(guard, search.guards) text_print(&text, "#pragma pop_macro(\"%s\")\n", *guard);
  return text.bytes;
}

// Listing the folder spares asking it for each of a thousand names.
static bool folder_has_any(const char *folder, strings names) {
  struct map present = {0};
  DIR *listing = opendir(folder);
  if (!listing) return false;
  for (const struct dirent *entry; (entry = readdir(listing));)
    *map_slot(&present, entry->d_name, strlen(entry->d_name)) = &present;
  closedir(listing);
  EACH(name, names)
    if (map_get(&present, *name, strcspn(*name, "/")) && is_file(format("%s/%s", folder, *name))) return true;
  return false;
}

bool project_hides_any(const struct project *project, strings names) {
  EACH(folder, project->folders)
    if (folder_has_any(*folder, names)) return true;
  EACH(folder, project->quote_folders)
    if (folder_has_any(*folder, names)) return true;
  return false;
}
