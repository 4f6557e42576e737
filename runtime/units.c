#include "units.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <adsm/unit.h>

#include "kernels.h"
#include "lock.h"
#include "mapped.h"
#include "settings.h"

enum { CACHE_SIZE = 256, CAUSE_SIZE = 900 };

struct claim {
  const char *name, *detail;
};

static void *defined; // a search tree of symbols
static LIST(struct claim) taken;
static LIST(struct claim) trusted;
static const char *cause_for_all;
static bool certified, reviewed, has_foreign_kernels, has_unseen_handles;

// Callees known to be translated, by the address of their name, for calls that take no lock.
static _Atomic(const char *) known_translated[CACHE_SIZE];

static int compare_names(const void *a, const void *b) { return strcmp(a, b); }

static void on_defines(struct claim claim) { report_if_null(tsearch(claim.name, &defined, compare_names)); }
static void on_takes(struct claim claim) { LIST_PUSH(taken, claim); }
static void on_trusts(struct claim claim) { LIST_PUSH(trusted, claim); }
static void on_linked(struct claim claim) { certified |= strcmp(claim.name, "program") == 0; }

static void on_kernel(struct claim claim) { kernels_declare(claim.name, claim.detail); }

static void on_hides(struct claim claim) {
  has_foreign_kernels |= strcmp(claim.name, "kernels") == 0;
  has_unseen_handles |= strcmp(claim.name, "handles") == 0;
}

bool units_hide_kernels(void) { return has_foreign_kernels; }
bool units_hide_handles(void) { return has_unseen_handles; }

static void on_maps(struct claim claim) {
  if (!cause_for_all) cause_for_all = claim.detail;
}

static void on_doubts(struct claim claim) {
  if (!settings()->assume_translated) on_maps(claim);
}

static void read_line(char *line) {
  static const struct {
    const char *word;
    void (*act)(struct claim claim);
  } words[] = {{"defines", on_defines}, {"takes", on_takes},   {"trusts", on_trusts}, {"maps", on_maps},
               {"doubts", on_doubts},   {"linked", on_linked}, {"kernel", on_kernel}, {"hides", on_hides}};
  const char *word = strsep(&line, " "), *name = strsep(&line, " ");
  for (size_t i = 0; name && i < sizeof words / sizeof *words; i++)
    if (strcmp(word, words[i].word) == 0) words[i].act((struct claim){name, line ? line : ""});
}

void adsmRegisterUnit(const char *lines) {
  // The claims point into a copy, which outlives a library that is unloaded.
  static LIST(char *) copies;
  lock_take();
  char *rest = LIST_PUSH(copies, report_if_null(strdup(lines)));
  while (rest) read_line(strsep(&rest, "\n"));
  for (size_t i = 0; i < CACHE_SIZE; i++) known_translated[i] = NULL;
  reviewed = false;
  lock_drop();
}

static bool is_defined(const char *symbol) { return tfind(symbol, &defined, compare_names) != NULL; }

// A call through a pointer is safe if no address of an untranslated function is about.
static bool is_translated(const char *callee) {
  if (strcmp(callee, "*") != 0) return is_defined(callee);
  for (size_t i = 0; i < taken.count; i++)
    if (!is_defined(taken.items[i].name)) return false;
  return true;
}

static const char *describe(const char *callee) {
  return strcmp(callee, "*") == 0 ? "a call through a pointer" : callee;
}

static const char advice[] = "if that code is yours, build it with adsmcc";

void units_review(void) {
  if (reviewed) return;
  if (cause_for_all) mapped_everything(cause_for_all);
  if (!certified && !settings()->assume_translated)
    mapped_everything("adsmcc did not link this program, so it may hold untranslated code; link with adsmcc");
  for (size_t i = 0; i < trusted.count; i++) {
    const struct claim claim = trusted.items[i];
    if (is_translated(claim.name)) continue;
    char cause[CAUSE_SIZE];
    snprintf(cause, sizeof cause, "%s: %s can take untranslated code to any object; %s", claim.detail,
             describe(claim.name), advice);
    mapped_everything(cause);
  }
  reviewed = true;
}

static void tell_once(const char *site, const char *callee) {
  static void *told;
  if (tfind(site, &told, compare_names)) return;
  report_if_null(tsearch(report_if_null(strdup(site)), &told, compare_names));
  if (callee)
    report_notice("%s: an object is mapped, which is correct but slow: %s may be untranslated code; %s", site,
                  describe(callee), advice);
  else
    report_notice("%s: an object is mapped, which is correct but slow: its use there cannot be followed; "
                  "adsmcc --adsm-explain says why",
                  site);
}

void adsmEscape(adsmAddress address, const char *callee, const char *site) {
  _Atomic(const char *) *cached = &known_translated[(uintptr_t)callee % CACHE_SIZE];
  struct object *object = heap_find(address);
  if ((callee && *cached == callee) || !object || object_state(object, 0) == MAPPED) return;
  lock_take();
  if (callee && is_translated(callee)) {
    *cached = callee;
  } else {
    tell_once(site, callee);
    mapped_move(object);
  }
  lock_drop();
}
