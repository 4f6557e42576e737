// adsm-convert: ports a file or a tree from explicit copies to one pointer.
//
//   stage a copy -> port old code -> read the builds -> find the projects -> convert them -> deliver ->
//   report
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "converting.h"
#include "deliver.h"
#include "nvcc-wrap/scratch.h"
#include "nvcc-wrap/system.h"
#include "nvcc-wrap/toolchain.h"
#include "printing.h"
#include "report.h"
#include "scan.h"
#include "settings.h"

static void check_toolchain(void) {
  const struct command command = {.is_nvcc = true};
  compiler_of(&command);
  if (toolkit_problem(&command)) fail("%s", toolkit_problem(&command));
  if (translator_problem()) fail("%s", translator_problem());
}

// A converted tree's build files call adsmcc, which should be the one beside this program.
static void put_adsmcc_on_path(void) {
  const char *path = getenv("PATH");
  setenv("PATH", format("%s:%s", path ? path : "/usr/bin:/bin", our_file("bin")), 1);
}

static void warn_of_builds(builds all) {
  EACH(build, all)
    if ((*build)->failure)
      warn("%s",
           printable(stage_shown(format("flags may be missing, because %s could not be read in full: %s",
                                        (*build)->path, (*build)->failure))));
}

static bool is_standard_output(const char *path) { return path && is_among(path, "- /dev/stdout"); }

static void tell(const struct report *report) {
  const bool is_output_taken =
      settings.diffs || is_standard_output(settings.json) || is_standard_output(settings.html);
  if (settings.diffs)
    EACH(change, report->changes) deliver_report("-", change->diff);
  if (settings.json) deliver_report(settings.json, report_json(report));
  report_print(report, is_output_taken ? stderr : stdout);
  if (fflush(stdout) || ferror(stdout)) fail("cannot write to standard output: %s", strerror(errno));
}

int main(int count, char **words) {
  struct report report = {0};
  program_name = "adsm-convert";
  settings_parse(count, words);
  stage_read(settings.source);
  delivery_check();
  check_toolchain();
  put_adsmcc_on_path();
  scratch_open();

  stage_open();
  report.notes = port_tree();
  report.builds = builds_find();
  warn_of_builds(report.builds);
  scan_stage_neighbours();
  report.projects = projects_find(report.builds);
  if (!report.projects.count) fail("there is no CUDA code in %s", settings.source);
  projects_convert(report.projects);
  projects_apply(report.projects);
  report.changes = changes_find();
  if (settings_write_sources()) deliver();
  tell(&report);
  const struct tally tally = tally_all(&report);
  return tally.failed || tally.verdicts[VERDICT_DIFFERENT] ? EXIT_FAILURE : EXIT_SUCCESS;
}
