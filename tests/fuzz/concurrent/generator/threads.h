// The host threads of a program, and the ways in which one hands over to another.
#ifndef THREADS_H
#define THREADS_H

#include <stdbool.h>

void threads_begin(void);
void threads_end(void);

bool threads_is_running(int thread);
int threads_any(void);

// Starts a thread or an OpenMP team, or ends the team, unless there are enough threads.
void threads_change(void);
void threads_meet_at_barrier(void);

// Makes `to` wait for all that `from` has done so far. That may end `from`, if it is joined.
void threads_pass(int from, int to);

#endif
