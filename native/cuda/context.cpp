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

Context::Context(Backend& memory, const std::string& spmm) : pool_(memory, SIZE_MAX) {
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
  blasWorkspace_ = scratch<char>(kBlasWorkspaceBytes);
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
