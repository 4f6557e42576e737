#include "stage.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "files.h"
#include "nvcc-wrap/scratch.h"
#include "nvcc-wrap/system.h"
#include "nvcc-wrap/toolchain.h"
#include "paths.h"
#include "settings.h"

struct stage stage;

// A real folder, and its place in the tree.
struct mount {
  const char *origin, *path;
};
static LIST(struct mount) mounts;
static struct map by_path, by_origin;
static strings neighbours;

static struct entry *add_entry(struct entry made) {
  struct entry *entry = NEW(struct entry);
  *entry = made;
  PUSH(stage.entries, entry);
  *map_slot(&by_path, entry->path, strlen(entry->path)) = entry;
  if (entry->origin) *map_slot(&by_origin, entry->origin, strlen(entry->origin)) = entry;
  return entry;
}

// NULL if the real path is in none of the tree's folders.
static const char *place_in_tree(const char *real) {
  EACH(mount, mounts)
    if (path_is_inside(real, mount->origin)) return path_join(mount->path, path_below(real, mount->origin));
  return NULL;
}

static void leave_out(const char *path, const char *reason) {
  warn("%s is left out: %s", path_join(settings.source, path), reason);
}

static void read_name(const char *path, const char *origin, bool is_behind_link);

static void read_folder(const struct entry *folder, bool is_behind_link) {
  DIR *listing = opendir(folder->origin);
  strings names = {0};
  if (!listing) fail("cannot read the folder %s: %s", folder->origin, strerror(errno));
  for (const struct dirent *item = NULL; (item = readdir(listing));)
    if (!is_among(item->d_name, ". .. .git .hg .svn")) PUSH(names, format("%s", item->d_name));
  closedir(listing);
  strings_sort(names);
  EACH(name, names)
    read_name(path_join(folder->path, *name), path_join(folder->origin, *name), is_behind_link);
}

// Its files name the source by its whole path, so a copy would still build the source, and write there.
static bool is_cmake_build(const char *folder) {
  return file_exists(path_join(folder, "CMakeCache.txt")) &&
         !file_exists(path_join(folder, "CMakeLists.txt"));
}

static void read_real(struct entry entry, bool is_linked) {
  const bool is_known = stat(entry.origin, &entry.status) == 0, is_folder = S_ISDIR(entry.status.st_mode);
  entry.kind = is_folder ? ENTRY_FOLDER : ENTRY_FILE;
  if (!is_known || access(entry.origin, is_folder ? R_OK | X_OK : R_OK))
    leave_out(entry.path, strerror(errno));
  else if (is_folder && is_cmake_build(entry.origin))
    PUSH(stage.build_folders, entry.origin);
  else if (is_folder)
    read_folder(add_entry(entry), entry.is_behind_link || is_linked);
  else if (S_ISREG(entry.status.st_mode))
    add_entry(entry);
  else
    leave_out(entry.path, "it is neither a file nor a folder");
}

static bool belongs_to_system(const char *real) {
  const char *toolkit = find_toolkit(&(struct command){.is_nvcc = true});
  return (toolkit && path_is_inside(real, toolkit)) ||
         is_among(format("%s/", real), "/usr/include/* /usr/lib/* /usr/bin/* /dev/* /proc/* /sys/*");
}

static void read_link(struct entry entry, const char *link, const char *target) {
  const char *real = real_path(link), *place = real ? place_in_tree(real) : NULL;
  if (!real) {
    entry.kind = ENTRY_DANGLING_LINK;
    entry.target = target;
  } else if (place) {
    entry.target = path_between(folder_of(format("/%s", entry.path)), format("/%s", place));
  } else if (path_is_inside(stage.origin, real)) {
    leave_out(entry.path, "it is a link to a folder that holds the whole tree");
  } else if (belongs_to_system(real) && !belongs_to_system(stage.origin)) {
    entry.target = real;
  } else {
    entry.origin = real;
    if (file_exists(format("%s/.", real))) PUSH(mounts, (struct mount){real, entry.path});
    read_real(entry, true);
  }
  if (entry.target) add_entry(entry);
}

static void read_name(const char *path, const char *origin, bool is_behind_link) {
  char target[PATH_MAX];
  const ssize_t length = readlink(origin, target, sizeof target);
  if (length < 0)
    read_real((struct entry){path, .origin = origin, .is_behind_link = is_behind_link}, false);
  else
    read_link((struct entry){path, ENTRY_LINK, .is_behind_link = is_behind_link}, origin,
              copy_of(target, (size_t)length));
}

void stage_read(const char *source) {
  struct entry top = {.path = "", .origin = real_path(source)};
  if (!top.origin || stat(source, &top.status) || access(source, R_OK))
    fail("cannot read %s: %s", source, strerror(errno));
  if (S_ISDIR(top.status.st_mode)) {
    stage.origin = top.origin;
    PUSH(mounts, (struct mount){top.origin, ""});
    read_folder(add_entry(top), false);
    return;
  }
  if (!S_ISREG(top.status.st_mode) || !names_source(source))
    fail("%s is neither a folder nor a .cu, .c or .cpp file", source);
  stage.origin = real_path(folder_of(source));
  top.path = stage.only_file = base_name(source);
  top.kind = ENTRY_FILE;
  add_entry(top);
}

