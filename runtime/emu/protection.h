// With two devices, a kernel that touches device memory out of its reach fails with cudaErrorIllegalAddress.
// That takes a handler for SIGSEGV, which a program with one device is spared.
#ifndef EMU_PROTECTION_H
#define EMU_PROTECTION_H

#include "api.h"

void protection_start(void);

// The GPU thread to blame for a fault on this CPU thread. It is NULL outside kernels, and while a kernel
// holds a lock and so cannot be abandoned.
extern _Thread_local struct emu_thread *protection_suspect;

#endif
