// An example in the manner of the old SDK.
#include <cutil_inline.h>
#include <shrQATest.h>

void reference(const float *input, float *output, unsigned count, unsigned timer);

__constant__ float factor;

__global__ void scale(float *values, int *votes) {
  values[threadIdx.x] *= factor;
  syncthreads();
  cutilCondition(factor > 0);
  const int large = __ballot(values[threadIdx.x] > 7), is_any_huge = any(values[threadIdx.x] > 99);
  if (threadIdx.x == 0) *votes = large + is_any_huge;
}

int main(int argc, char **argv) {
  shrQAStart(argc, argv);
  cudaDeviceProp properties;
  cutilSafeCall(cudaGetDeviceProperties(&properties, cutilChooseCudaDevice(argc, argv)));
  int kilohertz = 0, votes = 0, *d_votes;
  cutilSafeCall(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, 0));

  float *input = NULL, *d_values, three = 3, expected[4], actual[4];
  unsigned count = 0, timer = 0;
  cutilCheckError(cutReadFilef(cutFindFilePath("input.dat", argv[0]), &input, &count));
  cutilCheckError(cutCreateTimer(&timer));
  reference(input, expected, count, timer);
  cutGetCmdLineArgumentf(argc, (const char **)argv, "factor", &three);

  cutilSafeCall(cudaMalloc((void **)&d_values, sizeof actual));
  cutilSafeCall(cudaMalloc((void **)&d_votes, sizeof votes));
  cutilSafeCall(cudaMemcpy(d_values, input, sizeof actual, cudaMemcpyHostToDevice));
  cutilSafeCall(cudaMemcpyToSymbol("factor", &three, sizeof three));
  scale<<<1, cutCheckCmdLineFlag(argc, (const char **)argv, "oversize") ? 9999 : count>>>(d_values, d_votes);
  cutilCheckMsg("scale");
  cutilSafeCall(cudaThreadSynchronize());
  cutilSafeCall(cudaMemcpy(actual, d_values, sizeof actual, cudaMemcpyDeviceToHost));
  cutilSafeCall(cudaMemcpy(&votes, d_votes, sizeof votes, cudaMemcpyDeviceToHost));

  const bool is_right = cutComparef(expected, actual, count) && votes == 0xc && kilohertz > 0 &&
                        properties.clockRate == kilohertz && cutGetTimerValue(timer) >= 1;
  cutFree(input);
  cudaThreadExit();
  shrQAFinishExit(argc, (const char **)argv, is_right ? QA_PASSED : QA_FAILED);
}
