#include "macros.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define OPENING "adsm_macro_opens_"
#define CLOSING "adsm_macro_closes"

// A function, or an initialiser, with a wanted use in it.
struct region {
  struct span span;
  bool in_device_code;
  size_t first, end; // its expansions
};

struct expansion {
  struct macro_use *use;
  const char *text; // NULL until the preprocessor has given it
};

struct job {
  const struct program *program;
  LIST(struct region) regions;
  LIST(struct expansion) expansions;
};

struct span macros_first_wanted(const struct program *program) {
  EACH(source, program->sources)
    EACH(use, (*source)->uses)
      if (use->wanted) return (struct span){*source, use->begin, use->end};
  return (struct span){0};
}

static int compare_regions(const void *left, const void *right) {
  const struct span a = ((const struct region *)left)->span, b = ((const struct region *)right)->span;
  if (a.source != b.source) return strcmp(a.source->path, b.source->path);
  return a.begin != b.begin ? (a.begin > b.begin) - (a.begin < b.begin) : (a.end < b.end) - (a.end > b.end);
}

// A constructor's initialisers lie outside its braces, and a wanted use may lie in no function at all.
static void collect_regions(struct job *job) {
  EACH(function, job->program->functions)
    EACH(part, (*function)->body->kids)
      if ((*part)->span.source)
        PUSH(job->regions, (struct region){.span = (*part)->span, .in_device_code = (*function)->on_device});
  EACH(source, job->program->sources)
    EACH(use, (*source)->uses)
      if (use->wanted) PUSH(job->regions, (struct region){.span = {*source, use->begin, use->end}});
  if (!job->regions.items) return;
  qsort(job->regions.items, job->regions.count, sizeof *job->regions.items, compare_regions);
  size_t kept = 0;
  EACH(region, job->regions) {
    struct region *outer = kept ? &job->regions.items[kept - 1] : NULL;
    if (outer && outer->span.source == region->span.source && region->span.begin < outer->span.end)
      outer->in_device_code |= region->in_device_code;
    else
      job->regions.items[kept++] = *region;
  }
  job->regions.count = kept;
}

static void collect_expansions(struct job *job, struct region *region) {
  const struct span span = region->span;
  bool is_wanted = false;
  region->first = job->expansions.count;
  for (size_t at = source_token_at(span.source, span.begin); at < source_token_at(span.source, span.end);
       at++) {
    struct macro_use *use = source_use_at(span.source, span.source->tokens.items[at].begin);
    if (!use || use->begin != span.source->tokens.items[at].begin) continue;
    is_wanted |= use->wanted;
    PUSH(job->expansions, (struct expansion){.use = use});
  }
  if (!is_wanted) job->expansions.count = region->first;
  region->end = job->expansions.count;
}

static struct text marked_text(const struct job *job, const struct source *source) {
  struct text text = {0};
  unsigned done = 0;
  EACH(region, job->regions)
    for (size_t i = region->first; i < region->end && region->span.source == source; i++) {
      const struct macro_use *use = job->expansions.items[i].use;
      text_add(&text, source->original.bytes + done, use->begin - done);
      text_print(&text, " " OPENING "%zu ", i);
      text_add(&text, source->original.bytes + use->begin, use->end - use->begin);
      text_put(&text, " " CLOSING " ");
      done = use->end;
    }
  text_add(&text, source->original.bytes + done, source->original.size - done);
  return text;
}

// The preprocessor breaks an expansion into lines, with line markers and each _Pragma as a directive.
static const char *on_one_line(const char *lines) {
  struct text text = {0};
  for (const char *at = lines; *at;) {
    size_t length = strcspn(at, "\n");
    const char *next = at + length + (at[length] != '\0');
    for (; length && isspace((unsigned char)*at); length--) at++;
    while (length && isspace((unsigned char)at[length - 1])) length--;
    const char *line = copy_of(at, length);
    if (starts_with(line, "#pragma ")) line = format("_Pragma(%s)", quoted(line + strlen("#pragma ")));
    if (*line && *line != '#') text_print(&text, "%s%s", text.size ? " " : "", line);
    at = next;
  }
  return text_string(&text);
}

