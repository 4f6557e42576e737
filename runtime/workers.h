// A few threads for copying and for faulting pages in, started on first need. One job runs at a time.
#ifndef ADSM_WORKERS_H
#define ADSM_WORKERS_H

// With the caller, twelve threads copy as fast as the bus carries.
enum { MAX_WORKERS = 11 };

// Finishes the previous job, then has up to `wanted` workers each call `job`. Returns how many are asked.
unsigned workers_start(void (*job)(void), unsigned wanted);
void workers_finish(void);

// For a job that the caller has seen to its end: those that have not begun it need not.
void workers_dismiss(void);

// For the child of a fork, which has none.
void workers_reset(void);

#endif
