#include "edits.h"

#include <stdlib.h>
#include <string.h>

#include "lexer.h"

void edit_choose(struct span span, enum layer layer, struct choice choice, const char *before,
                 const char *after) {
  struct source *source = span.source;
  const char *key = format("%u %u %s", span.begin, span.end, choice.purpose);
  void **slot = map_slot(&source->edits_by_place, key, strlen(key));
  struct edit *edit = *slot;
  span_need_edges(span);
  if (edit && edit->rank >= choice.rank) return;
  const size_t number = edit ? edit->number : PUSH(source->edits, *slot = NEW(struct edit));
  *source->edits.items[number] =
      (struct edit){span.begin, span.end, layer, before, after, number, choice.rank};
}

void edit_wrap(struct span span, enum layer layer, const char *before, const char *after) {
  edit_choose(span, layer, (struct choice){before, 0}, before, after);
}

struct insertion {
  const struct edit *edit;
  bool opens;
};

static unsigned offset_of(const struct insertion *insertion) {
  return insertion->opens ? insertion->edit->begin : insertion->edit->end;
}

static int compare(size_t a, size_t b) { return (a > b) - (a < b); }

// At one offset, edits close from the inside out, and then open from the outside in.
static int compare_insertions(const void *left, const void *right) {
  const struct insertion *a = left, *b = right;
  if (offset_of(a) != offset_of(b)) return compare(offset_of(a), offset_of(b));
  if (a->opens != b->opens) return a->opens ? 1 : -1;
  int a_is_outer = compare(a->edit->end - a->edit->begin, b->edit->end - b->edit->begin);
  if (!a_is_outer) a_is_outer = compare(a->edit->layer, b->edit->layer);
  if (!a_is_outer) a_is_outer = compare(a->edit->number, b->edit->number);
  return a->opens ? -a_is_outer : a_is_outer;
}

struct writer {
  const struct source *source;
  struct text text;
  unsigned done;
  size_t next_splice;
};

// No edit falls before `end`, so a splice that lies wholly in between gives way to the original.
static void copy_up_to(struct writer *writer, unsigned end) {
  const struct source *source = writer->source;
  for (; writer->next_splice < source->splices.count; writer->next_splice++) {
    const struct splice splice = source->splices.items[writer->next_splice];
    if (splice.end > end) break;
    const bool stays = splice.permanent || splice.begin < writer->done;
    if (stays && splice.sequel) {
      text_add(&writer->text, source->parsed.bytes + writer->done, splice.end - writer->done);
      text_put(&writer->text, splice.sequel);
      writer->done = splice.end;
    }
    if (stays) continue;
    text_add(&writer->text, source->parsed.bytes + writer->done, splice.begin - writer->done);
    text_add(&writer->text, source->original.bytes + splice.original_begin,
             splice.original_end - splice.original_begin);
    writer->done = splice.end;
  }
  text_add(&writer->text, source->parsed.bytes + writer->done, end - writer->done);
  writer->done = end;
}

static void insert(struct text *text, const char *inserted) {
  if (text->size && is_word_byte(text->bytes[text->size - 1]) && is_word_byte(*inserted))
    text_put(text, " "); // return*p
  text_put(text, inserted);
}

struct text edits_apply(const struct source *source) {
  const size_t count = 2 * source->edits.count;
  struct insertion *insertions = allocate(count * sizeof *insertions);
  for (size_t i = 0; i < count; i++)
    insertions[i] = (struct insertion){source->edits.items[i / 2], i % 2 == 0};
  qsort(insertions, count, sizeof *insertions, compare_insertions);

  struct writer writer = {.source = source};
  for (const struct insertion *each = insertions; each < insertions + count; each++) {
    copy_up_to(&writer, offset_of(each));
    insert(&writer.text, each->opens ? each->edit->before : each->edit->after);
  }
  copy_up_to(&writer, (unsigned)source->parsed.size);
  return writer.text;
}
