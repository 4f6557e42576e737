// What the driver does for a running kernel: printf, assert, malloc and the clock.
#ifndef EMU_SERVICES_H
#define EMU_SERVICES_H

// As in CUDA, what kernels print reaches stdout only when the host waits for the device.
void services_flush_output(void);

#endif
