#include "address_space.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define LARGEST_WINDOW ((size_t)4 << 40)
#define SMALLEST_WINDOW ((size_t)64 << 20)
// The heap has more addresses than memory, so that gaps between allocations do not exhaust it.
#define LARGEST_HEAP (4 * MEMORY_CAPACITY)
// Below this, writing zeros is cheaper than a system call and the page faults that follow it.
enum { DISCARD_THRESHOLD = 256 << 10 };

static struct address_space space;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_once_t opened = PTHREAD_ONCE_INIT;

static bool reserve_window(size_t size) {
  const size_t reserved = 2 * size + MEMORY_GRANULARITY,
               heap = size / 4 < LARGEST_HEAP ? size / 4 : LARGEST_HEAP;
  void *base = mmap(NULL, reserved, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (base == MAP_FAILED) return false;
  const uintptr_t start = round_up((uintptr_t)base, MEMORY_GRANULARITY);
  if (mprotect((void *)(start + size), heap, PROT_READ | PROT_WRITE) != 0) {
    munmap(base, reserved);
    return false;
  }
  space.window = (struct emu_window){start, size};
  ranges_give(&space.heap, start, heap);
  ranges_give(&space.reservable, start + heap, size - heap);
  return true;
}

static void open_window(void) {
  for (size_t size = LARGEST_WINDOW; size >= SMALLEST_WINDOW && !reserve_window(size);) size /= 2;
}

struct emu_window memory_window(void) {
  pthread_once(&opened, open_window);
  return space.window;
}

struct address_space *address_space_lock(void) {
  pthread_once(&opened, open_window);
  pthread_mutex_lock(&lock);
  return &space;
}

void address_space_unlock(void) { pthread_mutex_unlock(&lock); }

size_t memory_available(void) {
  const size_t used = address_space_lock()->used;
  address_space_unlock();
  return MEMORY_CAPACITY - used;
}

static bool is_mapping(const struct range *region) {
  return region->kind == MEMORY_MAPPED_DEVICE || region->kind == MEMORY_MAPPED_HOST;
}

// A range may run on through adjacent mappings, but not out of an allocation.
static enum memory_kind classify(uintptr_t start, size_t size) {
  const struct range *first = ranges_find(&space.regions, start, 1);
  if (!start || size > UINTPTR_MAX - start) return MEMORY_INVALID;
  if (!first) return start - space.window.start < space.window.size ? MEMORY_INVALID : MEMORY_PAGEABLE;
  if (!is_mapping(first))
    return start + size <= range_end(first) ? (enum memory_kind)first->kind : MEMORY_INVALID;
  for (const struct range *region = first; region && is_mapping(region) && (region->flags & ACCESS_DEVICE);
       region = ranges_find(&space.regions, range_end(region), 1))
    if (start + size <= range_end(region)) return (enum memory_kind)first->kind;
  return MEMORY_INVALID;
}

enum memory_kind memory_classify(const void *pointer, size_t size) {
  address_space_lock();
  const enum memory_kind kind = classify((uintptr_t)pointer, size);
  address_space_unlock();
  return kind;
}

unsigned memory_flags(const void *pointer) {
  const struct range *region = ranges_find(&address_space_lock()->regions, (uintptr_t)pointer, 1);
  const unsigned flags = region ? region->flags : 0;
  address_space_unlock();
  return flags;
}

// Hands whole pages of the shadow back to the system, which reads them as zeros afterwards. Mappings are
// shared memory and the heap is private, and each takes its own advice.
static void zero_shadow(char *bytes, size_t size, int advice) {
  const size_t page = (size_t)getpagesize(), head = round_up((uintptr_t)bytes, page) - (uintptr_t)bytes;
  if (size >= DISCARD_THRESHOLD && madvise(bytes + head, (size - head) / page * page, advice) == 0) {
    const size_t tail = (size - head) % page;
    memset(bytes, 0, head);
    memset(bytes + size - tail, 0, tail);
  } else {
    memset(bytes, 0, size);
  }
}

void memory_fill(void *pointer, int value, size_t size) {
  char *bytes = emu_locate(memory_window(), (uintptr_t)pointer);
  if (bytes != pointer && (char)value == 0 && size >= DISCARD_THRESHOLD)
    zero_shadow(bytes, size, memory_classify(pointer, size) == MEMORY_DEVICE ? MADV_DONTNEED : MADV_REMOVE);
  else
    memset(bytes, value, size);
}

static uintptr_t obtain(size_t size, enum memory_kind kind) {
  if (kind != MEMORY_DEVICE) {
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return pages == MAP_FAILED ? 0 : (uintptr_t)pages;
  }
  if (size > MEMORY_CAPACITY - space.used) return 0;
  const size_t padded = round_up(size, MEMORY_ALIGNMENT);
  const uintptr_t start = ranges_take(&space.heap, padded, MEMORY_ALIGNMENT);
  if (start) space.used += padded;
  return start;
}

static void give_up(const struct range *region) {
  if (region->kind == MEMORY_DEVICE) {
    const size_t padded = round_up(region->size, MEMORY_ALIGNMENT);
    zero_shadow(emu_locate(space.window, region->start), padded, MADV_DONTNEED);
    ranges_give(&space.heap, region->start, padded);
    space.used -= padded;
  } else if (region->kind != MEMORY_REGISTERED) {
    munmap((void *)region->start, region->size);
  }
}

cudaError_t memory_allocate(void **pointer, size_t size, enum memory_kind kind, unsigned flags) {
  if (!pointer) return cudaErrorInvalidValue;
  *pointer = NULL;
  if (size == 0) return cudaSuccess;
  address_space_lock();
  const struct range region = {obtain(size, kind), size, (int)kind, flags, NULL};
  const bool recorded = region.start && ranges_add(&space.regions, region);
  if (region.start && !recorded) give_up(&region);
  address_space_unlock();
  if (!recorded) return cudaErrorMemoryAllocation;
  *pointer = (void *)region.start;
  return cudaSuccess;
}

cudaError_t memory_register(void *pointer, size_t size, unsigned flags) {
  const struct range region = {(uintptr_t)pointer, size, MEMORY_REGISTERED, flags, NULL};
  cudaError_t error = cudaSuccess;
  address_space_lock();
  const struct range *overlap = ranges_find(&space.regions, region.start, size);
  if (overlap && overlap->kind == MEMORY_REGISTERED)
    error = cudaErrorHostMemoryAlreadyRegistered;
  else if (size == 0 || overlap || classify(region.start, size) != MEMORY_PAGEABLE)
    error = cudaErrorInvalidValue;
  else if (!ranges_add(&space.regions, region))
    error = cudaErrorMemoryAllocation;
  address_space_unlock();
  return error;
}

cudaError_t memory_release(void *pointer, unsigned kinds) {
  struct range *region = ranges_find(&address_space_lock()->regions, (uintptr_t)pointer, 1);
  const bool releasable = region && region->start == (uintptr_t)pointer && (kinds >> region->kind & 1) &&
                          !(region->flags & MEMORY_PERMANENT);
  if (releasable) {
    give_up(region);
    ranges_remove(&space.regions, region);
  }
  address_space_unlock();
  return releasable ? cudaSuccess : cudaErrorInvalidValue;
}

void memory_reset(void) {
  struct ranges *regions = &address_space_lock()->regions;
  size_t kept = 0;
  for (size_t i = 0; i < regions->count; i++) {
    const struct range region = regions->items[i];
    if (is_mapping(&region) || (region.flags & MEMORY_PERMANENT))
      regions->items[kept++] = region;
    else
      give_up(&region);
  }
  regions->count = kept;
  address_space_unlock();
}
