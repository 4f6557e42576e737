// Plays the device libraries under the emulator, for as much as programs/device_libraries.cu asks of them.
// Like the real ones, it uses the device's copy of memory, behind the hooks' backs, and its stores land late.
#include <cublasLt.h>
#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>
#include <cusolverDn.h>
#include <cusparse.h>
#include <nccl.h>

#include <cmath>
#include <cstring>
#include <functional>
#include <vector>

struct context {
  cudaStream_t stream = nullptr;
  bool scalars_on_device = false, on_host = false;

  template <class T> std::vector<T> load(const T *from, size_t count) const {
    std::vector<T> values(count);
    cudaMemcpyAsync(values.data(), from, count * sizeof(T), cudaMemcpyDefault, stream);
    cudaStreamSynchronize(stream);
    return values;
  }
  template <class T> void store(T *to, const std::vector<T> &values) const {
    void *pinned;
    cudaMallocHost(&pinned, values.size() * sizeof(T));
    memcpy(pinned, values.data(), values.size() * sizeof(T));
    cudaMemcpyAsync(to, pinned, values.size() * sizeof(T), cudaMemcpyDefault, stream);
  }
  float scalar(const float *at) const { return scalars_on_device ? load(at, 1)[0] : *at; }
};

struct cublasContext : context {};
struct cusparseContext : context {};
struct cusolverDnContext : context {};
struct curandGenerator_st : context {};
struct cusparseDnVecDescr {
  float *values;
};
struct cusparseSpMatDescr {
  size_t rows;
  float *diagonal;
};

// Each library's code for success is 0.
static const struct {
  template <class Status> operator Status() const { return Status(); }
} success;

cublasStatus_t cublasCreate(cublasHandle_t *blas) { return *blas = new cublasContext, success; }
cublasStatus_t cublasSetStream(cublasHandle_t blas, cudaStream_t stream) {
  return blas->stream = stream, success;
}
cublasStatus_t cublasSetPointerMode(cublasHandle_t blas, cublasPointerMode_t mode) {
  return blas->scalars_on_device = mode == CUBLAS_POINTER_MODE_DEVICE, success;
}

cublasStatus_t cublasSetVector(int n, int size, const void *from, int, void *to, int) {
  return context().store((char *)to, context().load((const char *)from, (size_t)n * size)), success;
}

cublasStatus_t cublasSaxpy(cublasHandle_t blas, int n, const float *alpha, const float *x, int, float *y,
                           int) {
  const float factor = blas->scalar(alpha);
  std::vector<float> in = blas->load(x, n), out = blas->load(y, n);
  for (int i = 0; i < n; i++) out[i] += factor * in[i];
  return blas->store(y, out), success;
}

cublasStatus_t cublasSdot(cublasHandle_t blas, int n, const float *x, int, const float *y, int,
                          float *result) {
  const std::vector<float> left = blas->load(x, n), right = blas->load(y, n);
  float sum = 0;
  for (int i = 0; i < n; i++) sum += left[i] * right[i];
  if (blas->scalars_on_device) return blas->store(result, {sum}), success;
  return *result = sum, success;
}

// Of matrices with one element.
cublasStatus_t cublasSgemmBatched(cublasHandle_t blas, cublasOperation_t, cublasOperation_t, int, int, int,
                                  const float *, const float *const a[], int, const float *const b[], int,
                                  const float *, float *const c[], int, int count) {
  for (int k = 0; k < count; k++) {
    const auto element = [&](const float *const *batch) {
      return blas->load(blas->load(batch + k, 1)[0], 1)[0];
    };
    blas->store(blas->load(c + k, 1)[0], {element(a) * element(b) + element(c)});
  }
  return success;
}

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t *made, cublasComputeType_t, cudaDataType_t) {
  return *made = new cublasLtMatmulDescOpaque_t(), success;
}

cublasStatus_t cublasLtMatmulDescSetAttribute(cublasLtMatmulDesc_t product,
                                              cublasLtMatmulDescAttributes_t which, const void *value,
                                              size_t size) {
  if (which == CUBLASLT_MATMUL_DESC_BIAS_POINTER) memcpy(product->data, value, size);
  return success;
}

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t *made, cudaDataType, uint64_t rows, uint64_t,
                                          int64_t) {
  return *made = new cublasLtMatrixLayoutOpaque_t{{rows}}, success;
}

