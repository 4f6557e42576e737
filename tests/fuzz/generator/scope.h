// The variables that a phrase may mention, which follow the braces of the text written so far.
#ifndef SCOPE_H
#define SCOPE_H

enum { NAME_SIZE = 32, MOST_VARIABLES = 512, MOST_LEVELS = 128 };

struct word {
  char text[NAME_SIZE];
};

struct variable {
  struct word name, sort;
};

// A plain value, so that a copy of it undoes whatever has been declared since.
struct scope {
  unsigned first, count; // the visible part of the one stack of variables
  unsigned met;          // the needs of rules that are met here
  unsigned level;
};

void scope_open(struct scope *scope);
void scope_close(struct scope *scope);
void scope_declare(struct scope *scope, struct variable variable);

// The variable of a sort that has `skipped` more of that sort inside it, or NULL.
const char *scope_find(const struct scope *scope, const char *sort, unsigned skipped);
unsigned scope_count(const struct scope *scope, const char *sort);

#endif
