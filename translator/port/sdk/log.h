// printf to the console, to the program's log file, and to a file of results that all programs add to.
#ifndef ADSM_SDK_LOG_H
#define ADSM_SDK_LOG_H

#include <stdarg.h>

#include "base.h"

#define DEFAULTLOGFILE "SdkConsoleLog.txt"
#define MASTERLOGFILE "SdkMasterLog.csv"
#define HDASHLINE "-----------------------------------------------------------\n"
#define STDERROR "file %s, line %i\n\n", __FILE__, __LINE__

enum LOGMODES {
  LOGCONSOLE = 1,
  LOGFILE = 2,
  LOGBOTH = 3,
  APPENDMODE = 4,
  MASTER = 8,
  ERRORMSG = 16,
  CLOSELOG = 32
};

CUTIL_ONE_COPY char cutil_log_name[FILENAME_MAX];
CUTIL_ONE_COPY FILE *cutil_log_file;

// It counts from when the log is next opened.
CUTIL_FUNCTION void shrSetLogFileName(const char *name) {
  snprintf(cutil_log_name, sizeof cutil_log_name, "%s", name);
}

// A file that could not be opened is left out.
CUTIL_FUNCTION void cutil_log_to(FILE *file, int mode, int error, const char *pattern, va_list values) {
  va_list own;
  if (!file) return;
  if (mode & ERRORMSG) fprintf(file, "\nError %d: ", error);
  __builtin_va_copy(own, values);
  vfprintf(file, pattern, own);
  va_end(own);
  if (mode & CLOSELOG) fputs(HDASHLINE, file);
  fflush(file);
}

CUTIL_FUNCTION void cutil_log(int mode, int error, const char *pattern, va_list values) {
  FILE *results = (mode & LOGFILE) && (mode & MASTER) ? fopen(MASTERLOGFILE, "a") : NULL;
  if ((mode & LOGFILE) && !cutil_log_file)
    cutil_log_file = fopen(*cutil_log_name ? cutil_log_name : DEFAULTLOGFILE, mode & APPENDMODE ? "a" : "w");
  if (mode & LOGCONSOLE) cutil_log_to(stdout, mode, error, pattern, values);
  if (mode & LOGFILE) cutil_log_to(cutil_log_file, mode, error, pattern, values);
  cutil_log_to(results, 0, 0, pattern, values);
  if (results) fclose(results);
  if ((mode & CLOSELOG) && cutil_log_file) fclose(cutil_log_file), cutil_log_file = NULL;
}

CUTIL_FUNCTION int shrLogEx(int mode, int error, const char *pattern, ...) {
  va_list values;
  va_start(values, pattern);
  cutil_log(mode, error, pattern, values);
  va_end(values);
  return mode & ERRORMSG ? error : 0;
}

CUTIL_FUNCTION int shrLog(const char *pattern, ...) {
  va_list values;
  va_start(values, pattern);
  cutil_log(LOGBOTH, 0, pattern, values);
  va_end(values);
  return 0;
}

#ifdef __cplusplus
// In version 3.0, shrLog itself took the mode.
extern "C++" {
CUTIL_FUNCTION int shrLog(int mode, double error, const char *pattern, ...) {
  va_list values;
  va_start(values, pattern);
  cutil_log(mode, (int)error, pattern, values);
  va_end(values);
  return mode & ERRORMSG ? (int)error : 0;
}
}
#endif

#endif
