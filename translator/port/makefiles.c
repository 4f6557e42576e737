// Flags and libraries that today's tools refuse, and the SDK's shared rules where the tree lacks them.
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "../lexer.h"
#include "passes.h"

// The lowest compute capability that the toolkit builds for.
enum { OLDEST_ARCHITECTURE = 75 };

struct word {
  const char *text, *begin, *end;
};

static const char architecture_options[] =
    "-arch -code -gencode --gpu-architecture --gpu-name --gpu-code --generate-code";

// The old nvcc defined the macro itself, and programs choose smaller problems by it.
static const struct {
  const char *old, *current, *reason;
} respelled[] = {
    {"-lcudartemu", "-lcudart -deviceemu", "adsmcc links its emulator in place of libcudart"},
    {"-lcublasemu", "-lcublas", "cuBLAS is no longer emulated, and needs a GPU"},
    {"-lcufftemu", "-lcufft", "cuFFT is no longer emulated, and needs a GPU"},
    {"--device-emulation", "-deviceemu -D__DEVICE_EMULATION__", "adsmcc has an emulator of its own"},
};

// Make's own brackets may hold blanks. One that was opened earlier ends the word.
static struct word word_at(const char *begin) {
  const char *end = begin;
  for (int depth = 0; *end && !strchr("\r\n#", *end); end++) {
    depth += (*end == '(' || *end == '{') - (*end == ')' || *end == '}');
    if (depth < 0 || (!depth && strchr(" \t;", *end)) || (*end == '\\' && strchr("\r\n", end[1]))) break;
  }
  return (struct word){copy_of(begin, (size_t)(end - begin)), begin, end};
}

static struct word word_after(struct word word) { return word_at(word.end + strspn(word.end, " \t")); }

static bool has(const struct draft *draft, const char *text) { return strstr(draft->original.bytes, text); }

static void drop(struct draft *draft, struct word first, struct word last, const char *reason) {
  const bool follows_space = first.begin > draft->original.bytes && first.begin[-1] == ' ';
  draft_replace(draft, first.begin - follows_space, last.end, "");
  draft_note(draft, first.begin,
             format("%.*s is left out: %s", (int)(last.end - first.begin), first.begin, reason));
}

static bool is_shared_rules(const struct draft *draft) {
  return has(draft, "CUFILES_") && has(draft, "SM_VERSIONS");
}

// The SDK's rules make a rule for each of a list of old GPUs, whose number is then $(1).
static bool is_old_architecture(const struct draft *draft, const char *value) {
  if (strstr(value, "$(1)")) return is_shared_rules(draft);
  const char *number = strchr(value, '_');
  return (strstr(value, "sm_") || strstr(value, "compute_")) && number && isdigit((unsigned char)number[1]) &&
         strtol(number + 1, NULL, 10) < OLDEST_ARCHITECTURE;
}

static void port_architecture(struct draft *draft, struct word word) {
  const char *option = copy_of(word.text, strcspn(word.text, "="));
  if (!is_among(option, architecture_options)) return;
  const struct word last = equal(option, word.text) ? word_after(word) : word;
  if (is_old_architecture(draft, last.text))
    drop(draft, word, last, "nvcc has dropped that GPU, and its default suits every newer one");
}

// ARCH = sm_20  ->  ARCH = sm_75
static void port_architecture_value(struct draft *draft, struct word word) {
  const char *before = word.begin;
  while (before > draft->original.bytes && strchr(" \t", before[-1])) before--;
  if (before == draft->original.bytes || before[-1] != '=' || *word_after(word).text) return;
  if (!is_among(word.text, "sm_* compute_*") || !is_old_architecture(draft, word.text)) return;
  for (const char *at = word.begin; at < word.end; at++) {
    char *end = NULL;
    if (*at == '_' && strtol(at + 1, &end, 10) < OLDEST_ARCHITECTURE && end > at + 1 && end <= word.end)
      draft_replace(draft, at + 1, end, format("%d", OLDEST_ARCHITECTURE));
  }
  draft_note(draft, word.begin, format("nvcc has dropped %s; this is now the oldest that it has", word.text));
}

