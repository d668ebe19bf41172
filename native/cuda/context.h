// What every kernel works with: the one stream, the libraries' handles, and scratch memory.
#pragma once

#include <functional>
#include <memory>
#include <tuple>

#include "buffer_pool.h"
#include "cuda/status.h"

struct cublasContext;
struct cusparseContext;

namespace fprompt::cuda {

// A handle of the runtime or of a library, with the function that destroys it.
template <class T>
using Owned = std::unique_ptr<T, std::function<void(T*)>>;

// Null when memory has run out.
void* allocateOnDevice(size_t bytes);

// A graph holds on to its kernels' addresses, so it keeps their scratch, and hands it out in the same order
// again.
struct KeptScratch {
  std::vector<Owned<char>> blocks;
  size_t used = 0;
};

// What cuSPARSE has worked out about a pattern.
struct PreparedProduct;

class Context {
 public:
  explicit Context(const std::string& spmm);

  void share(BufferPool& pool) { pool_ = &pool; }

  cudaStream_t stream() const { return stream_.get(); }
  cublasContext* blas() const { return blas_.get(); }

  // Null where sparse products use the row-wise kernel.
  cusparseContext* sparse() const { return sparse_.get(); }

  // Memory from the tensors' pool. Work on one stream runs in order, so it may be dropped as soon as its last
  // kernel is launched.
  template <class T>
  Owned<T> reserve(int64_t count) {
    const size_t bytes = size_t(count) * sizeof(T);
    return {static_cast<T*>(pool_->take(bytes)),
            [this, bytes](T* memory) { pool_->giveBack(memory, bytes); }};
  }

  // The same, for the length of one command.
  template <class T>
  Owned<T> scratch(int64_t count) {
    if (!kept) return reserve<T>(count);
    if (kept->used == kept->blocks.size()) kept->blocks.push_back(reserve<char>(count * int64_t(sizeof(T))));
    return {reinterpret_cast<T*>(kept->blocks[kept->used++].get()), [](T*) {}};
  }

  // Set while a recording's commands are launched.
  KeptScratch* kept = nullptr;

  // By the addresses of the pattern's row starts and columns, its own number of columns, and the width of x.
  std::map<std::tuple<const void*, const void*, int64_t, int64_t>, Owned<PreparedProduct>> products;

  void zero(float* values, int64_t count);

  Settings describe() const;

 private:
  void openBlas();
  void openSparse();

  Owned<CUstream_st> stream_;
  BufferPool* pool_ = nullptr;
  Owned<char> blasWorkspace_;
  Owned<cublasContext> blas_;
  Owned<cusparseContext> sparse_;
};

// Defined once per command, in kernels/. It is hidden so that a missing one fails the link.
template <class Command>
__attribute__((visibility("hidden"))) void kernel(const Command& command, Context& context);

}  // namespace fprompt::cuda
