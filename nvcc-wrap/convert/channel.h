// Carries a worker's result to its parent. One function serves both ends: it names the fields in order, and
// they are written or read as the channel runs.
#ifndef ADSM_CHANNEL_H
#define ADSM_CHANNEL_H

#include "translator/support.h"

struct channel {
  struct text bytes;
  bool is_reading;
  size_t at;
};

void pass_bytes(struct channel *channel, void *bytes, size_t size);
#define PASS(channel, scalar) pass_bytes(channel, &(scalar), sizeof(scalar))

void pass_text(struct channel *channel, struct text *text);
// It may be NULL.
void pass_string(struct channel *channel, const char **string);
void pass_strings(struct channel *channel, strings *list);

#define PASS_LIST(channel, list, pass_item)                                                                  \
  do {                                                                                                       \
    PASS(channel, (list).count);                                                                             \
    if ((channel)->is_reading) {                                                                             \
      (list).items = (__typeof__((list).items))allocate((list).count * sizeof *(list).items);                \
      (list).capacity = (list).count;                                                                        \
    }                                                                                                        \
    EACH(each, list) pass_item(channel, each);                                                               \
  } while (0)

#endif
