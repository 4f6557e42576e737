// Stands in for the old SDK's first and last lines of a run. With -qatest they start with &&&&, for scripts.
#ifndef ADSM_SDK_SHRQATEST_H
#define ADSM_SDK_SHRQATEST_H

#include "arguments.h"

enum eQAstatus { QA_FAILED, QA_PASSED, QA_WAIVED };

CUTIL_FUNCTION int findExeNameStart(const char *path) { return (int)(cutil_base_name(path) - path); }

CUTIL_FUNCTION void cutil_tell_script(const char *state, int argc, const char *const *argv) {
  int i;
  printf("&&&& %s %s", state, cutil_base_name(argv[0]));
  for (i = 1; i < argc; i++) printf(" %s", argv[i]);
  putchar('\n');
}

// Returns where the program's name starts in argv[0].
CUTIL_FUNCTION int shrQAStart(int argc, char **argv) {
  if (cutCheckCmdLineFlag(argc, (const char **)argv, "qatest"))
    cutil_tell_script("RUNNING", argc, (const char **)argv);
  else
    printf("[%s] starting...\n", cutil_base_name(argv[0]));
  return findExeNameStart(argv[0]);
}

CUTIL_FUNCTION void shrQAFinish2(int is_for_script, int argc, const char *const *argv, int status) {
  const char *verdict = status == QA_FAILED ? "FAILED" : status == QA_WAIVED ? "WAIVED" : "PASSED";
  if (is_for_script || cutCheckCmdLineFlag(argc, argv, "qatest"))
    cutil_tell_script(verdict, argc, argv);
  else
    printf("[%s] test results...\n%s\n", cutil_base_name(argv[0]), verdict);
}

CUTIL_FUNCTION void shrQAFinish(int argc, const char *const *argv, int status) {
  shrQAFinish2(0, argc, argv, status);
  cutil_prompt(argc, argv);
}

CUTIL_FUNCTION void shrQAFinishExit(int argc, const char *const *argv, int status) {
  shrQAFinish(argc, argv, status);
  exit(status == QA_FAILED ? EXIT_FAILURE : EXIT_SUCCESS);
}

CUTIL_FUNCTION void shrQAFinishExit2(int is_for_script, int argc, const char *const *argv, int status) {
  shrQAFinish2(is_for_script, argc, argv, status);
  exit(status == QA_FAILED ? EXIT_FAILURE : EXIT_SUCCESS);
}

#endif
