// The parsed units of one program, linked as the linker would.
#ifndef ADSM_CONVERT_PROJECT_H
#define ADSM_CONVERT_PROJECT_H

#include "../tree.h"
#include "convert.h"

// Each unit that includes a file has its own reading of it. All have the same tokens.
struct file {
  const char *path;
  struct text contents;
  struct source *source; // the first reading
  LIST(struct source *) readings;
  bool may_edit;
};

typedef LIST(const struct node *) nodes;
typedef LIST(struct function *) functions;

struct project {
  LIST(struct program *) units;
  LIST(struct file *) files;
  functions functions; // with a body, each once
  struct function *main;
  bool is_open; // code that is not here may use whatever is visible
  struct map file_by_source, file_by_path, by_symbol, device_forms, unit_of, by_body, by_name;
};
extern struct project project;

// Reads the units into `project`, with some files replaced. Returns NULL, or why that failed.
const char *project_load(const struct conversion_request *request, replacements edited);

struct file *file_of(const struct source *source);
// The function's definition in any unit, or the function itself if none has it.
struct function *definition_of(struct function *function);
// What a kernel is where __CUDA_ARCH__ is defined, if that may differ.
functions device_forms_of(const struct function *kernel);
// Whether parts of a kernel's code may be missing from its trees.
bool is_partly_unseen(const struct function *kernel);
bool has_skipped_code(const struct function *function);
enum language language_of(const struct function *function);
struct function *function_around(const struct node *node);

// Every declaration and use of a variable or member that has this name.
nodes nodes_named(const char *name);

#endif