// The first element, of constant matrices.
cublasStatus_t cublasLtMatmul(cublasLtHandle_t, cublasLtMatmulDesc_t product, const void *, const void *a,
                              cublasLtMatrixLayout_t square, const void *, cublasLtMatrixLayout_t,
                              const void *, const void *, cublasLtMatrixLayout_t, void *d,
                              cublasLtMatrixLayout_t, const cublasLtMatmulAlgo_t *, void *, size_t,
                              cudaStream_t stream) {
  const context on{stream};
  const float element = on.load((const float *)a, 1)[0], bias = on.load((float *)product->data[0], 1)[0];
  return on.store((float *)d, {element * element * square->data[0] + bias}), success;
}

cusparseStatus_t cusparseCreate(cusparseHandle_t *sparse) { return *sparse = new cusparseContext, success; }
cusparseStatus_t cusparseSetStream(cusparseHandle_t sparse, cudaStream_t stream) {
  return sparse->stream = stream, success;
}

cusparseStatus_t cusparseCreateCsr(cusparseSpMatDescr_t *made, int64_t rows, int64_t, int64_t, void *, void *,
                                   void *values, cusparseIndexType_t, cusparseIndexType_t,
                                   cusparseIndexBase_t, cudaDataType) {
  return *made = new cusparseSpMatDescr{(size_t)rows, (float *)values}, success;
}

cusparseStatus_t cusparseCreateDnVec(cusparseDnVecDescr_t *made, int64_t, void *values, cudaDataType) {
  return *made = new cusparseDnVecDescr{(float *)values}, success;
}

cusparseStatus_t cusparseDnVecSetValues(cusparseDnVecDescr_t vector, void *values) {
  return vector->values = (float *)values, success;
}

cusparseStatus_t cusparseDestroyDnVec(cusparseConstDnVecDescr_t vector) { return delete vector, success; }

cusparseStatus_t cusparseSpMV(cusparseHandle_t sparse, cusparseOperation_t, const void *,
                              cusparseConstSpMatDescr_t matrix, cusparseConstDnVecDescr_t x, const void *,
                              cusparseDnVecDescr_t y, cudaDataType, cusparseSpMVAlg_t, void *) {
  std::vector<float> values = sparse->load(x->values, matrix->rows);
  for (size_t i = 0; i < matrix->rows; i++) values[i] *= sparse->load(matrix->diagonal + i, 1)[0];
  return sparse->store(y->values, values), success;
}

cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t *solver) {
  return *solver = new cusolverDnContext, success;
}

cusolverStatus_t cusolverDnSpotrf_bufferSize(cusolverDnHandle_t, cublasFillMode_t, int, float *, int,
                                             int *size) {
  return *size = 1, success;
}

cusolverStatus_t cusolverDnSpotrf(cusolverDnHandle_t solver, cublasFillMode_t, int, float *a, int, float *,
                                  int, int *info) {
  return solver->store(a, {std::sqrt(solver->load(a, 1)[0])}), solver->store(info, {0}), success;
}

// There is one plan, of two points.
static context fft;
cufftResult cufftPlan1d(cufftHandle *plan, int, cufftType, int) { return *plan = 1, success; }
cufftResult cufftSetStream(cufftHandle, cudaStream_t stream) { return fft.stream = stream, success; }
cufftResult cufftExecC2C(cufftHandle, cufftComplex *in, cufftComplex *out, int) {
  const std::vector<cufftComplex> x = fft.load(in, 2);
  return fft.store(out, {{x[0].x + x[1].x, 0}, {x[0].x - x[1].x, 0}}), success;
}

curandStatus_t curandCreateGenerator(curandGenerator_t *made, curandRngType_t) {
  return *made = new curandGenerator_st, success;
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t *made, curandRngType_t) {
  return (*made = new curandGenerator_st)->on_host = true, success;
}

curandStatus_t curandGenerateUniform(curandGenerator_t generator, float *out, size_t count) {
  if (generator->on_host) return std::fill_n(out, count, 0.5f), success;
  return generator->store(out, std::vector<float>(count, 0.5f)), success;
}

// There is one rank, and one call in a group.
static std::function<void()> grouped;
ncclResult_t ncclCommInitAll(ncclComm_t *ranks, int, const int *) { return *ranks = nullptr, success; }
ncclResult_t ncclCommDestroy(ncclComm_t) { return success; }
ncclResult_t ncclGroupStart() { return success; }
ncclResult_t ncclGroupEnd() { return grouped(), success; }
ncclResult_t ncclAllReduce(const void *sent, void *got, size_t count, ncclDataType_t, ncclRedOp_t, ncclComm_t,
                           cudaStream_t stream) {
  // NCCL queues some work at once, and some when the group closes.
  cudaMemcpyAsync(got, sent, sizeof(int), cudaMemcpyDefault, stream);
  grouped = [=] {
    cudaMemcpyAsync((int *)got + 1, (const int *)sent + 1, (count - 1) * sizeof(int), cudaMemcpyDefault,
                    stream);
  };
  return success;
}
