// What every stage of ptx2c needs: memory that lasts as long as the process, strings, and a way to give up.
#ifndef PTX2C_SUPPORT_H
#define PTX2C_SUPPORT_H

#include <stdbool.h>
#include <stddef.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

// Zeroed, and never freed.
__attribute__((returns_nonnull)) void *allocate(size_t size);
PRINTF_LIKE(1) char *format(const char *pattern, ...);
PRINTF_LIKE(1) _Noreturn void fail(const char *pattern, ...);
char *read_file(const char *path);

bool equal(const char *a, const char *b);
// Whether `word` is one of the space-separated `words`.
bool among(const char *word, const char *words);

#endif
