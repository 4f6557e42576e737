// Device libraries take turns with host code. Emulated, tests/library_stand_ins.cpp plays them.
// stats: mapped_objects=0 bytes_to_host<=512K bytes_to_device<=3M
#include <cublasLt.h>
#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>
#include <cusolverDn.h>
#include <cusparse.h>
#include <nccl.h>

#include <cmath>
#include <stdexcept>

#include "device.h"

template <class T> static T *filled(int n, T value) {
  T *p;
  EXPECT(adsmMalloc(&p, n * sizeof *p), cudaSuccess);
  for (int i = 0; i < n; i++) p[i] = value;
  return p;
}

static const float one = 1, zero = 0;
static cudaStream_t stream;

static struct Blas {
  cublasHandle_t handle;
  operator cublasHandle_t() const { return handle; }
} blas;

static void vectors_and_scalars() {
  float *x = filled(N, 1.f), *y = filled(N, 2.f), *scalars = filled(4, 3.f);
  EXPECT(cublasSaxpy(blas, N, scalars, x, 1, y, 1) || cudaStreamSynchronize(stream) ? -1 : y[N - 1], 5);
  EXPECT(cublasSdot(blas, 10, x, 1, y, 1, scalars + 1), 0);
  EXPECT(scalars[1], 50);

  EXPECT(cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE), 0);
  scalars[0] = 4;
  EXPECT(cublasSaxpy(blas, N, scalars, x, 1, y, 1), 0);
  EXPECT(cublasSdot(blas, 10, x, 1, y, 1, scalars + 2), 0);
  EXPECT(cudaStreamSynchronize(stream), cudaSuccess);
  EXPECT(scalars[2], 90);
  EXPECT(cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_HOST), 0);

  EXPECT(cublasSetVector(N, sizeof *x, y, 1, x, 1), 0);
  EXPECT(adsmSync() ? -1 : x[7], 9);
}

static int refuse() { throw std::runtime_error("refused"); }

// Whichever argument is evaluated last, the states change after it.
static void arguments_that_touch_the_data() {
  float *x = filled(100, 1.f), *y = filled(100, 50.f);
  EXPECT(cublasSaxpy(blas, (int)y[0], &one, x, (x[1] = 7, 1), y, (y[2] = 0, 1)), 0);
  EXPECT(cudaStreamSynchronize(stream), cudaSuccess);
  EXPECT(y[0] + y[1] + y[2] + y[50], 51 + 57 + 1 + 50);
  try {
    cublasSaxpy(blas, refuse(), &one, x, 1, y, 1);
  } catch (const std::runtime_error &) {
    EXPECT(cublasSaxpy(blas, (stir(), 1), &one, x, 1, y, 1), 0);
  }
  EXPECT(cudaStreamSynchronize(stream), cudaSuccess);
  EXPECT(y[0], 52);
}

static void batches() {
  float **a = filled<float *>(2, nullptr), **c = filled<float *>(2, nullptr), **on_device;
  for (int k = 0; k < 2; k++) a[k] = filled(1, 2.f + k), c[k] = filled(1, 1.f);
  const auto multiply = [&](float **results) {
    EXPECT(cublasSgemmBatched(blas, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, &one, a, 1, a, 1, &one, results, 1, 2),
           0);
    EXPECT(cudaStreamSynchronize(stream), cudaSuccess);
  };
  multiply(c);
  EXPECT(*c[0] + *c[1], 5 + 10);
  EXPECT(cudaMalloc(&on_device, 2 * sizeof *c), cudaSuccess);
  EXPECT(cudaMemcpy(on_device, c, 2 * sizeof *c, cudaMemcpyDefault), cudaSuccess);
  *a[1] = 10;
  multiply(on_device);
  EXPECT(*c[1], 110);
}

static void bias_in_a_descriptor() {
  enum { SIDE = 16 };
  float *a = filled(SIDE * SIDE, 1.f), *d = filled(SIDE * SIDE, 0.f), *bias = filled(SIDE, 0.f);
  const cublasLtEpilogue_t epilogue = CUBLASLT_EPILOGUE_BIAS;
  cublasLtMatmulDesc_t product;
  cublasLtMatrixLayout_t square;
  EXPECT(cublasLtMatmulDescCreate(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F), 0);
  EXPECT(cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_EPILOGUE, &epilogue, sizeof epilogue),
         0);
  EXPECT(cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_BIAS_POINTER, &bias, sizeof bias), 0);
  EXPECT(cublasLtMatrixLayoutCreate(&square, CUDA_R_32F, SIDE, SIDE, SIDE), 0);
  bias[0] = 100;
  EXPECT(cublasLtMatmul((cublasLtHandle_t)blas.handle, product, &one, a, square, a, square, &zero, d, square,
                        d, square, NULL, NULL, 0, 0),
         0);
  EXPECT(adsmSync(), cudaSuccess);
  EXPECT(d[0], SIDE + 100);
}

