#include "support.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { POOL_SIZE = 1 << 20, ALIGNMENT = 16 };

// Each pool begins with a link to the one before, so that leak checkers see them all as in use.
static char *new_pool(size_t size) {
  static void *latest;
  void **pool = (void **)calloc(1, size + ALIGNMENT);
  if (!pool) {
    fputs("adsmcc: error: out of memory\n", stderr);
    exit(EXIT_FAILURE);
  }
  *pool = latest;
  latest = (void *)pool;
  return (char *)pool + ALIGNMENT;
}

void *allocate(size_t size) {
  static char *next;
  static size_t left;
  size = (size + ALIGNMENT) / ALIGNMENT * ALIGNMENT;
  if (size > POOL_SIZE / 4) return new_pool(size);
  if (size > left) {
    next = new_pool(POOL_SIZE);
    left = POOL_SIZE;
  }
  left -= size;
  next += size;
  return next - size;
}

void *grow(void *items, size_t count, size_t *capacity, size_t item_size) {
  if (count < *capacity) return items;
  *capacity = 2 * count + 2;
  void *larger = allocate(*capacity * item_size);
  return items ? memcpy(larger, items, count * item_size) : larger;
}

void text_add(struct text *text, const char *bytes, size_t size) {
  if (text->size + size >= text->capacity) {
    text->capacity = 2 * (text->size + size) + 1;
    char *larger = allocate(text->capacity);
    text->bytes = text->bytes ? memcpy(larger, text->bytes, text->size) : larger;
  }
  if (size) memcpy(text->bytes + text->size, bytes, size);
  text->size += size;
  text->bytes[text->size] = '\0';
}

void text_put(struct text *text, const char *string) { text_add(text, string, strlen(string)); }

void text_print(struct text *text, const char *pattern, ...) {
  va_list values;
  va_start(values, pattern);
  text_put(text, format_list(pattern, values));
  va_end(values);
}

const char *text_string(const struct text *text) { return text->bytes ? text->bytes : ""; }

unsigned text_hash(struct text text) {
  unsigned hash = 0;
  for (size_t i = 0; i < text.size; i++) hash = hash * 31 + (unsigned char)text.bytes[i];
  return hash;
}

const char *format_list(const char *pattern, va_list values) {
  va_list again;
  va_copy(again, values);
  const size_t size = (size_t)vsnprintf(NULL, 0, pattern, again) + 1;
  va_end(again);
  char *result = allocate(size);
  vsnprintf(result, size, pattern, values);
  return result;
}

const char *format(const char *pattern, ...) {
  va_list values;
  va_start(values, pattern);
  const char *result = format_list(pattern, values);
  va_end(values);
  return result;
}

const char *copy_of(const char *bytes, size_t size) { return memcpy(allocate(size + 1), bytes, size); }

const char *quoted(const char *string) {
  struct text text = {0};
  text_put(&text, "\"");
  for (const char *at = string; *at; at++) {
    const unsigned char byte = (unsigned char)*at;
    if (byte == '\n')
      text_put(&text, "\\n");
    else if (byte < ' ' || byte > '~')
      text_print(&text, "\\%03o", byte);
    else
      text_print(&text, strchr("\"\\?", byte) ? "\\%c" : "%c", byte); // ? could start a trigraph
  }
  text_put(&text, "\"");
  return text.bytes;
}

bool equal(const char *a, const char *b) { return strcmp(a, b) == 0; }

bool starts_with(const char *string, const char *prefix) {
  return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *string, const char *suffix) {
  const size_t length = strlen(string), wanted = strlen(suffix);
  return length >= wanted && equal(string + length - wanted, suffix);
}

const char *base_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

bool is_among(const char *word, const char *words) {
  for (const char *at = words + strspn(words, " "); *at; at += strspn(at, " ")) {
    const size_t length = strcspn(at, " ");
    const bool prefix = length > 1 && at[length - 1] == '*';
    if (strncmp(word, at, length - prefix) == 0 && (prefix || !word[length])) return true;
    at += length;
  }
  return false;
}

struct map_entry {
  const void *key;
  size_t size;
  void *value;
};

// FNV-1a, and linear probing.
static struct map_entry *probe(const struct map *map, const void *key, size_t size) {
  uint64_t hash = 0xcbf29ce484222325U;
  for (size_t i = 0; i < size; i++) hash = (hash ^ ((const unsigned char *)key)[i]) * 0x100000001b3U;
  for (size_t at = hash ^ (hash >> 32);; at++) {
    struct map_entry *entry = &map->entries[at & (map->capacity - 1)];
    if (!entry->key || (entry->size == size && memcmp(entry->key, key, size) == 0)) return entry;
  }
}

static void enlarge(struct map *map) {
  const struct map old = *map;
  map->capacity = old.capacity ? 2 * old.capacity : 16;
  map->entries = allocate(map->capacity * sizeof *map->entries);
  for (size_t i = 0; i < old.capacity; i++)
    if (old.entries[i].key) *probe(map, old.entries[i].key, old.entries[i].size) = old.entries[i];
}

void **map_slot(struct map *map, const void *key, size_t size) {
  if (2 * map->count >= map->capacity) enlarge(map);
  struct map_entry *entry = probe(map, key, size);
  if (!entry->key) {
    *entry = (struct map_entry){copy_of(key, size), size, NULL};
    map->count++;
  }
  return &entry->value;
}

void *map_get(const struct map *map, const void *key, size_t size) {
  return map->capacity ? probe(map, key, size)->value : NULL;
}

const char *without_byte_order_mark(const char *text) {
  return text + (starts_with(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
}
