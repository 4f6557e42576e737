// Uses an instruction that the emulator lacks.
extern "C" __global__ void sample(cudaTextureObject_t texture, float *out) {
  *out = tex1Dfetch<float>(texture, 0);
}

int main() {}
