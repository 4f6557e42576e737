// Writes an expression out again, to be evaluated a second time in an inserted call.
#ifndef ADSM_PRINT_H
#define ADSM_PRINT_H

#include "../tree.h"

bool has_side_effects(const struct node *node);

// The expression on one line, with a check on each read that may be shared. NULL if that cannot be done.
const char *print_checked(const struct node *node);

// In parentheses if it has a comma, or if an operator could not simply follow it.
const char *as_macro_argument(const char *text);
const char *as_operand(const char *text);

#endif
