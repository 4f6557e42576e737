#include "compile.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "emulate.h"
#include "overlay.h"
#include "scratch.h"
#include "source.h"
#include "toolchain.h"

struct job {
  const struct command *command;
  const struct argument *source;
  const char *output;
  const char *kept; // where nvcc leaves its PTX, when emulating
};

static int run_compiler(const struct job *job, const replacements *files, struct text *errors) {
  const struct command *command = job->command;
  struct run run = {.words = compiler_of(command), .errors = errors};
  add_list(&run.words, compile_flags(command, job->kept ? ROLES(ROLE_KEEP) : 0));
  if (job->kept) ADD(run.words, "--keep", "--keep-dir", job->kept);
  if (job->source->language_name) ADD(run.words, "-x", job->source->language_name);
  ADD(run.words, command_find(command, ROLE_ASSEMBLY_ONLY) ? "-S" : "-c", job->source->value, "-o",
      job->output);
  return overlay_run(run, files);
}

static const char *first_error(const struct text *errors) {
  const char *all = text_string(errors), *at = strstr(all, "error");
  while (at && at > all && at[-1] != '\n') at--;
  return at ? copy_of(at, strcspn(at, "\n")) : "no message";
}

// The file as the user wrote it gives the compiler's own message, if the fault is in the file. If it is
// not, the program still works, on mapped memory.
static int compile_untranslated(const struct job *job, const char *why) {
  const char *path = job->source->value;
  int status = run_compiler(job, &(replacements){0}, NULL);
  if (status) return status;
  warn(
      "%s is compiled untranslated, so the program's shared memory will be mapped, which is correct but slow: %s",
      path, why);
  struct replacement file = {path, file_read(path)};
  struct text errors = {0};
  translator_give_up(&file.contents,
                     format("%s could not be translated; the warning from compiling it says why", path));
  status = run_compiler(job, &(replacements){&file, 1, 1}, &errors);
  if (status) fputs(text_string(&errors), stderr);
  return status;
}

static int compile_host_code(const struct job *job) {
  const struct translation translation = translate_source(job->command, job->source);
  if (translation.was_translated) return run_compiler(job, &(replacements){0}, NULL);
  if (translation.failure) return compile_untranslated(job, translation.failure);
  struct text errors = {0};
  if (run_compiler(job, &translation.files, &errors))
    return compile_untranslated(job, format("its translation does not compile: %s", first_error(&errors)));
  fputs(text_string(&errors), stderr);
  return 0;
}

static void remove_output(const char *path) {
  struct stat status;
  if (!lstat(path, &status) && S_ISREG(status.st_mode)) remove(path);
}

int compile_source(const struct command *command, const struct argument *source, const char *output) {
  const bool emulates = command->emulates && source->language == LANGUAGE_CUDA;
  const struct job job = {command, source, output, emulates ? scratch_folder() : NULL};
  const char *real_output = real_path(output);
  if (real_output && equal(real_output, real_path(source->value)))
    fail("%s is both the input and the output", output);
  int status = compile_host_code(&job);
  if (!status && emulates) status = emulate_kernels(command, job.kept, output);
  if (status) remove_output(output);
  return status;
}
