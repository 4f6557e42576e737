// Whether a wait is sure to outlast the device's use of a buffer. Mapped memory has no other protection.
#include "merge.h"

struct stream {
  bool is_known;
  const struct variable *variable; // NULL for the default stream
  const struct frame *frame;
};

static struct stream stream_in(const struct node *call, size_t index, const struct frame *frame) {
  const struct node *node = index < call->kids.count ? strip_casts(kid(call, index)) : NULL;
  if (!node || (node->kind == NODE_CONSTANT && !node->value)) return (struct stream){.is_known = true};
  return (struct stream){node->kind == NODE_VARIABLE, node->variable, frame};
}

static struct stream stream_of(const struct event *event) {
  enum { LAUNCH_STREAM = 3, NO_ARGUMENT = 99 };
  static const struct {
    const char *names;
    size_t index;
  } rows[] = {{"cudaMemcpyAsync*", 4},
              {"cudaMemsetAsync", 3},
              {"cudaStreamSynchronize*", 0},
              {"cudaMemcpy cudaMemset", NO_ARGUMENT}};
  const struct node *call = event->node;
  if (call->configuration) return stream_in(call->configuration, LAUNCH_STREAM, event->frame);
  for (size_t i = 0; call->function && i < COUNT_OF(rows); i++)
    if (is_among(call->function->name, rows[i].names)) return stream_in(call, rows[i].index, event->frame);
  return (struct stream){0};
}

bool wait_covers(const struct event *wait, const struct object *buffer) {
  const bool is_copy = wait->part_of != NULL;
  if (wait->kind == EVENT_WAIT_ALL && !(is_copy && trace.has_independent_streams)) return true;
  const struct stream own = stream_of(wait);
  EACH(each, buffer->events) {
    const struct stream used = (*each)->on_device ? stream_of(*each) : own;
    if (!used.is_known || !own.is_known || used.variable != own.variable || used.frame != own.frame)
      return false;
  }
  return true;
}
