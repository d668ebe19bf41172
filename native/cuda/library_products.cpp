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

struct PreparedProduct {
  Owned<cusparseSpMatDescr> matrix;
  Owned<cusparseDnMatDescr> x, out;
  // Holds what preprocessing found, so nothing else may touch it.
  Owned<char> buffer;

  // The size query, the preprocessing and the product take the same arguments.
  template <class Function, class Last>
  cusparseStatus_t call(Function function, Context& context, Last* last) const {
    return function(context.sparse(), CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_NON_TRANSPOSE,
                    &kOne, matrix.get(), x.get(), &kZero, out.get(), CUDA_R_32F, CUSPARSE_SPMM_CSR_ALG3,
                    last);
  }
};

namespace {

// Only descriptors that are not const can be pointed at other values. cuSPARSE writes to `out` alone.
template <class T>
T* writable(const T* memory) {
  return const_cast<T*>(memory);
}

Owned<cusparseDnMatDescr> describeDense(int64_t rows, int64_t width, const float* values) {
  const SparseLibrary& library = sparseLibrary();
  cusparseDnMatDescr_t matrix;
  check(library.cusparseCreateDnMat(&matrix, rows, width, width, writable(values), CUDA_R_32F,
                                    CUSPARSE_ORDER_ROW),
        "cusparseCreateDnMat");
  return {matrix, library.cusparseDestroyDnMat};
}

Owned<PreparedProduct> prepare(const Spmm& c, Context& context) {
  const SparseLibrary& library = sparseLibrary();
  const Pattern& p = c.pattern;
  Owned<PreparedProduct> product(new PreparedProduct, std::default_delete<PreparedProduct>());

  cusparseSpMatDescr_t matrix;
  check(library.cusparseCreateCsr(&matrix, p.rows, p.columns, p.entries, writable(p.rowStart),
                                  writable(p.column), writable(c.values), CUSPARSE_INDEX_32I,
                                  CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F),
        "cusparseCreateCsr");
  product->matrix = {matrix, library.cusparseDestroySpMat};
  product->x = describeDense(p.columns, c.width, c.x);
  product->out = describeDense(p.rows, c.width, c.out);

  size_t bytes = 0;
  check(product->call(library.cusparseSpMM_bufferSize, context, &bytes), "cusparseSpMM_bufferSize");
  product->buffer = context.reserve<char>(int64_t(bytes));
  check(product->call(library.cusparseSpMM_preprocess, context, product->buffer.get()),
        "cusparseSpMM_preprocess");
  return product;
}

}  // namespace

// A pattern is prepared once for each width. The backend forgets that when the pattern's indices are freed.
void cusparseProduct(const Spmm& c, Context& context) {
  const SparseLibrary& library = sparseLibrary();
  Owned<PreparedProduct>& product =
      context.products[{c.pattern.rowStart, c.pattern.column, c.pattern.columns, c.width}];
  if (!product) product = prepare(c, context);
  check(library.cusparseSpMatSetValues(product->matrix.get(), writable(c.values)), "cusparseSpMatSetValues");
  check(library.cusparseDnMatSetValues(product->x.get(), writable(c.x)), "cusparseDnMatSetValues");
  check(library.cusparseDnMatSetValues(product->out.get(), c.out), "cusparseDnMatSetValues");
  // Nothing promises that a beta of 0 clears a NaN left in the output.
  context.zero(c.out, c.pattern.rows * c.width);
  check(product->call(library.cusparseSpMM, context, product->buffer.get()), "cusparseSpMM");
}

}  // namespace fprompt::cuda
