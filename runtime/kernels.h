// What is known about a kernel from its handle alone: the sizes of its parameters and, where a translated
// file defines it, its summary. So a launch needs no <<<>>> in sight to be closed.
#ifndef ADSM_KERNELS_H
#define ADSM_KERNELS_H

// Takes a "kernel" line of adsm/unit.h. Both strings must last.
void kernels_declare(const char *symbol, const char *detail);

#endif