static bool is_sdk_library(const char *word) {
  const bool is_archive = strstr(word, "/lib") && ends_with(word, ".a");
  if (!is_archive && !starts_with(word, "-l")) return false;
  const char *name = is_archive ? base_name(word) + strlen("lib") : word + strlen("-l");
  return is_among(copy_of(name, strcspn(name, "_$.")), "cutil cutilD cutil32 cutil64 shrutil shrutilD");
}

static void port_word_size(struct draft *draft, struct word word) {
  if (!strcasestr(draft->original.bytes, "nvcc") && !has(draft, "-lcudart")) return;
  const struct word last = is_among(word.text, "-Xcompiler --compiler-options") ? word_after(word) : word;
  if (is_among(last.text, "-m32 --machine=32")) drop(draft, word, last, "CUDA programs are 64-bit only");
}

static void port_old_option(struct draft *draft, struct word word) {
  const struct word next = word_after(word);
  if (is_among(word.text, "-Xopencc --opencc-options --host-compilation"))
    drop(draft, word, next, "nvcc no longer has it");
  if (equal(word.text, "-Wimplicit") && is_shared_rules(draft))
    drop(draft, word, word, "g++ objects to it, and for C it is part of -Wall");
  if (equal(word.text, "-po") && starts_with(next.text, "maxrregcount=")) {
    draft_replace(draft, word.begin, next.begin, "-");
    draft_note(draft, word.begin, "-po maxrregcount is now -maxrregcount");
  }
  for (size_t i = 0; i < COUNT_OF(respelled); i++) {
    if (!equal(word.text, respelled[i].old)) continue;
    draft_replace(draft, word.begin, word.end, respelled[i].current);
    draft_note(draft, word.begin,
               format("%s is now %s: %s", word.text, respelled[i].current, respelled[i].reason));
  }
}

// Where the host compiler is told of emulation, nvcc must be too, or the two disagree about the headers.
static void port_emulation(struct draft *draft, struct word word) {
  if (!equal(word.text, "-deviceemu") || !has(draft, "-lcudartemu")) return;
  if (has(draft, "-lcudart -deviceemu") || has(draft, "-deviceemu -D__DEVICE_EMULATION__")) return;
  draft_insert(draft, word.end, " -D__DEVICE_EMULATION__");
  draft_note(draft, word.begin, "-deviceemu now builds for adsmcc's emulator");
}

static bool leaves_tree(const struct draft *draft, const char *path) {
  size_t climbed = 0;
  for (const char *at = path; starts_with(at, "../"); at += strlen("../")) climbed++;
  return strchr("/$~", *path) || climbed > draft_depth(draft);
}

// include ../../common/common.mk  ->  include adsm-sdk/common.mk
static void port_shared_rules(struct draft *draft, struct word word) {
  const struct word path = word_after(word);
  if (!equal(word.text, "include") || !has(draft, "EXECUTABLE") || !has(draft, "CUFILES")) return;
  if (ends_with(path.text, PORT_HELPERS "/common.mk")) draft->ported.uses_helpers = true;
  if (!ends_with(path.text, "/common/common.mk") || !leaves_tree(draft, path.text)) return;
  draft_replace(draft, path.begin, path.end, draft_helper_path(draft, "common.mk"));
  draft_note(draft, path.begin,
             "the SDK's common.mk is outside this tree; the rules now come from " PORT_HELPERS);
}

static void port_word(struct draft *draft, struct word word) {
  if (is_sdk_library(word.text)) drop(draft, word, word, "the headers in " PORT_HELPERS " need no library");
  port_architecture(draft, word);
  port_architecture_value(draft, word);
  port_word_size(draft, word);
  port_old_option(draft, word);
  port_emulation(draft, word);
  port_shared_rules(draft, word);
}

// A word starts after a blank, even in one of Make's functions, or after the sign of an assignment.
void port_makefile(struct draft *draft) {
  for (const char *at = draft->original.bytes; *at;) {
    const struct word word = word_at(at);
    const char *name_end = at;
    while (is_word_byte(*name_end)) name_end++;
    const char *sign = name_end + strspn(name_end, ":+?");
    if (*at == '#')
      at += strcspn(at, "\n");
    else if (*sign == '=')
      at = sign + 1;
    else if (*word.text)
      port_word(draft, word), at += strcspn(word.text, " \t");
    else
      at++;
  }
}
