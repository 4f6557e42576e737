#include "printing.h"

#include "paths.h"

static const char replacement_character[] = "\xef\xbf\xbd";

// The well-formed sequences, by their first byte and the range of their second.
static const struct {
  unsigned char first_low, first_high, second_low, second_high, length;
} sequences[] = {
    {0xc2, 0xdf, 0x80, 0xbf, 2}, {0xe0, 0xe0, 0xa0, 0xbf, 3}, {0xe1, 0xec, 0x80, 0xbf, 3},
    {0xed, 0xed, 0x80, 0x9f, 3}, {0xee, 0xef, 0x80, 0xbf, 3}, {0xf0, 0xf0, 0x90, 0xbf, 4},
    {0xf1, 0xf3, 0x80, 0xbf, 4}, {0xf4, 0xf4, 0x80, 0x8f, 4},
};

// 0 if no character starts there.
static size_t character_length(const unsigned char *at) {
  if (*at < 0x80) return *at != 0;
  for (size_t i = 0; i < COUNT_OF(sequences); i++) {
    if (*at < sequences[i].first_low || *at > sequences[i].first_high) continue;
    if (at[1] < sequences[i].second_low || at[1] > sequences[i].second_high) return 0;
    for (size_t next = 2; next < sequences[i].length; next++)
      if ((at[next] & 0xc0) != 0x80) return 0;
    return sequences[i].length;
  }
  return 0;
}

static bool is_control(const unsigned char *at) {
  return (*at < ' ' && *at != '\t') || *at == 0x7f || (*at == 0xc2 && at[1] < 0xa0);
}

static const char *cleaned(struct text text, bool keeps_controls) {
  struct text clean = {0};
  for (size_t at = 0; at < text.size;) {
    const unsigned char *start = (const unsigned char *)text.bytes + at;
    const size_t length = character_length(start);
    if (length && (keeps_controls || !is_control(start)))
      text_add(&clean, text.bytes + at, length);
    else
      text_put(&clean, replacement_character);
    at += length ? length : 1;
  }
  return text_string(&clean);
}

const char *as_utf8(struct text text) { return cleaned(text, true); }

const char *printable(const char *string) { return cleaned(text_of(string), false); }

const char *as_html(struct text text) {
  static const char *const entities[128] = {
      ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;", ['\''] = "&#39;"};
  struct text html = {0};
  for (const char *at = cleaned(text, false); *at; at++) {
    const unsigned char byte = (unsigned char)*at;
    if (byte < COUNT_OF(entities) && entities[byte])
      text_put(&html, entities[byte]);
    else
      text_add(&html, at, 1);
  }
  return text_string(&html);
}

const char *counted(size_t count, const char *one, const char *many) {
  return format("%zu %s", count, count == 1 ? one : many);
}
