// The driver's virtual memory calls, with pages of the CPU's own laid over the device's addresses.
#include "../check.h"
#include <cuda.h>
#include <sys/mman.h>

static void *entry_point(const char *name) {
  void *function;
  cudaDriverEntryPointQueryResult status;
  OK(cudaGetDriverEntryPointByVersion(name, &function, 12040, cudaEnableLegacyStream, &status));
  CHECK(status == cudaDriverEntryPointSuccess);
  return function;
}

#define DRIVER(name) ((decltype(&name))entry_point(#name))

const size_t CHUNK = 2 << 20;
const CUmemLocation DEVICE = {CU_MEM_LOCATION_TYPE_DEVICE, 0}, HOST = {CU_MEM_LOCATION_TYPE_HOST_NUMA, 0};

__global__ void add(int *cell, short amount) { *cell += amount; }

static CUmemGenericAllocationHandle create(CUmemLocation location, size_t size) {
  CUmemAllocationProp properties = {};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location = location;
  CUmemGenericAllocationHandle handle;
  OK(DRIVER(cuMemCreate)(&handle, size, &properties, 0));
  return handle;
}

static void map(CUdeviceptr address, size_t size, CUmemGenericAllocationHandle handle, bool for_host) {
  const CUmemAccessDesc access[] = {{DEVICE, CU_MEM_ACCESS_FLAGS_PROT_READWRITE},
                                    {HOST, CU_MEM_ACCESS_FLAGS_PROT_READWRITE}};
  OK(DRIVER(cuMemMap)(address, size, 0, handle, 0));
  OK(DRIVER(cuMemSetAccess)(address, size, access, for_host ? 2 : 1));
}

static void back_with_device_memory(CUdeviceptr address, size_t size) {
  const CUmemGenericAllocationHandle handle = create(DEVICE, size);
  map(address, size, handle, false);
  OK(DRIVER(cuMemRelease)(handle));
}

static void one_address_names_two_memories(CUdeviceptr arena) {
  int *cell = (int *)arena, seen = 0;
  back_with_device_memory(arena, CHUNK);
  *cell = 100;
  OK(cudaMemset(cell, 1, CHUNK));
  OK(cudaMemset(cell, 0, CHUNK));
  add<<<1, 1>>>(cell, 5);
  OK(cudaMemcpy(&seen, cell, sizeof seen, cudaMemcpyHostToHost));
  CHECK(seen == 5 && *cell == 100);
  CHECK(fetch(cell + CHUNK / 8, 1)[0] == 0);

  OK(cudaDeviceReset());
  CHECK(fetch(cell, 1)[0] == 5);
  OK(DRIVER(cuMemUnmap)(arena, CHUNK));
  CHECK(*cell == 100);
}

static void host_allocations_are_one_memory(CUdeviceptr arena, CUdeviceptr scratch) {
  const CUmemGenericAllocationHandle handle = create(HOST, CHUNK);
  map(scratch, CHUNK, handle, true);
  *(int *)scratch = 40;
  OK(DRIVER(cuMemUnmap)(scratch, CHUNK));
  map(arena, CHUNK, handle, true);
  OK(DRIVER(cuMemRelease)(handle));
  add<<<1, 1>>>((int *)arena, 2);
  OK(cudaDeviceSynchronize());
  CHECK(*(int *)arena == 42);
  OK(DRIVER(cuMemUnmap)(arena, CHUNK));
}

static void misuse_is_refused(CUdeviceptr arena) {
  size_t before, after, total;
  OK(DRIVER(cuMemGetInfo)(&before, &total));
  back_with_device_memory(arena, 2 * CHUNK);
  back_with_device_memory(arena + 2 * CHUNK, CHUNK);
  OK(DRIVER(cuMemGetInfo)(&after, &total));
  CHECK(before - after == 3 * CHUNK);
  OK(DRIVER(cuMemsetD8Async)(arena + CHUNK, 7, 2 * CHUNK, 0));
  CHECK(DRIVER(cuMemsetD8Async)(arena + CHUNK, 7, 2 * CHUNK + 1, 0) == CUDA_ERROR_INVALID_VALUE);
  CHECK(DRIVER(cuMemUnmap)(arena, CHUNK) == CUDA_ERROR_INVALID_VALUE);
  CHECK(DRIVER(cuMemUnmap)(arena + 4096, 2 * CHUNK) == CUDA_ERROR_INVALID_VALUE);
  OK(cudaGetLastError());
  OK(DRIVER(cuStreamSynchronize)(0));
  OK(DRIVER(cuMemUnmap)(arena, 3 * CHUNK));
  OK(DRIVER(cuMemGetInfo)(&after, &total));
  CHECK(before == after);
}

static void parameters_are_described() {
  cudaKernel_t kernel;
  size_t offset, size;
  OK(cudaGetKernel(&kernel, add));
  OK(DRIVER(cuKernelGetParamInfo)(kernel, 1, &offset, &size));
  CHECK(offset == 8 && size == 2);
  CHECK(DRIVER(cuKernelGetParamInfo)(kernel, 2, &offset, &size) == CUDA_ERROR_INVALID_VALUE);
}

int main() {
  CUdeviceptr arena;
  OK(DRIVER(cuMemAddressReserve)(&arena, (size_t)1 << 40, CHUNK, 0, 0));
  CHECK(mmap((void *)arena, CHUNK, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) !=
        MAP_FAILED);
  one_address_names_two_memories(arena);
  host_allocations_are_one_memory(arena, arena + 8 * CHUNK);
  misuse_is_refused(arena);
  parameters_are_described();
  puts("ok");
}