static void link_neighbour(const char *root, const char *path) {
  const char *link = format("%s%s", root, path);
  folder_make(folder_of(link));
  link_replace(link, path);
}

static void copy_entry(const struct entry *entry, const char *top) {
  if (entry->kind != ENTRY_DANGLING_LINK) entry_write(entry, path_join(top, entry->path));
}

const char *stage_copy(void) {
  const char *root = scratch_folder(), *top = path_join(root, stage.origin + 1);
  folder_make(top);
  EACH(entry, stage.entries) copy_entry(*entry, top);
  EACH(path, neighbours) link_neighbour(root, *path);
  return root;
}

void stage_open(void) {
  stage.root = stage_copy();
  stage.top = path_join(stage.root, stage.origin + 1);
}

void stage_add_neighbour(const char *staged_path) {
  const char *path = staged_path + strlen(stage.root);
  if (file_exists(staged_path) || !file_is_ordinary(path)) return;
  PUSH(neighbours, path);
  link_neighbour(stage.root, path);
}

const char *entry_staged(const struct entry *entry) { return path_join(stage.top, entry->path); }

struct text entry_text(struct entry *entry) {
  if (!entry->contents.bytes) entry->contents = entry->original = file_read(entry->origin);
  return entry->contents;
}

bool entry_has_changed(const struct entry *entry) {
  return entry->kind == ENTRY_FILE && (!entry->origin || !texts_equal(entry->original, entry->contents));
}

bool entry_is_writable(const struct entry *entry) {
  return entry->kind == ENTRY_FILE && !(entry->is_behind_link && settings.is_in_place);
}

void entry_change(struct entry *entry, struct text contents) {
  if (texts_equal(entry_text(entry), contents)) return;
  entry->contents = contents;
  entry_write(entry, entry_staged(entry));
}

// What lies beside a single file becomes part of the tree once it is asked for.
static void adopt(const char *name) {
  const char *origin = path_join(stage.origin, name);
  const size_t first = stage.entries.count;
  if (map_get(&by_path, name, strlen(name)) || !file_exists(origin)) return;
  read_name(name, origin, false);
  for (size_t i = first; i < stage.entries.count; i++) copy_entry(stage.entries.items[i], stage.top);
}

static struct entry *new_entry(const char *path, enum entry_kind kind) {
  struct entry *entry = map_get(&by_path, path, strlen(path));
  if (entry && entry->kind != kind) fail("cannot add %s to the tree: something else has that name", path);
  if (entry) return entry;
  const struct entry *folder = strchr(path, '/') ? new_entry(folder_of(path), ENTRY_FOLDER) : NULL;
  const mode_t mode = (kind == ENTRY_FOLDER ? 0777 : 0666) & ~current_umask();
  entry = add_entry((struct entry){path, kind, .status.st_mode = mode, .contents = text_of("")});
  entry->is_behind_link =
      folder && (folder->is_behind_link || (folder->origin && !path_is_inside(folder->origin, stage.origin)));
  entry_write(entry, entry_staged(entry));
  return entry;
}

void stage_put(const char *path, struct text contents) {
  if (stage.only_file) adopt(copy_of(path, strcspn(path, "/")));
  if (file_exists(path_join(stage.top, path))) return;
  struct entry *entry = new_entry(path, ENTRY_FILE);
  if (!entry_is_writable(entry)) fail("cannot add %s to the tree: its folder is a link", path);
  entry_change(entry, contents);
}

struct entry *stage_find(const char *staged_path) {
  if (!path_is_inside(staged_path, stage.top)) return NULL;
  const char *path = path_below(staged_path, stage.top);
  return map_get(&by_path, path, strlen(path));
}

const char *stage_locate(const char *path) {
  const char *real = path_resolved(path);
  if (stage_find(real) || (!stage.only_file && path_is_inside(real, stage.top))) return real;
  if (path_is_inside(real, stage.root)) real = path_resolved(format("/%s", path_below(real, stage.root)));
  const struct entry *entry = map_get(&by_origin, real, strlen(real));
  const char *place = entry ? entry->path : place_in_tree(real);
  return place ? path_join(stage.top, place) : real;
}

bool stage_holds_origin(const char *path) {
  return place_in_tree(path) || map_get(&by_origin, path, strlen(path)) ||
         (stage.only_file && equal(path, path_join(stage.origin, stage.only_file)));
}

const char *stage_shown(const char *text) {
  const char *top = stage.only_file ? folder_of(settings.source) : settings.source;
  const char *prefix = equal(top, ".") ? "" : ends_with(top, "/") ? top : format("%s/", top);
  text = with_replaced(text, format("%s/", stage.top), prefix);
  return with_replaced(with_replaced(text, stage.top, top), stage.root, "");
}

const char *stage_relative(const char *staged_path) {
  if (!path_is_inside(staged_path, stage.top)) return with_replaced(staged_path, stage.root, "");
  return equal(staged_path, stage.top) ? "." : path_below(staged_path, stage.top);
}
