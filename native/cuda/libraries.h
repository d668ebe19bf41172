// cuBLAS and cuSPARSE, loaded on first use, so that the addon itself loads on a machine without them.
#pragma once

#include <cublas_v2.h>
#include <cusparse.h>

#include <string>

// Several of these names are macros for versioned symbols, and members are renamed along with them.
#define FPROMPT_BLAS_FUNCTIONS(X) \
  X(cublasCreate)                 \
  X(cublasDestroy)                \
  X(cublasGetProperty)            \
  X(cublasGetStatusString)        \
  X(cublasSetStream)              \
  X(cublasSetWorkspace)           \
  X(cublasSgemm_64)               \
  X(cublasSgemmStridedBatched_64)

#define FPROMPT_SPARSE_FUNCTIONS(X) \
  X(cusparseCreate)                 \
  X(cusparseDestroy)                \
  X(cusparseGetProperty)            \
  X(cusparseGetErrorString)         \
  X(cusparseSetStream)              \
  X(cusparseCreateCsr)              \
  X(cusparseCreateDnMat)            \
  X(cusparseDestroySpMat)           \
  X(cusparseDestroyDnMat)           \
  X(cusparseSpMatSetValues)         \
  X(cusparseDnMatSetValues)         \
  X(cusparseSpMM_bufferSize)        \
  X(cusparseSpMM_preprocess)        \
  X(cusparseSpMM)

namespace fprompt::cuda {

struct Version {
  int major, minor, patch;

  std::string text() const;
};

#define X(name) decltype(&::name) name;
struct BlasLibrary {
  FPROMPT_BLAS_FUNCTIONS(X)
  Version version;
};

struct SparseLibrary {
  FPROMPT_SPARSE_FUNCTIONS(X)
  Version version;
};
#undef X

// Each throws if its library cannot be loaded.
const BlasLibrary& blasLibrary();
const SparseLibrary& sparseLibrary();

void check(cublasStatus_t status, const char* call);
void check(cusparseStatus_t status, const char* call);

}  // namespace fprompt::cuda
