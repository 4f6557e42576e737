// An entry is a payload and an index, which is put in place last and in one step. The index is a series of
// zero-ended strings: its checksum, the key, the payload's path and checksum, the stamps of what is watched,
// and then each shelf's items behind that shelf's digit.
#include "store.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../stamp.h"

#define PREFIX "adsm-parsed-"

// Room for some sixty sets of CUDA's headers, or ten of Thrust's.
static const off_t most_bytes = (off_t)1 << 30;

enum field { FIELD_CHECKSUM, FIELD_KEY, FIELD_PAYLOAD, FIELD_PAYLOAD_CHECKSUM, FIELD_STAMPS, FIELD_COUNT };

static const char *path_for(const char *folder, const char *key, const char *extension) {
  return format("%s/" PREFIX "%08lx.%s", folder, checksum_of((struct text){(char *)key, strlen(key), 0}),
                extension);
}

static struct text map_file(const char *path) {
  struct stat status = {0};
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return (struct text){0};
  void *bytes =
      fstat(file, &status) ? MAP_FAILED : mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
  close(file);
  return bytes == MAP_FAILED ? (struct text){0} : (struct text){bytes, (size_t)status.st_size, 0};
}

static const char *checksum_text(struct text text) {
  return format("%zu:%08lx", text.size, checksum_of(text));
}

// libclang trusts a precompiled header, and may crash on a damaged one or misread it.
static const char *checksum_of_file(const char *path) {
  const struct text contents = map_file(path);
  const char *checksum = checksum_text(contents);
  if (contents.bytes) munmap(contents.bytes, contents.size);
  return checksum;
}

static const char *stamps_of(strings paths) {
  struct text stamps = {0};
  EACH(path, paths) text_print(&stamps, "%s\n", stamp_of(*path));
  return text_string(&stamps);
}

// There are none if the index is missing or damaged.
static strings read_index(const char *path) {
  const struct text index = map_file(path);
  strings fields = {0};
  if (!index.bytes || index.bytes[index.size - 1]) return fields;
  const size_t head = strlen(index.bytes) + 1;
  if (!equal(index.bytes, checksum_text((struct text){index.bytes + head, index.size - head, 0})))
    return fields;
  for (const char *at = index.bytes; at < index.bytes + index.size; at += strlen(at) + 1) PUSH(fields, at);
  return fields;
}

// For the sake of eviction. libclang minds the time of modification, so this is the time of access.
static void mark_used(const char *path) {
  utimensat(AT_FDCWD, path, (struct timespec[]){{.tv_nsec = UTIME_NOW}, {.tv_nsec = UTIME_OMIT}}, 0);
}

bool store_find(const char *folder, const char *key, struct cache_entry *entry) {
  const char *path = path_for(folder, key, "index");
  const strings fields = read_index(path);
  if (fields.count < FIELD_COUNT || !equal(fields.items[FIELD_KEY], key)) return false;
  const char *payload = fields.items[FIELD_PAYLOAD];
  *entry = (struct cache_entry){.payload = *payload ? payload : NULL};
  for (size_t at = FIELD_COUNT; at < fields.count; at++)
    PUSH(entry->shelves[*fields.items[at] - '0'], fields.items[at] + 1);
  if (!equal(fields.items[FIELD_STAMPS], stamps_of(entry->shelves[SHELF_WATCHED]))) return false;
  mark_used(path);
  mark_used(payload);
  return equal(fields.items[FIELD_PAYLOAD_CHECKSUM], checksum_of_file(payload));
}

bool store_claim(const char *folder, const char *key, struct claim *claim) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  const char *unique = format("%lld-%ld-%d.pch", (long long)now.tv_sec, now.tv_nsec, getpid());
  *claim =
      (struct claim){folder, key, path_for(folder, key, unique), now,
                     open(path_for(folder, key, "lock"), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR)};
  // Files get their times from this clock.
  clock_gettime(CLOCK_REALTIME_COARSE, &claim->start);
  if (claim->lock < 0) return false;
  if (flock(claim->lock, LOCK_EX | LOCK_NB) == 0) return true;
  close(claim->lock);
  return false;
}

static bool is_before(struct timespec a, struct timespec b) {
  return a.tv_sec < b.tv_sec || (a.tv_sec == b.tv_sec && a.tv_nsec < b.tv_nsec);
}

// The stamp of a file that changed meanwhile might not be that of what was read.
static bool has_changed_since(strings paths, struct timespec start) {
  struct stat status;
  EACH(path, paths)
    if (stat(*path, &status) == 0 && !is_before(status.st_ctim, start)) return true;
  return false;
}

static void add_field(struct text *index, const char *field) { text_add(index, field, strlen(field) + 1); }

static bool write_index(const struct claim *claim, const struct cache_entry *entry) {
  const char *payload = entry->payload ? entry->payload : "", *draft = format("%s.draft", claim->payload);
  struct text body = {0}, index = {0};
  add_field(&body, claim->key);
  add_field(&body, payload);
  add_field(&body, checksum_of_file(payload));
  add_field(&body, stamps_of(entry->shelves[SHELF_WATCHED]));
  for (int shelf = 0; shelf < SHELF_COUNT; shelf++)
    EACH(item, entry->shelves[shelf]) add_field(&body, format("%d%s", shelf, *item));
  add_field(&index, checksum_text(body));
  text_add(&index, body.bytes, body.size);
  FILE *file = has_changed_since(entry->shelves[SHELF_WATCHED], claim->start) ? NULL : fopen(draft, "wbe");
  if (!file) return false;
  const bool is_written = fwrite(index.bytes, 1, index.size, file) == index.size;
  if (fclose(file) == 0 && is_written && rename(draft, path_for(claim->folder, claim->key, "index")) == 0)
    return true;
  remove(draft);
  return false;
}

struct kept_file {
  const char *path;
  struct stat status;
};

static int latest_first(const void *left, const void *right) {
  const struct kept_file *a = left, *b = right;
  return is_before(a->status.st_atim, b->status.st_atim) - is_before(b->status.st_atim, a->status.st_atim);
}

// A process that is reading a file keeps it, and one that was about to read it has a miss.
static void evict(const char *folder) {
  LIST(struct kept_file) files = {0};
  DIR *listing = opendir(folder);
  for (const struct dirent *name; listing && (name = readdir(listing));) {
    struct kept_file file = {.path = format("%s/%s", folder, name->d_name)};
    if (starts_with(name->d_name, PREFIX) && lstat(file.path, &file.status) == 0) PUSH(files, file);
  }
  if (listing) closedir(listing);
  if (files.count) qsort(files.items, files.count, sizeof *files.items, latest_first);
  off_t total = 0;
  EACH(file, files) {
    total += file->status.st_size;
    if (total > most_bytes) remove(file->path);
  }
}

bool store_finish(const struct claim *claim, const struct cache_entry *entry) {
  const bool is_stored = entry && write_index(claim, entry);
  if (!is_stored) remove(claim->payload);
  remove(path_for(claim->folder, claim->key, "lock"));
  close(claim->lock);
  evict(claim->folder);
  return is_stored;
}
