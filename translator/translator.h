// The translator as adsmcc sees it: a source file goes in; it and the user's headers come out, with
// acquire and release calls in their host code. It runs no tool, and writes only to its cache.
//
//   front/ (libclang -> tree.h)  ->  analyse/  ->  plan/ (edits and remarks)  ->  edits.c (text)
#ifndef ADSM_TRANSLATOR_H
#define ADSM_TRANSLATOR_H

#include "support.h"

enum language { LANGUAGE_C, LANGUAGE_CXX, LANGUAGE_CUDA };

// Other contents for the file at a path.
struct replacement {
  const char *path;
  struct text contents;
};
typedef LIST(struct replacement) replacements;

struct request {
  const char *path;
  enum language language;
  strings flags;         // the host preprocessor's own, of which those that matter are picked out
  strings architectures; // values of __CUDA_ARCH__
  const char *toolkit;   // or NULL
  const char *our_includes, *compiler_includes;
  const char *cache;  // a folder for parsed headers, or NULL
  bool serves_device; // the device compiler is going to read the result too

  // Runs the host preprocessor on the source with some files replaced. Returns NULL on failure.
  const char *(*preprocess)(const struct request *request, const replacements *files);
  const void *context;
};

struct translation {
  const char *failure; // why the file could not be parsed, or NULL
  replacements files;  // the source comes first
  strings untouched;   // the user's other headers
  strings remarks, warnings;
  bool was_translated; // before it came here
};

struct translation translate(const struct request *request);

// Which libclang is at work, and why it cannot be used or NULL.
const char *translator_parser(void);
const char *translator_problem(void);

// Adds a line to the end of a file, in the file's own style.
void translator_add_line(struct text *text, const char *line);

// For a source that cannot be translated: adds the line that makes all shared memory mapped.
void translator_give_up(struct text *source, const char *cause);

// The ADSM_UNIT line that states some facts (adsm/unit.h).
const char *translator_unit(const strings *facts);

// What an emitted source begins with. Such a file is compiled as it stands.
#define TRANSLATED_MARK "/* adsmcc format 1: translated, and compiled as it stands */"

#endif
