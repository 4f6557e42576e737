// Two buffers, and blocking copies.
static const bool is_tuned = false;

static Array<char> allocate_bytes(size_t size, Users users) {
  Array<char> bytes = {};
  if (users != KERNELS_ONLY && !(bytes.host = (char *)malloc(size))) must(cudaErrorMemoryAllocation);
  must(cudaMalloc(&bytes.device, size));
  return bytes;
}

static void upload(void *device, const void *host, size_t size) {
  must(cudaMemcpy(device, host, size, cudaMemcpyHostToDevice));
}

static void download(void *host, const void *device, size_t size) {
  must(cudaMemcpy(host, device, size, cudaMemcpyDeviceToHost));
}

static void await() {}
