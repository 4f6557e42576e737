#include "certificate.h"

#include <string.h>

struct translated {
  struct map defined, wanted, edited;
};

static void note(struct map *set, const char *name) { *map_slot(set, name, strlen(name)) = set; }
static bool has(const struct map *set, const char *name) { return map_get(set, name, strlen(name)) != NULL; }

// The C++ library's and the compiler's own symbols, and the runtime's, which every object may share.
static bool is_common_property(const char *name) {
  return is_among(
      name,
      "_ZSt* _ZNSt* _ZNKSt* _ZZNSt* _ZZNKSt* _ZN9__gnu_cxx* _ZGV* _ZT* DW.ref.* __* _init _fini _end _edata adsm*");
}

static void note_translated(struct translated *translated, const struct input *input) {
  EACH(symbol, input->symbols)
    note(symbol->is_defined ? &translated->defined : &translated->wanted, symbol->name);
  EACH(fact, input->facts) {
    if (starts_with(*fact, "edits ")) note(&translated->edited, *fact + strlen("edits "));
    if (starts_with(*fact, "defines ")) note(&translated->defined, *fact + strlen("defines "));
  }
}

// nvcc's device link makes an object that only registers kernels.
static bool is_device_link(const struct input *input) {
  EACH(symbol, input->symbols)
    if (symbol->is_defined && starts_with(symbol->name, "__cudaRegisterLinkedBinary")) return true;
  return false;
}

static const char *way_in(const struct translated *translated, const struct symbol *symbol) {
  const char *name = symbol->name;
  if (symbol->is_defined && equal(name, "main") && !has(&translated->defined, name)) return "defines main";
  if (!symbol->is_defined && equal(name, "adsmMalloc")) return "calls adsmMalloc";
  if (is_common_property(name)) return NULL;
  if (!symbol->is_defined) return has(&translated->defined, name) ? format("refers to %s", name) : NULL;
  if (has(&translated->edited, name)) return format("has its own copy of %s", name);
  const bool is_shared =
      symbol->can_hold_pointer && (has(&translated->wanted, name) || has(&translated->defined, name));
  return is_shared ? format("shares the variable %s", name) : NULL;
}

static const char *doubt_about(const struct translated *translated, const struct input *input) {
  const char *how = input->is_readable ? NULL : "cannot be inspected";
  EACH(symbol, input->symbols) how = how ? how : way_in(translated, symbol);
  return how ? format("%s is not translated and %s; build it with adsmcc, as in CXX=\"adsmcc g++\"",
                      input->name, how)
             : NULL;
}

strings certify(const inputs *all, bool is_library) {
  struct translated translated = {0};
  const char *doubt = NULL;
  bool has_untranslated = false, has_hidden_symbols = false;
  EACH(input, *all) {
    if (input->is_translated) note_translated(&translated, input);
    has_hidden_symbols |= input->is_translated && !input->is_readable;
  }
  EACH(input, *all) {
    if (input->is_translated || is_device_link(input)) continue;
    has_untranslated = true;
    if (!doubt) doubt = doubt_about(&translated, input);
  }
  if (!doubt && has_untranslated && has_hidden_symbols)
    doubt = "link-time optimisation hides what untranslated code refers to; build it all with adsmcc";
  if (!doubt && !is_library && !has(&translated.defined, "main"))
    doubt = "main is not in a translated file; build it with adsmcc";

  strings facts = {0};
  PUSH(facts, is_library ? "linked library" : "linked program");
  if (has_untranslated) PUSH(facts, "takes *");
  if (doubt) PUSH(facts, format("doubts - %s", doubt));
  return facts;
}
