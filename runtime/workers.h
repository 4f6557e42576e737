// A few threads for copying and for faulting pages in, started on first need. One job runs at a time.
#ifndef ADSM_WORKERS_H
#define ADSM_WORKERS_H

// Bounce-buffer copies gain little beyond eight threads, the caller included.
enum { MAX_WORKERS = 7 };

// Finishes the previous job, then has up to `wanted` workers, numbered from 1, each call `job`.
// Returns how many do.
unsigned workers_start(void (*job)(unsigned worker), unsigned wanted);
void workers_finish(void);

// For the child of a fork, which has none.
void workers_reset(void);

#endif
