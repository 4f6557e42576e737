// Turns changes into patches.
#include "rewrite.h"

#include "quiet.h"

bool replace(struct rewriting *rewriting, struct stretch stretch, const char *text) {
  if (!stretch.file || stretch_has_directive(stretch)) return false;
  PUSH(*rewriting->made, (struct patch){.stretch = stretch, .text = text});
  return true;
}

bool reword(struct rewriting *rewriting, struct stretch stretch, const char *text) {
  if (!replace(rewriting, stretch, text)) return false;
  LAST(*rewriting->made).keeps_names = true;
  return true;
}

bool has_change_in(const struct rewriting *rewriting, enum change_kind kind, struct stretch stretch) {
  EACH(change, *rewriting->changes) {
    const struct stretch name = change->kind == kind ? name_token(change->anchor) : (struct stretch){0};
    if (name.file == stretch.file && stretch.first <= name.first && name.first < stretch.end) return true;
  }
  return false;
}

const struct node *taker_of(const struct node *node) {
  const struct node *through = NULL, *context = context_of(node, &through);
  const bool takes = context && (context->kind == NODE_DECLARATION ||
                                 (context->kind == NODE_ASSIGN && equal(context->name, "=")));
  return takes && through == last_kid(context) ? context : NULL;
}

// With no text, the wait is for a queued copy's own stream.
static bool leave_wait(struct rewriting *rewriting, const struct change *change) {
  enum { STREAM_ARGUMENT = 4 };
  const struct written_call call = written_call(change->node);
  const char *stream = call.arguments.count > STREAM_ARGUMENT
                           ? patched_text(rewriting->made, call.arguments.items[STREAM_ARGUMENT])
                           : "0";
  const char *text = change->text ? change->text : format("cudaStreamSynchronize(%s)", stream);
  if (!has_quiet_operands(change->node)) return false;
  if (call.whole.file) return replace(rewriting, call.whole, text);

  struct map alone = {0};
  *map_slot(&alone, (const void *)&change->node, sizeof(const struct node *)) = &alone;
  const struct node *statement = quiet_statement_around(change->node, &alone);
  const bool is_macro = statement && statement->span.begin == change->node->span.begin;
  return change->text && is_macro && replace(rewriting, written_statement(statement), format("%s;", text));
}

static bool drop_change(struct rewriting *rewriting, const struct change *change) {
  return drop(rewriting, change->node);
}

// A name inside a macro's body has no token of its own. names.c sees to it that such a use is discarded.
static bool rename_token(struct rewriting *rewriting, const struct change *change) {
  const struct stretch token = name_token(change->anchor);
  return !equal(token_text(token, token.first), change->old_name) || replace(rewriting, token, change->text);
}

static bool is_allocator_call(const struct node *node) {
  return node->type->kind == TYPE_POINTER && node->kind != NODE_ASSIGN;
}

static void note_gone(struct rewriting *rewriting, const struct node *node) {
  const struct node *taker = is_allocator_call(node) ? taker_of(node) : NULL;
  if (taker && taker->kind == NODE_ASSIGN) node = taker;
  *map_slot(&rewriting->gone, (const void *)&node, sizeof(const struct node *)) = rewriting;
}

struct obstacle rewrite(const changes *all, patches *made) {
  // Names come first, since other patches quote them.
  static const struct {
    enum change_kind kind;
    bool (*make)(struct rewriting *rewriting, const struct change *change);
  } steps[] = {{CHANGE_RENAME, rename_token},  {CHANGE_SHARE, share_allocation},
               {CHANGE_RETYPE, retype_vector}, {CHANGE_HOIST, hoist_vector},
               {CHANGE_REBIND, rebind_vector}, {CHANGE_ALIAS, alias_allocation},
               {CHANGE_FREE, share_free},      {CHANGE_WAIT, leave_wait},
               {CHANGE_DROP, drop_change},     {CHANGE_UNDECLARE, undeclare}};
  struct rewriting rewriting = {.changes = all, .made = made};
  made->count = 0;
  EACH(change, *all)
    if (change->kind == CHANGE_DROP) note_gone(&rewriting, change->node);
  for (size_t i = 0; i < COUNT_OF(steps); i++)
    EACH(change, *all)
      if (change->kind == steps[i].kind && !steps[i].make(&rewriting, change))
        return (struct obstacle){CAUSE_TEXT, change->node,
                                 "this is written in a form that cannot be edited, such as inside a macro"};
  const struct patch *misfit = patches_settle(made);
  if (!misfit) return (struct obstacle){0};
  const struct file *file = misfit->stretch.file;
  return (struct obstacle){CAUSE_TEXT, all->items[0].node,
                           file->may_edit
                               ? "its code would need different edits for different calls"
                               : format("%s would have to change, and may not", base_name(file->path))};
}
