// A private folder for one run's files, which goes away however the run ends.
#ifndef ADSM_SCRATCH_H
#define ADSM_SCRATCH_H

// Makes the folder and returns in a child process. The parent waits, removes the folder, and ends as
// the child did, so not even a crash leaves anything behind.
void scratch_open(void);

// The folder for temporary files, in which that one is made.
const char *scratch_parent(void);

// A new, empty folder inside it, which no forked process is given too.
const char *scratch_folder(void);

#endif
