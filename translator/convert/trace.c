#include "trace.h"

#include "project.h"

struct trace trace;

struct event *trace_add(struct event event) {
  struct event *added = NEW(struct event);
  *added = event;
  added->index = PUSH(trace.events, added);
  if (event.place.object) PUSH(event.place.object->events, added);
  return added;
}

void trace_link(struct event *from, struct event *to) {
  PUSH(from->next, to);
  PUSH(to->previous, from);
}

struct site {
  uintptr_t file, offset, kind;
};

static struct site site_of(const struct node *node) {
  return (struct site){(uintptr_t)file_of(node->anchor.source), node->anchor.name, node->kind};
}

static void index_by_site(struct event *event) {
  const bool is_access = event->kind == EVENT_READ || event->kind == EVENT_WRITE;
  const bool is_named = is_access && event->node && (event->node->variable || event->node->field);
  if (!is_named && (event->kind < EVENT_ALLOCATE || event->kind > EVENT_COPY)) return;
  const struct site site = site_of(event->node);
  void **slot = map_slot(&trace.by_site, &site, sizeof site);
  if (!*slot) *slot = NEW(events);
  PUSH(*(events *)*slot, event);
}

events trace_at(const struct node *node) {
  const struct site site = site_of(node);
  const events *found = map_get(&trace.by_site, &site, sizeof site);
  return found ? *found : (events){0};
}

static bool leaves_work(const struct event *event) {
  return event->kind == EVENT_QUEUE || (event->follows_work && event->kind != EVENT_WAIT_ALL);
}

void trace_finish(void) {
  events waiting = {0};
  EACH(entry, trace.entries) {
    (*entry)->is_reachable = true;
    PUSH(waiting, *entry);
  }
  while (waiting.count) {
    const struct event *event = waiting.items[--waiting.count];
    EACH(each, event->next) {
      struct event *next = *each;
      if (next->is_reachable && (next->follows_work || !leaves_work(event))) continue;
      next->is_reachable = true;
      next->follows_work |= leaves_work(event);
      PUSH(waiting, next);
    }
  }
  EACH(event, trace.events) index_by_site(*event);
}
