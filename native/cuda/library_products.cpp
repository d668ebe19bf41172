#include "cuda/library_products.h"

#include "cuda/libraries.h"

namespace fprompt::cuda {
namespace {

constexpr float kOne = 1, kZero = 0;

cublasOperation_t operation(bool transposed) { return transposed ? CUBLAS_OP_T : CUBLAS_OP_N; }

}  // namespace

// cuBLAS is column-major, and so sees every matrix transposed: it is asked for out^T = b^T a^T.
void blasProducts(const Gemm& c, int64_t first, int64_t depth, int64_t pieces, float* out, Context& context) {
  const BlasLibrary& library = blasLibrary();
  const cublasOperation_t onA = operation(c.transposeA), onB = operation(c.transposeB);
  const int64_t aWidth = c.transposeA ? c.m : c.k, bWidth = c.transposeB ? c.k : c.n;
  const int64_t aStep = c.transposeA ? c.m : 1, bStep = c.transposeB ? 1 : c.n;
  const float *a = c.a + first * aStep, *b = c.b + first * bStep;
  if (pieces == 1) {
    check(library.cublasSgemm_64(context.blas(), onB, onA, c.n, c.m, depth, &kOne, b, bWidth, a, aWidth,
                                 &kZero, out, c.n),
          "cublasSgemm");
  } else {
    check(library.cublasSgemmStridedBatched_64(context.blas(), onB, onA, c.n, c.m, depth, &kOne, b, bWidth,
                                               depth * bStep, a, aWidth, depth * aStep, &kZero, out, c.n,
                                               c.m * c.n, pieces),
          "cublasSgemmStridedBatched");
  }
}

// Descriptors live on the host and are made for each call: the pool hands out the same addresses again
// for other matrices, so a preprocessed one could go stale.
void cusparseProduct(const Spmm& c, Context& context) {
  const SparseLibrary& library = sparseLibrary();
  const Pattern& p = c.pattern;

  cusparseConstSpMatDescr_t matrix;
  check(library.cusparseCreateConstCsr(&matrix, p.rows, p.columns, p.entries, p.rowStart, p.column, c.values,
                                       CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                                       CUDA_R_32F),
        "cusparseCreateConstCsr");
  const Owned<const cusparseSpMatDescr> ownedMatrix(matrix, library.cusparseDestroySpMat);

  cusparseConstDnMatDescr_t x;
  check(
      library.cusparseCreateConstDnMat(&x, p.columns, c.width, c.width, c.x, CUDA_R_32F, CUSPARSE_ORDER_ROW),
      "cusparseCreateConstDnMat");
  const Owned<const cusparseDnMatDescr> ownedX(x, library.cusparseDestroyDnMat);

  cusparseDnMatDescr_t out;
  check(library.cusparseCreateDnMat(&out, p.rows, c.width, c.width, c.out, CUDA_R_32F, CUSPARSE_ORDER_ROW),
        "cusparseCreateDnMat");
  const Owned<const cusparseDnMatDescr> ownedOut(out, library.cusparseDestroyDnMat);

  const auto call = [&](auto function, auto* buffer) {
    return function(context.sparse(), CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_NON_TRANSPOSE,
                    &kOne, matrix, x, &kZero, out, CUDA_R_32F, CUSPARSE_SPMM_CSR_ALG3, buffer);
  };
  size_t bytes = 0;
  check(call(library.cusparseSpMM_bufferSize, &bytes), "cusparseSpMM_bufferSize");
  const Owned<char> buffer = context.scratch<char>(int64_t(bytes));
  // Nothing promises that a beta of 0 clears a NaN left in the output.
  context.zero(c.out, p.rows * c.width);
  check(call(library.cusparseSpMM, buffer.get()), "cusparseSpMM");
}

}  // namespace fprompt::cuda
