#include "cuda/context.h"

#include "cuda/libraries.h"

namespace fprompt::cuda {
namespace {

// With a workspace of its own, cuBLAS picks the same algorithm on every run. NVIDIA advises this size.
constexpr int64_t kBlasWorkspaceBytes = 32 << 20;

// CSR_ALG3 has always promised the same bits on every run, and has kept the promise since 12.7.
bool isDeterministic(const Version& cusparse) {
  return std::pair(cusparse.major, cusparse.minor) >= std::pair(12, 7);
}

bool usesCusparse(const std::string& spmm) {
  if (spmm == "cusparse" || spmm == "rowwise") return spmm == "cusparse";
  if (spmm != "auto") throw std::invalid_argument("spmm must be auto, cusparse or rowwise.");
  try {
    return isDeterministic(sparseLibrary().version);
  } catch (const std::runtime_error&) {
    return false;
  }
}

}  // namespace

void* allocateOnDevice(size_t bytes) {
  void* memory = nullptr;
  const cudaError_t status = cudaMalloc(&memory, bytes);
  if (status == cudaErrorMemoryAllocation) {
    // The pool tries again, and a library must not find this error pending.
    cudaGetLastError();
    return nullptr;
  }
  check(status, "cudaMalloc");
  return memory;
}

Context::Context(const std::string& spmm) {
  cudaStream_t created;
  check(cudaStreamCreateWithFlags(&created, cudaStreamNonBlocking), "cudaStreamCreateWithFlags");
  stream_ = {created, cudaStreamDestroy};
  openBlas();
  if (usesCusparse(spmm)) openSparse();
}

void Context::openBlas() {
  const BlasLibrary& library = blasLibrary();
  cublasHandle_t created;
  check(library.cublasCreate(&created), "cublasCreate");
  blas_ = {created, library.cublasDestroy};
  // In this order: setting the stream resets the workspace.
  check(library.cublasSetStream(blas(), stream()), "cublasSetStream");
  blasWorkspace_ = {static_cast<char*>(allocateOnDevice(kBlasWorkspaceBytes)), cudaFree};
  if (!blasWorkspace_) throw std::bad_alloc();
  check(library.cublasSetWorkspace(blas(), blasWorkspace_.get(), kBlasWorkspaceBytes), "cublasSetWorkspace");
}

void Context::openSparse() {
  const SparseLibrary& library = sparseLibrary();
  cusparseHandle_t created;
  check(library.cusparseCreate(&created), "cusparseCreate");
  sparse_ = {created, library.cusparseDestroy};
  check(library.cusparseSetStream(sparse(), stream()), "cusparseSetStream");
}

void Context::zero(float* values, int64_t count) {
  check(cudaMemsetAsync(values, 0, size_t(count) * sizeof(float), stream()), "cudaMemsetAsync");
}

Settings Context::describe() const {
  Settings description{{"cublas", blasLibrary().version.text()}, {"spmm", sparse_ ? "cusparse" : "rowwise"}};
  if (sparse_) description["cusparse"] = sparseLibrary().version.text();
  description["deterministic"] = !sparse_ || isDeterministic(sparseLibrary().version) ? "yes" : "no";
  return description;
}

}  // namespace fprompt::cuda
