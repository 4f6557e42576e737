#include "services.h"

#include "block.h"
#include "memory.h"
#include "protection.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static pthread_mutex_t output_lock = PTHREAD_MUTEX_INITIALIZER;
static FILE *output; // gathers in output_text, or is NULL while there is nothing
static char *output_text;
static size_t output_size;

void services_flush_output(void) {
  pthread_mutex_lock(&output_lock);
  if (output) {
    if (fclose(output) == 0) fwrite(output_text, 1, output_size, stdout);
    free(output_text);
    output = NULL;
  }
  pthread_mutex_unlock(&output_lock);
}

static const char *pointer_in(const struct emu_thread *self, const void *parameter) {
  return emu_locate(self->block->window, *(const uint64_t *)parameter);
}

// printf's arguments, each aligned to its own size.
struct packed {
  const struct emu_thread *thread;
  const char *next;
  int taken;
};

static const void *take(struct packed *arguments, size_t size) {
  const char *at = (const char *)round_up((uintptr_t)arguments->next, size);
  arguments->next = at + size;
  arguments->taken++;
  return at;
}

// The formats come from the kernel's own, a conversion at a time.
#pragma GCC diagnostic ignored "-Wformat-nonliteral"

static void print_value(const char *format, char conversion, struct packed *arguments) {
  if (strchr("aAeEfFgG", conversion)) {
    fprintf(output, format, *(const double *)take(arguments, sizeof(double)));
  } else if (conversion == 's') {
    const char *text = pointer_in(arguments->thread, take(arguments, sizeof(uint64_t)));
    fprintf(output, format, text ? text : "(null)");
  } else if (conversion == 'p' || strpbrk(format, "ljzt")) {
    fprintf(output, format, *(const uint64_t *)take(arguments, sizeof(uint64_t)));
  } else {
    fprintf(output, format, *(const int *)take(arguments, sizeof(int)));
  }
}

// Prints the conversion that starts at `percent`, and returns what follows it.
static const char *print_conversion(const char *percent, struct packed *arguments) {
  enum { LONGEST = 16, DIGITS_OF_INT = 11 };
  const size_t length = strspn(percent + 1, "-+ #0123456789.*hljzt") + 1;
  const char conversion = percent[length];
  if (!conversion || length > LONGEST || !strchr("aAcdeEfFgGiopsuxX", conversion)) {
    fputc('%', output);
    return percent + (percent[1] == '%' ? 2 : 1);
  }
  char format[LONGEST * DIGITS_OF_INT + 2], *end = format;
  for (size_t i = 0; i <= length; i++) {
    if (percent[i] == '*')
      end += sprintf(end, "%d", *(const int *)take(arguments, sizeof(int)));
    else
      *end++ = percent[i];
  }
  *end = '\0';
  print_value(format, conversion, arguments);
  return percent + length + 1;
}

// CUDA's printf returns the number of arguments, or -1 for no format, or -2 for a failure of its own.
void adsm_emu_vprintf(struct emu_thread *self, void *result, void *const *arguments) {
  const char *format = pointer_in(self, arguments[0]);
  struct packed values = {self, pointer_in(self, arguments[1]), format ? 0 : -1};
  protection_suspect = NULL;
  pthread_mutex_lock(&output_lock);
  if (!output) output = open_memstream(&output_text, &output_size);
  if (!output) values.taken = -2;
  while (output && format && *format) {
    format += fwrite(format, 1, strcspn(format, "%"), output);
    if (*format != '%') break;
    format = print_conversion(format, &values);
  }
  pthread_mutex_unlock(&output_lock);
  protection_suspect = self;
  if (result) *(int *)result = values.taken;
}

void adsm_emu_assert_fail(struct emu_thread *self, void *result, void *const *arguments) {
  (void)result;
  const struct emu_index block = self->block->index, thread = self->index;
  fprintf(stderr, "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n",
          pointer_in(self, arguments[1]), *(const unsigned *)arguments[2], pointer_in(self, arguments[3]),
          block.x, block.y, block.z, thread.x, thread.y, thread.z, pointer_in(self, arguments[0]));
  grid_fail(self, cudaErrorAssert);
}

void adsm_emu_malloc(struct emu_thread *self, void *result, void *const *arguments) {
  memory_allocate(result, *(const size_t *)arguments[0], MEMORY_DEVICE, 0,
                  ((struct thread *)self)->block->grid->device);
}

void adsm_emu_free(struct emu_thread *self, void *result, void *const *arguments) {
  (void)result;
  void *pointer = *(void *const *)arguments[0];
  if (pointer && memory_release(pointer, 1 << MEMORY_DEVICE)) grid_fail(self, cudaErrorIllegalAddress);
}

uint64_t adsm_emu_nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}
