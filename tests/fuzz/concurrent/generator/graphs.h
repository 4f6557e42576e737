// Graphs, captured or built by hand, and then replayed and updated. Each thread has one of its own, since
// CUDA does not let threads share one freely.
#ifndef GRAPHS_H
#define GRAPHS_H

void graphs_begin(void);

// Makes, updates or launches the graph of some thread.
void graphs_add_any(void);

// The graphs that hold the object's address are not launched again.
void graphs_forget_object(int object);

#endif
