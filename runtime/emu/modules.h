// The kernels and variables of the program, as ptx2c's tables and nvcc's registration calls announce them.
#ifndef EMU_MODULES_H
#define EMU_MODULES_H

#include "api.h"

// What a cudaKernel_t points to. The driver tells it from a CUfunction, which points to a member.
struct CUkern_st {
  const struct emu_kernel *code;
  const void *host_function;
  _Atomic int dynamic_shared_limit;
  struct CUfunc_st {
    char unused;
  } function;
};

// Takes a kernel's host function or either of its handles.
struct CUkern_st *modules_find_kernel(const void *function);
// Takes only the handles, as the driver does.
struct CUkern_st *modules_find_handle(const void *handle);
const struct emu_variable *modules_find_variable(const void *symbol);
cudaError_t modules_describe_parameter(const void *function, size_t index, size_t *offset, size_t *size);
// Gives the device's variables their first values again.
void modules_reset(int device);

#endif
