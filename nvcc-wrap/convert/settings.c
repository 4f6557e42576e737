#include "settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "nvcc-wrap/system.h"

enum { RUN_SECONDS = 60, TOOL_SECONDS = 600, LARGEST_NUMBER = 1000000, EXIT_USAGE = 2 };

struct settings settings = {.jobs = 1, .run_seconds = RUN_SECONDS, .tool_seconds = TOOL_SECONDS};
static bool wants_help, wants_version;

// Each sets one of a flag, a text and a number.
static const struct setting {
  const char *names, *shown, *help;
  bool *flag;
  const char **text;
  unsigned *number;
  bool may_stand_alone;
} table[] = {
    {"-o --output", "-o OUT", "write the converted file or tree there", .text = &settings.out},
    {"--force", "--force", "write into an OUT that is not empty", .flag = &settings.forces},
    {"--in-place", "--in-place", "change SRC itself, and keep each old file as FILE.orig",
     .flag = &settings.is_in_place},
    {"--diff", "--diff", "print the changes for patch -p1, and write nothing", .flag = &settings.diffs},
    {"--dry-run", "--dry-run", "report what would change, and write nothing", .flag = &settings.is_dry_run},
    {"-j --jobs", "-j N", "work on N projects at once", .number = &settings.jobs},
    {"--verify", "--verify[=WHERE]", "build, run and compare both versions; WHERE is gpu or emulated",
     .text = &settings.verify, .may_stand_alone = true},
    {"--timeout", "--timeout S", "seconds for each run of a program (60)", .number = &settings.run_seconds},
    {"--tool-timeout", "--tool-timeout S", "seconds for each configure, conversion or compile (600)",
     .number = &settings.tool_seconds},
    {"--json", "--json FILE", "write the report as JSON; - is standard output", .text = &settings.json},
    {"--html", "--html FILE", "write the report as one page, with the diffs", .text = &settings.html},
    {"-h --help", "--help", "print this", .flag = &wants_help},
    {"-V --version", "--version", "print the version", .flag = &wants_version},
};

static _Noreturn void misuse(const char *problem) {
  fprintf(stderr, "%s: error: %s\n", program_name, problem);
  exit(EXIT_USAGE);
}

static _Noreturn void print_help(void) {
  puts("Usage: adsm-convert SRC -o OUT [options] [-- compiler flags]\n\n"
       "Ports a CUDA file, or a tree of projects, from explicit copies to one pointer. Buffers that are\n"
       "provably one array are merged. The others are kept, each with a reason.\n");
  for (size_t i = 0; i < COUNT_OF(table); i++) printf("  %-20s%s\n", table[i].shown, table[i].help);
  puts("\nSee adsm-convert(1).");
  exit(EXIT_SUCCESS);
}

static unsigned number_in(const char *name, const char *value) {
  char *end = NULL;
  const long number = strtol(value, &end, 10);
  if (*end || number < 1 || number > LARGEST_NUMBER)
    misuse(format("%s needs a whole number from 1 to %d, and not %s", name, LARGEST_NUMBER, value));
  return (unsigned)number;
}

static const struct setting *setting_named(const char *name) {
  for (size_t i = 0; i < COUNT_OF(table); i++)
    if (is_among(name, table[i].names)) return &table[i];
  return NULL;
}

// Returns how many words it took.
static int take_option(const char *word, const char *next) {
  const size_t length = word[1] == '-' ? strcspn(word, "=") : strlen("-o");
  const char *name = copy_of(word, length), *value = word[length] ? word + length + (word[1] == '-') : NULL;
  const struct setting *setting = setting_named(name);
  if (!setting)
    misuse(format("%s is not an option; compiler flags go after --, and --help has the rest", word));
  if (setting->flag && value) misuse(format("%s takes no value", name));
  if (setting->flag) return *setting->flag = true;
  const bool takes_next = !value && !setting->may_stand_alone;
  if (takes_next) value = next && !starts_with(next, "--") ? next : "";
  if (value && !*value) misuse(format("%s needs a value, as in %s", name, setting->shown));
  if (setting->text) *setting->text = value ? value : "";
  if (setting->number && value) *setting->number = number_in(name, value);
  return 1 + takes_next;
}

static void check_together(void) {
  if (!settings.source) misuse("name a file or a folder to convert, as in: adsm-convert SRC -o OUT");
  if (settings.out && settings.is_in_place) misuse("-o and --in-place cannot go together");
  if (!settings.out && !settings.is_in_place && settings_write_sources())
    misuse("say where the result goes: -o OUT, --in-place, --diff or --dry-run");
  if (settings.verify && *settings.verify && !is_among(settings.verify, "gpu emulated"))
    misuse(format("--verify takes gpu or emulated, and not %s", settings.verify));
  const int printed = settings.diffs + (settings.json && equal(settings.json, "-")) +
                      (settings.html && equal(settings.html, "-"));
  if (printed > 1) misuse("only one of --diff, --json - and --html - can have standard output");
}

void settings_parse(int count, char **words) {
  int at = 1;
  while (at < count && !equal(words[at], "--")) {
    if (words[at][0] == '-' && words[at][1]) {
      at += take_option(words[at], words[at + 1]);
    } else {
      if (settings.source)
        misuse(format("there can be one SRC, and both %s and %s are named", settings.source, words[at]));
      settings.source = words[at++];
    }
  }
  while (++at < count) PUSH(settings.compiler_flags, words[at]);
  if (wants_help) print_help();
  if (wants_version) {
    puts("adsm-convert " VERSION);
    exit(EXIT_SUCCESS);
  }
  check_together();
}

bool settings_write_sources(void) { return !settings.diffs && !settings.is_dry_run; }
