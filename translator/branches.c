#include "branches.h"

#include <stdlib.h>
#include <string.h>

#define MARK "adsm_branch_taken_"

struct branch {
  struct source *source;
  struct verdict condition;
  unsigned body; // where the first token after the directive begins
};
typedef LIST(struct branch) branches;

static bool starts_directive(const struct source *source, size_t at) {
  const struct token token = source->tokens.items[at];
  return token.in_directive && token.starts_line;
}

static void find_branches(struct source *source, branches *all) {
  const struct token *tokens = source->tokens.items;
  for (size_t at = 0; at + 2 < source->tokens.count; at++) {
    if (!starts_directive(source, at) ||
        !is_among(source_token_text(source, at + 1), "if ifdef ifndef elif elifdef elifndef"))
      continue;
    size_t next = at + 2;
    while (next < source->tokens.count && !tokens[next].starts_line) next++;
    if (next < source->tokens.count)
      PUSH(*all,
           (struct branch){source, {tokens[at + 1].begin, tokens[next - 1].end, false}, tokens[next].begin});
  }
}

static struct text marked_text(const struct source *source, const branches *all) {
  struct text text = {0};
  unsigned done = 0;
  EACH(branch, *all) {
    if (branch->source != source) continue;
    text_add(&text, source->original.bytes + done, branch->body - done);
    text_print(&text, "\n" MARK "%td\n", branch - all->items);
    done = branch->body;
  }
  text_add(&text, source->original.bytes + done, source->original.size - done);
  return text;
}

static bool clang_takes(const struct branch *branch) {
  unsigned times_skipped = 0;
  EACH(range, branch->source->skipped)
    times_skipped += range->begin <= branch->condition.begin && range->end > branch->body;
  return times_skipped < branch->source->times_included;
}

static bool is_settled(const struct branch *branch) {
  EACH(verdict, branch->source->verdicts)
    if (verdict->begin == branch->condition.begin) return true;
  return false;
}

bool branches_compare(const struct program *program, const struct request *request, const char **problem) {
  branches all = {0};
  replacements marked = {0};
  EACH(source, program->sources) find_branches(*source, &all);
  if (!all.count) return false;
  EACH(source, program->sources)
    PUSH(marked, (struct replacement){(*source)->path, marked_text(*source, &all)});
  const char *output = request->preprocess(request, &marked);
  if (!output) *problem = "the preprocessor failed on it";
  for (const char *at = output; at && (at = strstr(at, MARK)); at++) {
    const size_t index = strtoul(at + strlen(MARK), NULL, 10);
    if (index < all.count) all.items[index].condition.holds = true;
  }

  bool has_added = false;
  EACH(branch, all) {
    if (!output || branch->condition.holds == clang_takes(branch) || is_settled(branch)) continue;
    if (branch->source->times_included > 1 && branch->condition.holds)
      *problem =
          format("%s: libclang skips this branch of a file that is included more than once",
                 span_site((struct span){branch->source, branch->condition.begin, branch->condition.end}));
    PUSH(branch->source->verdicts, branch->condition);
    has_added = true;
  }
  return has_added;
}

// The offset in the parsed text, or 0 if a splice has taken its place.
static unsigned parsed_offset(const struct source *source, unsigned original) {
  unsigned offset = original;
  EACH(splice, source->splices) {
    if (original < splice->original_begin) break;
    offset = original < splice->original_end ? 0 : splice->end + (original - splice->original_end);
  }
  return offset;
}

void branches_settle(const struct source *source, struct text *copy, bool for_device) {
  EACH(verdict, source->verdicts) {
    const unsigned begin = parsed_offset(source, verdict->begin), length = verdict->end - verdict->begin;
    char *condition = copy->bytes + begin;
    if (!begin || (for_device && strstr(copy_of(condition, length), "__CUDA_ARCH__"))) continue;
    const char *settled = format("%s %d", *condition == 'e' ? "elif" : "if", verdict->holds);
    for (size_t i = 0; i < length; i++)
      if (i < strlen(settled) || !strchr("\\\r\n", condition[i]))
        condition[i] = (char)(i < strlen(settled) ? settled[i] : ' ');
  }
}
