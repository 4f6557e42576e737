#include "handle.h"

#include <cuda_runtime_api.h>
#include <link.h>
#include <stdint.h>

static int holds_code_at(struct dl_phdr_info *module, size_t size, void *function) {
  (void)size;
  for (const ElfW(Phdr) *part = module->dlpi_phdr; part < module->dlpi_phdr + module->dlpi_phnum; part++)
    if (part->p_type == PT_LOAD && part->p_flags & PF_X &&
        (uintptr_t)function - (module->dlpi_addr + part->p_vaddr) < part->p_memsz)
      return 1;
  return 0;
}

// Asking cudaGetKernel about a handle would set the program's last error.
const void *kernel_handle(const void *function) {
  if (!function || !dl_iterate_phdr(holds_code_at, (void *)function)) return function;
  cudaKernel_t handle = NULL;
  return cudaGetKernel(&handle, function) ? NULL : handle;
}