static const char *read_expansions(struct job *job, const char *output) {
  for (const char *at = output; (at = strstr(at, OPENING));) {
    char *begin = NULL;
    const size_t index = strtoul(at + strlen(OPENING), &begin, 10);
    const char *end = strstr(begin, CLOSING);
    if (!end || index >= job->expansions.count) return "the preprocessor's output could not be read";
    struct expansion *expansion = &job->expansions.items[index];
    const char *text = on_one_line(copy_of(begin, (size_t)(end - begin)));
    if (expansion->text && !equal(expansion->text, text))
      return "the file is included twice, and the macro differs";
    expansion->text = text;
    at = end;
  }
  return NULL;
}

static bool is_word(char byte) { return isalnum((unsigned char)byte) || byte == '_'; }

// The length of the name, number or literal at `at`, or 1 for any other byte.
static size_t token_length(const char *at) {
  size_t length = 1;
  if (*at == '"' || *at == '\'') {
    while (at[length] && at[length] != *at) length += at[length] == '\\' && at[length + 1] ? 2 : 1;
    return length + (at[length] != '\0');
  }
  while (is_word(*at) && (is_word(at[length]) || (isdigit((unsigned char)*at) && at[length] == '\'')))
    length++;
  return length;
}

static bool contains(const strings *names, const char *name) {
  EACH(each, *names)
    if (equal(*each, name)) return true;
  return false;
}

// A macro's name that is still in an expansion is one that refers to itself, and would expand again.
static void find_live_names(const struct job *job, const char *text, strings *names) {
  for (const char *at = text; at && *at; at += token_length(at)) {
    const char *name = copy_of(at, token_length(at)), *rest = at + token_length(at);
    const struct macro *macro = is_word(*at) ? job->program->find_macro(name) : NULL;
    if (!macro || (macro->takes_arguments && rest[strspn(rest, " ")] != '(') || contains(names, name))
      continue;
    const bool is_identity =
        !macro->takes_arguments && macro->body.count == 1 && equal(macro->body.items[0], name);
    if (!is_identity) PUSH(*names, name);
  }
}

static bool leads_to(const struct job *job, const char *name, const char *wanted, strings *seen) {
  if (equal(name, wanted)) return true;
  const struct macro *macro = contains(seen, name) ? NULL : job->program->find_macro(name);
  if (!macro) return false;
  PUSH(*seen, name);
  EACH(token, macro->body)
    if (leads_to(job, *token, wanted, seen)) return true;
  return false;
}

static bool use_leads_to(const struct job *job, const struct source *source, const struct macro_use *use,
                         const char *wanted) {
  strings seen = {0};
  for (size_t at = source_token_at(source, use->begin); at < source_token_at(source, use->end); at++)
    if (leads_to(job, source_token_text(source, at), wanted, &seen)) return true;
  return false;
}

// Expanding the use once more, and dropping the result, keeps __COUNTER__'s later values as they were.
static const char *counter_sequel(const struct job *job, struct source *source, const struct macro_use *use) {
  if (!use_leads_to(job, source, use, "__COUNTER__")) return NULL;
  const char *text = span_text((struct span){source, use->begin, use->end});
  return text ? format(" ADSM_DISCARD(%s)", text) : NULL;
}

// The new text of one source, built from left to right.
struct builder {
  struct source *source;
  struct text text;
  unsigned done;
  LIST(struct splice) splices;
};

static void splice_in(struct builder *builder, struct splice splice, const char *text) {
  text_add(&builder->text, builder->source->original.bytes + builder->done,
           splice.original_begin - builder->done);
  splice.begin = (unsigned)builder->text.size;
  text_put(&builder->text, text);
  splice.end = (unsigned)builder->text.size;
  builder->done = splice.original_end;
  PUSH(builder->splices, splice);
}

