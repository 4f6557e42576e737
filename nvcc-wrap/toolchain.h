// Where the tools and adsmcc's own parts are, and how the host compiler will really be called.
#ifndef ADSM_TOOLCHAIN_H
#define ADSM_TOOLCHAIN_H

#include "command.h"

// A path under the folder that adsmcc is installed or built in, such as "lib/libadsm.a".
const char *our_file(const char *relative);

// NULL if there is none.
const char *find_nvcc(const struct command *command);
const char *find_toolkit(const struct command *command);

// The command's compiler, as the start of a command line. Ends the program if it is missing.
strings compiler_of(const struct command *command);

// What every translated file is compiled with: our headers, and the renaming of CUDA's calls to hooks.
strings our_flags(const struct command *command);

// Those flags, and then the user's options without files, output, phase and whatever is for the link.
strings compile_flags(const struct command *command, uint32_t also_left_out);

struct host_call {
  const char *compiler;
  strings flags; // to preprocess a source with: no file, output, phase or language
};

// Asks nvcc, where that is the compiler. Returns false if it refuses the command.
bool host_call_for(const struct command *command, const struct argument *source, struct host_call *call);

// For C files of adsmcc's own making.
const char *c_compiler(const struct command *command);

#endif
