// clang and the analyses recurse over the code, so they get a deep stack and the code gets a limit.
#ifndef ADSM_NESTING_H
#define ADSM_NESTING_H

// In levels of statements and operators. Analysing a nest takes time in its square, so a deeper one than the
// first is not followed, and maps everything. A deeper one than the second is refused.
enum { MOST_FOLLOWED_NESTING = 3000, MOST_NESTING = 50000 };

// Does the work on a stack that holds MOST_NESTING levels. Running off its end refuses the file.
void nesting_run(const char *path, void *(*work)(void *argument), void *argument);

// libclang replaces the signal handlers when it starts, so call this afterwards.
void nesting_watch(void);

// Refuses the file if its text, as it stands, is too deep.
void nesting_check_text(const char *path, const char *text);

// Ends the program with an error. `site` is a file, with a line if it is known.
_Noreturn void nesting_refuse(const char *site);

#endif
