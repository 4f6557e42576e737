#include "channel.h"

#include <string.h>

#include "nvcc-wrap/system.h"
#include "paths.h"

void pass_bytes(struct channel *channel, void *bytes, size_t size) {
  if (!channel->is_reading) {
    text_add(&channel->bytes, bytes, size);
    return;
  }
  if (size > channel->bytes.size - channel->at) fail("a worker's result is cut short");
  memcpy(bytes, channel->bytes.bytes + channel->at, size);
  channel->at += size;
}

void pass_text(struct channel *channel, struct text *text) {
  PASS(channel, text->size);
  if (channel->is_reading) *text = (struct text){allocate(text->size + 1), text->size, text->size + 1};
  pass_bytes(channel, text->bytes, text->size);
}

void pass_string(struct channel *channel, const char **string) {
  bool is_given = *string != NULL;
  struct text text = text_of(is_given ? *string : "");
  PASS(channel, is_given);
  pass_text(channel, &text);
  *string = is_given ? text.bytes : NULL;
}

void pass_strings(struct channel *channel, strings *list) { PASS_LIST(channel, *list, pass_string); }
