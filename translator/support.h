// Memory, lists, text and maps for a program that lives briefly: nothing is freed before exit, and
// running out of memory ends it.
#ifndef ADSM_SUPPORT_H
#define ADSM_SUPPORT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

// Returns zeroed memory.
void *allocate(size_t size);
#define NEW(type) ((type *)allocate(sizeof(type)))

// Returns `items` with room for one more than `count`.
void *grow(void *items, size_t count, size_t *capacity, size_t item_size);

#define LIST(type)                                                                                           \
  struct {                                                                                                   \
    type *items;                                                                                             \
    size_t count, capacity;                                                                                  \
  }
#define PUSH(list, ...)                                                                                      \
  ((list).items = (__typeof__((list).items))grow((void *)(list).items, (list).count, &(list).capacity,       \
                                                 sizeof(__typeof__(*(list).items))),                         \
   (list).items[(list).count] = (__VA_ARGS__), (list).count++)
#define LAST(list) ((list).items[(list).count - 1])
// Declares `item` as a pointer to each element in turn. The list must not grow meanwhile.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is declared
#define EACH(item, list)                                                                                     \
  for (__typeof__(*(list).items) *item = (list).items; item && item < (list).items + (list).count; item++)
// NOLINTEND(bugprone-macro-parentheses)

typedef LIST(const char *) strings;

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
const char *without_byte_order_mark(const char *text);

// Bytes, with a zero after them.
struct text {
  char *bytes;
  size_t size, capacity;
};

void text_add(struct text *text, const char *bytes, size_t size);
void text_put(struct text *text, const char *string);
void text_print(struct text *text, const char *pattern, ...) PRINTF_LIKE(2);
const char *text_string(const struct text *text);
// It goes into the names in emitted sources.
unsigned text_hash(struct text text);

const char *format(const char *pattern, ...) PRINTF_LIKE(1);
const char *format_list(const char *pattern, va_list values) __attribute__((format(printf, 1, 0), nonnull));
const char *copy_of(const char *bytes, size_t size);
// A C string literal, quotes included, that stands for any bytes.
const char *quoted(const char *string);

bool equal(const char *a, const char *b);
bool starts_with(const char *string, const char *prefix);
bool ends_with(const char *string, const char *suffix);
const char *base_name(const char *path);
// Whether a word is among the space-separated `words`. One that ends in * stands for a prefix.
bool is_among(const char *word, const char *words);

// From bytes to pointers.
struct map {
  struct map_entry *entries;
  size_t count, capacity;
};

// The place of the key's value, which starts as NULL. It moves when another key is added.
void **map_slot(struct map *map, const void *key, size_t size);
void *map_get(const struct map *map, const void *key, size_t size);

#endif
