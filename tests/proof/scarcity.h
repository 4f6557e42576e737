// Included ahead of each of the runtime's sources, in the build whose allocations can fail. A row is a call
// that takes memory or threads from the system: its type, name, parameters, arguments and result on failure.
// mremap is variadic: its `at` is junk without MREMAP_FIXED, and is then ignored.
#ifndef SCARCITY_H
#define SCARCITY_H

// clang-format off
#define SCARCE_CALLS(X)                                                                                      \
  X(void *, malloc, (size_t size), (size), NULL)                                                             \
  X(void *, calloc, (size_t count, size_t size), (count, size), NULL)                                        \
  X(void *, realloc, (void *old, size_t size), (old, size), NULL)                                            \
  X(void *, reallocarray, (void *old, size_t count, size_t size), (old, count, size), NULL)                  \
  X(void *, aligned_alloc, (size_t alignment, size_t size), (alignment, size), NULL)                         \
  X(int, posix_memalign, (void **to, size_t alignment, size_t size), (to, alignment, size), ENOMEM)          \
  X(char *, strdup, (const char *text), (text), NULL)                                                        \
  X(char *, strndup, (const char *text, size_t size), (text, size), NULL)                                    \
  X(void *, mmap, (void *at, size_t size, int access, int flags, int file, off_t offset),                    \
    (at, size, access, flags, file, offset), MAP_FAILED)                                                     \
  X(void *, mremap, (void *old, size_t old_size, size_t size, int flags, void *at),                          \
    (old, old_size, size, flags, at), MAP_FAILED)                                                            \
  X(int, madvise, (void *at, size_t size, int advice), (at, size, advice), -1)                               \
  X(void *, tsearch, (const void *key, void **root, __compar_fn_t compare), (key, root, compare), NULL)      \
  X(FILE *, fopen, (const char *path, const char *mode), (path, mode), NULL)                                 \
  X(int, atexit, (void (*handler)(void)), (handler), -1)                                                     \
  X(int, pthread_atfork, (void (*before)(void), void (*parent)(void), void (*child)(void)),                  \
    (before, parent, child), ENOMEM)                                                                         \
  X(int, pthread_create, (pthread_t *thread, const pthread_attr_t *how, void *(*body)(void *), void *data),  \
    (thread, how, body, data), EAGAIN)                                                                       \
  X(int, pthread_key_create, (pthread_key_t *key, void (*end)(void *)), (key, end), EAGAIN)                  \
  X(int, pthread_setspecific, (pthread_key_t key, const void *value), (key, value), ENOMEM)
// clang-format on

#ifndef DEFINING_SCARCE_CALLS
#define SCARCE_PRAGMA(text) _Pragma(#text)
#define SCARCE_RENAME(type, name, parameters, arguments, failure)                                            \
  SCARCE_PRAGMA(redefine_extname name scarce_##name)
SCARCE_CALLS(SCARCE_RENAME)
#endif

#endif
