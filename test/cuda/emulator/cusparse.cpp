// Stands in for cuSPARSE, behind NVIDIA's own declarations, and promises no more than its manual does.
#include <cusparse.h>

#include <algorithm>
#include <vector>

#include "emulator.h"

struct cusparseContext {
  cudaStream_t stream = nullptr;
};

struct cusparseSpMatDescr {
  int64_t rows, columns, entries;
  const int32_t *rowStart, *column;
  const float* values;
  const void* preprocessedIn = nullptr;
};

struct cusparseDnMatDescr {
  int64_t rows, columns, leading;
  float* values;
};

namespace {

cusparseStatus_t acceptIf(bool valid) {
  return valid ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_INVALID_VALUE;
}

// All elements here take four bytes.
bool holds(const void* memory, int64_t count) {
  const emulator::DeviceAccess access;
  return count > 0 && uintptr_t(memory) % 16 == 0 && emulator::isOnDevice(memory, count * 4);
}

// The manual covers no row that holds a column twice.
bool hasDistinctColumns(const cusparseSpMatDescr& a) {
  std::vector<int64_t> lastRow(a.columns, -1);
  for (int64_t row = 0; row < a.rows; row++) {
    for (int64_t entry = a.rowStart[row]; entry < a.rowStart[row + 1]; entry++) {
      if (lastRow[a.column[entry]] == row) return false;
      lastRow[a.column[entry]] = row;
    }
  }
  return true;
}

// Preprocessing leaves a copy of the pattern in the buffer, which shows if either changes afterwards.
bool isPreprocessed(const cusparseSpMatDescr& a, const void* buffer) {
  const int32_t* copy = static_cast<const int32_t*>(buffer);
  return a.preprocessedIn == buffer && std::equal(a.column, a.column + a.entries, copy) &&
         std::equal(a.rowStart, a.rowStart + a.rows + 1, copy + a.entries);
}

}  // namespace

