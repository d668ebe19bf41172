// Stands in for cuSPARSE, behind NVIDIA's own declarations, and promises no more than its manual does.
#include <cusparse.h>

#include <cstring>

#include "emulator.h"

struct cusparseContext {
  cudaStream_t stream = nullptr;
};

struct cusparseSpMatDescr {
  int64_t rows, columns, entries;
  const int32_t *rowStart, *column;
  const float* values;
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

cusparseStatus_t cusparseCreateConstCsr(cusparseConstSpMatDescr_t* matrix, int64_t rows, int64_t columns,
                                        int64_t entries, const void* rowStart, const void* column,
                                        const void* values, cusparseIndexType_t startType,
                                        cusparseIndexType_t columnType, cusparseIndexBase_t base,
                                        cudaDataType type) {
  *matrix = new cusparseSpMatDescr{rows,
                                   columns,
                                   entries,
                                   static_cast<const int32_t*>(rowStart),
                                   static_cast<const int32_t*>(column),
                                   static_cast<const float*>(values)};
  return acceptIf(startType == CUSPARSE_INDEX_32I && columnType == CUSPARSE_INDEX_32I &&
                  base == CUSPARSE_INDEX_BASE_ZERO && type == CUDA_R_32F && holds(rowStart, rows + 1) &&
                  holds(column, entries) && holds(values, entries));
}

cusparseStatus_t cusparseCreateDnMat(cusparseDnMatDescr_t* matrix, int64_t rows, int64_t columns,
                                     int64_t leading, void* values, cudaDataType type,
                                     cusparseOrder_t order) {
  *matrix = new cusparseDnMatDescr{rows, columns, leading, static_cast<float*>(values)};
  return acceptIf(type == CUDA_R_32F && order == CUSPARSE_ORDER_ROW && leading >= columns &&
                  holds(values, rows * leading));
}

cusparseStatus_t cusparseCreateConstDnMat(cusparseConstDnMatDescr_t* matrix, int64_t rows, int64_t columns,
                                          int64_t leading, const void* values, cudaDataType type,
                                          cusparseOrder_t order) {
  return cusparseCreateDnMat(const_cast<cusparseDnMatDescr_t*>(matrix), rows, columns, leading,
                             const_cast<void*>(values), type, order);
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
  *bytes = 4 * (a->entries + c->columns);
  return acceptIf(handle->stream && onA == CUSPARSE_OPERATION_NON_TRANSPOSE && onB == onA &&
                  type == CUDA_R_32F && algorithm == CUSPARSE_SPMM_CSR_ALG3 && a->rows == c->rows &&
                  a->columns == b->rows && b->columns == c->columns);
}

cusparseStatus_t cusparseSpMM(cusparseHandle_t handle, cusparseOperation_t onA, cusparseOperation_t onB,
                              const void* alpha, cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b,
                              const void* beta, cusparseDnMatDescr_t c, cudaDataType type,
                              cusparseSpMMAlg_t algorithm, void* buffer) {
  size_t bytes;
  const cusparseStatus_t status =
      cusparseSpMM_bufferSize(handle, onA, onB, alpha, a, b, beta, c, type, algorithm, &bytes);
  if (status != CUSPARSE_STATUS_SUCCESS || !holds(buffer, bytes / 4)) return CUSPARSE_STATUS_INVALID_VALUE;

  const emulator::DeviceAccess access;
  std::memset(buffer, 0xff, bytes);
  for (int64_t row = 0; row < a->rows; row++) {
    for (int64_t k = 0; k < c->columns; k++) {
      double total = 0;
      for (int64_t entry = a->rowStart[row]; entry < a->rowStart[row + 1]; entry++) {
        total += a->values[entry] * b->values[a->column[entry] * b->leading + k];
      }
      // The output is read even where beta is 0.
      float& out = c->values[row * c->leading + k];
      out = *static_cast<const float*>(alpha) * float(total) + *static_cast<const float*>(beta) * out;
    }
  }
  return CUSPARSE_STATUS_SUCCESS;
}