static void add_directives(struct builder *builder, unsigned offset, const strings *names, bool hides) {
  struct text text = {0};
  EACH(name, *names)
    text_put(&text, hides ? format("\n#pragma push_macro(\"%s\")\n#undef %s", *name, *name)
                          : format("\n#pragma pop_macro(\"%s\")", *name));
  text_print(&text, "\n#line %u\n", source_line(builder->source, offset));
  splice_in(builder, (struct splice){.original_begin = offset, .original_end = offset, .permanent = true},
            text.bytes);
}

static bool could_join(char left, char right) {
  return (is_word(left) && is_word(right)) ||
         (left && right && strchr("+-*/%&|^<>=!:.", left) && strchr("+-*/&|<>=:.", right));
}

static void add_expansion(struct builder *builder, struct expansion expansion, struct splice splice) {
  const char *bytes = builder->source->original.bytes, *text = expansion.text;
  const char before = splice.original_begin ? bytes[splice.original_begin - 1] : ' ',
             after = bytes[splice.original_end];
  struct text spaced = {0};
  text_print(&spaced, "%s%s", !*text || could_join(before, *text) ? " " : "", text);
  if (could_join(spaced.bytes[spaced.size - 1], after)) text_put(&spaced, " ");
  for (unsigned at = splice.original_begin; at < splice.original_end; at++)
    if (bytes[at] == '\n') text_put(&spaced, bytes[at - 1] == '\r' ? "\r\n" : "\n");
  splice_in(builder, splice, spaced.bytes);
}

// To keep a self-referring macro from expanding again it is hidden throughout the region, and so
// every use there has to stay written out.
static const char *add_region(const struct job *job, struct builder *builder, const struct region *region) {
  strings live = {0};
  for (size_t i = region->first; i < region->end; i++)
    if (job->expansions.items[i].use->wanted) find_live_names(job, job->expansions.items[i].text, &live);
  if (live.count) add_directives(builder, region->span.begin, &live, true);
  for (size_t i = region->first; i < region->end; i++) {
    const struct expansion expansion = job->expansions.items[i];
    strings own = {0};
    find_live_names(job, expansion.text, &own);
    bool needs_hidden = false;
    EACH(name, live) needs_hidden |= use_leads_to(job, builder->source, expansion.use, *name);
    if (!expansion.text || (!expansion.use->wanted && !needs_hidden)) continue;
    EACH(name, own)
      if (!contains(&live, *name)) return "several macros here refer to themselves";

    add_expansion(builder, expansion,
                  (struct splice){.original_begin = expansion.use->begin,
                                  .original_end = expansion.use->end,
                                  .permanent = needs_hidden,
                                  .in_device_code = region->in_device_code,
                                  .sequel = counter_sequel(job, builder->source, expansion.use)});
  }
  if (live.count) add_directives(builder, region->span.end, &live, false);
  return NULL;
}

static const char *rebuild(const struct job *job, struct source *source) {
  struct builder builder = {.source = source};
  EACH(region, job->regions) {
    const char *problem = region->span.source == source ? add_region(job, &builder, region) : NULL;
    if (problem) return problem;
  }
  text_add(&builder.text, source->original.bytes + builder.done, source->original.size - builder.done);
  source->parsed = builder.text;
  EACH(splice, builder.splices) PUSH(source->splices, *splice);
  return NULL;
}

const char *macros_write_out(const struct program *program, const struct request *request) {
  struct job job = {.program = program};
  replacements marked = {0};
  collect_regions(&job);
  EACH(region, job.regions) collect_expansions(&job, region);
  EACH(source, program->sources)
    PUSH(marked, (struct replacement){(*source)->path, marked_text(&job, *source)});
  const char *output = request->preprocess(request, &marked);
  const char *problem = output ? read_expansions(&job, output) : "the preprocessor failed on it";
  EACH(source, program->sources) problem = problem ? problem : rebuild(&job, *source);
  return problem;
}
