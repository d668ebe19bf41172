// What every kernel works with: the one stream, the libraries' handles, and scratch memory.
#pragma once

#include <functional>
#include <memory>

#include "buffer_pool.h"
#include "cuda/status.h"

struct cublasContext;
struct cusparseContext;

namespace fprompt::cuda {

// A handle of the runtime or of a library, with the function that destroys it.
template <class T>
using Owned = std::unique_ptr<T, std::function<void(T*)>>;

class Context {
 public:
  Context(Backend& memory, const std::string& spmm);

  cudaStream_t stream() const { return stream_.get(); }
  cublasContext* blas() const { return blas_.get(); }

  // Null where sparse products use the row-wise kernel.
  cusparseContext* sparse() const { return sparse_.get(); }

  // Work on one stream runs in order, so this may be dropped as soon as its last kernel is launched.
  template <class T>
  Owned<T> scratch(int64_t count) {
    const size_t bytes = size_t(count) * sizeof(T);
    return {static_cast<T*>(pool_.take(bytes)), [this, bytes](T* memory) { pool_.giveBack(memory, bytes); }};
  }

  void zero(float* values, int64_t count);

  Settings describe() const;

 private:
  void openBlas();
  void openSparse();

  Owned<CUstream_st> stream_;
  BufferPool pool_;
  Owned<char> blasWorkspace_;
  Owned<cublasContext> blas_;
  Owned<cusparseContext> sparse_;
};

// Defined once per command, in kernels/. It is hidden so that a missing one fails the link.
template <class Command>
__attribute__((visibility("hidden"))) void kernel(const Command& command, Context& context);

}  // namespace fprompt::cuda