static void descriptors() {
  int *starts = counted(5, 0), *columns = counted(4, 0);
  float *diagonal = filled(4, 0.f), *x = filled(4, 0.f), *results[] = {filled(4, 0.f), filled(4, 0.f)};
  cusparseHandle_t sparse;
  cusparseSpMatDescr_t matrix;
  cusparseDnVecDescr_t in, out;
  EXPECT(cusparseCreate(&sparse), 0);
  EXPECT(cusparseSetStream(sparse, stream), 0);
  EXPECT(cusparseCreateCsr(&matrix, 4, 4, 4, starts, columns, diagonal, CUSPARSE_INDEX_32I,
                           CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F),
         0);
  EXPECT(cusparseCreateDnVec(&in, 4, x, CUDA_R_32F) + cusparseCreateDnVec(&out, 4, x, CUDA_R_32F), 0);
  for (int round = 1; round <= 4; round++) {
    float *y = results[round % 2];
    diagonal[3] = x[3] = round;
    EXPECT(cusparseDnVecSetValues(out, y), 0);
    EXPECT(cusparseSpMV(sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, in, &zero, out, CUDA_R_32F,
                        CUSPARSE_SPMV_ALG_DEFAULT, filled<char>(4096, 0)),
           0);
    EXPECT(cudaStreamSynchronize(stream), cudaSuccess);
    EXPECT(y[3], round * round);
  }
  EXPECT(cusparseDestroyDnVec(in) + cusparseDestroyDnVec(out), 0);
}

static void factorisation() {
  float *a = filled(1, 49.f);
  int *numbers = filled(2, -1);
  cusolverDnHandle_t solver;
  EXPECT(cusolverDnCreate(&solver), 0);
  EXPECT(cusolverDnSpotrf_bufferSize(solver, CUBLAS_FILL_MODE_LOWER, 1, a, 1, numbers), 0);
  EXPECT(numbers[0] >= 0, true);
  EXPECT(cusolverDnSpotrf(solver, CUBLAS_FILL_MODE_LOWER, 1, a, 1, filled(numbers[0] + 1, 0.f), numbers[0],
                          numbers + 1),
         0);
  EXPECT(adsmSync(), cudaSuccess);
  EXPECT(std::lround(*a) + numbers[1], 7);
}

static void transform() {
  cufftComplex *signal = filled(2, cufftComplex{3, 0});
  cufftHandle plan;
  EXPECT(cufftPlan1d(&plan, 2, CUFFT_C2C, 1), 0);
  EXPECT(cufftSetStream(plan, stream), 0);
  EXPECT(cufftExecC2C(plan, signal, signal, CUFFT_FORWARD), 0);
  EXPECT(cudaStreamSynchronize(stream), cudaSuccess);
  EXPECT(signal[0].x + signal[1].x * 10, 6);
}

// A megabyte that crossed the bus for the host's generator would show in the statistics.
static void generators() {
  enum { COUNT = 1 << 18 };
  curandGenerator_t generators[2];
  EXPECT(curandCreateGenerator(generators, CURAND_RNG_PSEUDO_DEFAULT), 0);
  EXPECT(curandCreateGeneratorHost(generators + 1, CURAND_RNG_PSEUDO_DEFAULT), 0);
  for (curandGenerator_t generator : generators) {
    float *samples = filled(COUNT, -1.f);
    EXPECT(curandGenerateUniform(generator, samples, COUNT), 0);
    EXPECT(adsmSync(), cudaSuccess);
    EXPECT(samples[COUNT - 1] > 0 && device_value((int *)samples) > 0, true);
  }
}

// Work inside a group is queued at once or at its end, and a store in between is kept.
static void collectives() {
  ncclComm_t ranks;
  int *sent = filled(4, 1), *got = filled(4, 0);
  EXPECT(ncclCommInitAll(&ranks, 1, NULL), 0);
  EXPECT(ncclGroupStart(), 0);
  EXPECT(ncclAllReduce(sent, got, 3, ncclInt, ncclSum, ranks, stream), 0);
  got[3] = 8;
  EXPECT(ncclGroupEnd(), 0);
  EXPECT(cudaStreamSynchronize(stream), cudaSuccess);
  EXPECT(got[0] + got[1] + got[3], 1 + 1 + 8);
  EXPECT(ncclCommDestroy(ranks), 0);
}

int main() {
  EXPECT(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
  EXPECT(cublasCreate(&blas.handle), 0);
  EXPECT(cublasSetStream(blas, stream), 0);
  vectors_and_scalars();
  arguments_that_touch_the_data();
  batches();
  bias_in_a_descriptor();
  descriptors();
  factorisation();
  transform();
  generators();
  collectives();
  puts("ok");
}
