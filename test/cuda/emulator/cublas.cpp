// Stands in for cuBLAS, behind NVIDIA's own declarations, and refuses what its manual forbids.
#include <cublas_v2.h>

#include "emulator.h"

struct cublasContext {
  cudaStream_t stream = nullptr;
  void* workspace = nullptr;
};

namespace {

// Column-major, with `rows` and `columns` counted after the operation.
struct Matrix {
  const float* data;
  cublasOperation_t operation;
  int64_t rows, columns, leading;

  float at(int64_t i, int64_t j) const {
    return operation == CUBLAS_OP_N ? data[i + j * leading] : data[j + i * leading];
  }

  bool isValid() const {
    const int64_t height = operation == CUBLAS_OP_N ? rows : columns, width = rows + columns - height;
    return height > 0 && width > 0 && leading >= height &&
           emulator::isOnDevice(data, ((width - 1) * leading + height) * sizeof(float));
  }
};

}  // namespace

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  *handle = new cublasContext;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  delete handle;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetProperty(libraryPropertyType property, int* value) {
  *value = property == MAJOR_VERSION ? CUBLAS_VER_MAJOR : 0;
  return CUBLAS_STATUS_SUCCESS;
}

const char* cublasGetStatusString(cublasStatus_t) { return "the stand-in refused the arguments"; }

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
  *handle = {stream, nullptr};
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void* workspace, size_t bytes) {
  const emulator::DeviceAccess access;
  if (uintptr_t(workspace) % 256 || !emulator::isOnDevice(workspace, bytes))
    return CUBLAS_STATUS_INVALID_VALUE;
  handle->workspace = workspace;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSgemmStridedBatched_64(cublasHandle_t handle, cublasOperation_t onA,
                                            cublasOperation_t onB, int64_t m, int64_t n, int64_t k,
                                            const float* alpha, const float* a, int64_t lda,
                                            long long strideA, const float* b, int64_t ldb, long long strideB,
                                            const float* beta, float* c, int64_t ldc, long long strideC,
                                            int64_t batches) {
  if (!handle->stream || !handle->workspace) return CUBLAS_STATUS_NOT_INITIALIZED;
  const cudaError_t status = emulator::enqueue(handle->stream, [=, alpha = *alpha, beta = *beta] {
    const emulator::DeviceAccess access;
    for (int64_t batch = 0; batch < batches; batch++) {
      float* result = c + batch * strideC;
      const Matrix left{a + batch * strideA, onA, m, k, lda}, right{b + batch * strideB, onB, k, n, ldb};
      const Matrix out{result, CUBLAS_OP_N, m, n, ldc};
      if (!left.isValid() || !right.isValid() || !out.isValid()) return cudaErrorInvalidValue;
      for (int64_t j = 0; j < n; j++) {
        for (int64_t i = 0; i < m; i++) {
          // One float32 chain: the least accurate order that the real library might choose.
          float total = 0;
          for (int64_t p = 0; p < k; p++) total += left.at(i, p) * right.at(p, j);
          result[i + j * ldc] = alpha * total + (beta == 0 ? 0 : beta * out.at(i, j));
        }
      }
    }
    return cudaSuccess;
  });
  return status == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE;
}

cublasStatus_t cublasSgemm_64(cublasHandle_t handle, cublasOperation_t onA, cublasOperation_t onB, int64_t m,
                              int64_t n, int64_t k, const float* alpha, const float* a, int64_t lda,
                              const float* b, int64_t ldb, const float* beta, float* c, int64_t ldc) {
  return cublasSgemmStridedBatched_64(handle, onA, onB, m, n, k, alpha, a, lda, 0, b, ldb, 0, beta, c, ldc, 0,
                                      1);
}