cusparseStatus_t cusparseCreate(cusparseHandle_t* handle) {
  *handle = new cusparseContext;
  return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseDestroy(cusparseHandle_t handle) {
  delete handle;
  return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseGetProperty(libraryPropertyType property, int* value) {
  const int parts[] = {CUSPARSE_VER_MAJOR, emulator::setting("EMULATOR_CUSPARSE_MINOR", 7), 0};
  *value = parts[property];
  return CUSPARSE_STATUS_SUCCESS;
}

const char* cusparseGetErrorString(cusparseStatus_t) { return "the stand-in refused the arguments"; }

cusparseStatus_t cusparseSetStream(cusparseHandle_t handle, cudaStream_t stream) {
  handle->stream = stream;
  return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseCreateCsr(cusparseSpMatDescr_t* matrix, int64_t rows, int64_t columns,
                                   int64_t entries, void* rowStart, void* column, void* values,
                                   cusparseIndexType_t startType, cusparseIndexType_t columnType,
                                   cusparseIndexBase_t base, cudaDataType type) {
  *matrix = new cusparseSpMatDescr{rows,
                                   columns,
                                   entries,
                                   static_cast<const int32_t*>(rowStart),
                                   static_cast<const int32_t*>(column),
                                   static_cast<const float*>(values)};
  return acceptIf(startType == CUSPARSE_INDEX_32I && columnType == CUSPARSE_INDEX_32I &&
                  base == CUSPARSE_INDEX_BASE_ZERO && type == CUDA_R_32F && holds(rowStart, rows + 1) &&
                  holds(column, entries) && holds(values, entries) && entries <= rows * columns);
}

cusparseStatus_t cusparseCreateDnMat(cusparseDnMatDescr_t* matrix, int64_t rows, int64_t columns,
                                     int64_t leading, void* values, cudaDataType type,
                                     cusparseOrder_t order) {
  *matrix = new cusparseDnMatDescr{rows, columns, leading, static_cast<float*>(values)};
  return acceptIf(type == CUDA_R_32F && order == CUSPARSE_ORDER_ROW && leading >= columns &&
                  holds(values, rows * leading));
}

cusparseStatus_t cusparseSpMatSetValues(cusparseSpMatDescr_t matrix, void* values) {
  matrix->values = static_cast<float*>(values);
  return acceptIf(holds(values, matrix->entries));
}

cusparseStatus_t cusparseDnMatSetValues(cusparseDnMatDescr_t matrix, void* values) {
  matrix->values = static_cast<float*>(values);
  return acceptIf(holds(values, matrix->rows * matrix->leading));
}

cusparseStatus_t cusparseDestroySpMat(cusparseConstSpMatDescr_t matrix) {
  delete matrix;
  return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseDestroyDnMat(cusparseConstDnMatDescr_t matrix) {
  delete matrix;
  return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseSpMM_bufferSize(cusparseHandle_t handle, cusparseOperation_t onA,
                                         cusparseOperation_t onB, const void*, cusparseConstSpMatDescr_t a,
                                         cusparseConstDnMatDescr_t b, const void*, cusparseDnMatDescr_t c,
                                         cudaDataType type, cusparseSpMMAlg_t algorithm, size_t* bytes) {
  *bytes = 4 * (a->entries + a->rows + 1);
  return acceptIf(handle->stream && onA == CUSPARSE_OPERATION_NON_TRANSPOSE && onB == onA &&
                  type == CUDA_R_32F && algorithm == CUSPARSE_SPMM_CSR_ALG3 && a->rows == c->rows &&
                  a->columns == b->rows && b->columns == c->columns);
}

cusparseStatus_t cusparseSpMM_preprocess(cusparseHandle_t handle, cusparseOperation_t onA,
                                         cusparseOperation_t onB, const void* alpha,
                                         cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b,
                                         const void* beta, cusparseDnMatDescr_t c, cudaDataType type,
                                         cusparseSpMMAlg_t algorithm, void* buffer) {
  size_t bytes;
  const cusparseStatus_t status =
      cusparseSpMM_bufferSize(handle, onA, onB, alpha, a, b, beta, c, type, algorithm, &bytes);
  if (status != CUSPARSE_STATUS_SUCCESS || !holds(buffer, bytes / 4)) return CUSPARSE_STATUS_INVALID_VALUE;

  const emulator::DeviceAccess access;
  std::copy_n(a->rowStart, a->rows + 1, std::copy_n(a->column, a->entries, static_cast<int32_t*>(buffer)));
  const_cast<cusparseSpMatDescr_t>(a)->preprocessedIn = buffer;
  return acceptIf(hasDistinctColumns(*a) && !emulator::setting("EMULATOR_REFUSE_PREPROCESSING", 0));
}

cusparseStatus_t cusparseSpMM(cusparseHandle_t handle, cusparseOperation_t onA, cusparseOperation_t onB,
                              const void* alpha, cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b,
                              const void* beta, cusparseDnMatDescr_t c, cudaDataType type,
                              cusparseSpMMAlg_t algorithm, void* buffer) {
  size_t bytes;
  const cusparseStatus_t status =
      cusparseSpMM_bufferSize(handle, onA, onB, alpha, a, b, beta, c, type, algorithm, &bytes);
  if (status != CUSPARSE_STATUS_SUCCESS) return status;

  const float scale = *static_cast<const float*>(alpha), kept = *static_cast<const float*>(beta);
  const auto multiply = [=, a = *a, b = *b, c = *c] {
    if (!holds(buffer, bytes / 4)) return cudaErrorInvalidValue;
    const emulator::DeviceAccess access;
    if (!isPreprocessed(a, buffer)) return cudaErrorInvalidValue;
    for (int64_t row = 0; row < a.rows; row++) {
      for (int64_t k = 0; k < c.columns; k++) {
        double total = 0;
        for (int64_t entry = a.rowStart[row]; entry < a.rowStart[row + 1]; entry++) {
          total += a.values[entry] * b.values[a.column[entry] * b.leading + k];
        }
        // The output is read even where beta is 0.
        float& out = c.values[row * c.leading + k];
        out = scale * float(total) + kept * out;
      }
    }
    return cudaSuccess;
  };
  return acceptIf(emulator::enqueue(handle->stream, multiply) == cudaSuccess);
}
