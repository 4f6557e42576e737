// Turns steps into CUDA source. Each step has many spellings, and one is drawn as it is written.
// Statements come back on one line, each with a space after it.
#ifndef WRITE_H
#define WRITE_H

#include "scope.h"

// write_program.c: adds `program_SEED(int input)`, and all that it needs, to the files.
void write_program(const struct program *program, struct text files[FILES]);

// write_control.c: the statement at an index, and those from an index to the end of their block's part.
const char *write_statement(const struct scope *scope, int at);
const char *write_part(const struct scope *scope, int at);

// write_calls.c: steps that call an allocator or CUDA.
int write_any_check(void);
const char *write_allocation(const struct scope *scope, int at);
const char *write_declaring_allocation(const struct scope *scope, int at);
const char *write_release(const struct scope *scope, int at);
const char *write_copy(const struct scope *scope, int at);
const char *write_clear(const struct scope *scope, int at);
const char *write_wait(const struct scope *scope, int at);
const char *write_stream(const struct scope *scope, int stream);

// write_loops.c: steps that go through a buffer's elements.
const char *write_computation(const struct scope *scope, int at);
const char *write_report(const struct scope *scope, int at);

// write_functions.c: blocks that become functions.
const char *write_helper(const struct scope *scope, int at);
const char *write_two_calls(const struct scope *scope, int at);
const char *write_lambda(const struct scope *scope, int at);
const char *write_guard(const struct scope *scope, int at);
// Puts the declarations that any function may need before its statements.
const char *write_body(const char *statements);

#endif
