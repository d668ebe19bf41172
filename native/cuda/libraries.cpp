#include "cuda/libraries.h"

#include <dlfcn.h>

#include <cstdlib>
#include <sstream>

#include "cuda/status.h"

// In two levels, so that a name that is a macro gives the symbol it stands for.
#define QUOTED(name) #name
#define SYMBOL_OF(name) QUOTED(name)

namespace fprompt::cuda {
namespace {

// From the folders in FPROMPT_CUDA_LIBRARIES, or else from the toolkit's and the system's.
void* tryToOpen(const std::string& file) {
  const char* setting = std::getenv("FPROMPT_CUDA_LIBRARIES");
  std::istringstream folders(setting ? setting : "");
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (void* library = dlopen((folder + "/" + file).c_str(), RTLD_NOW)) return library;
  }
  return dlopen(file.c_str(), RTLD_NOW);
}

// The dependency goes first, since the system's loader does not look in our folders for it.
void* openLibrary(const std::string& name, int major, const std::string& dependency) {
  tryToOpen(dependency + ".so." + std::to_string(CUDART_VERSION / 1000));
  if (void* library = tryToOpen(name + ".so." + std::to_string(major))) return library;
  throw std::runtime_error(std::string(dlerror()) +
                           ". Install the CUDA Toolkit's libraries, or name their folder in "
                           "FPROMPT_CUDA_LIBRARIES.");
}

template <class Function>
void findFunction(void* library, const char* symbol, Function& function) {
  function = reinterpret_cast<Function>(dlsym(library, symbol));
  if (!function) throw std::runtime_error(std::string(dlerror()) + ". Install CUDA 12 or later.");
}

template <class Status>
Version versionFrom(Status (*getProperty)(libraryPropertyType, int*)) {
  const auto part = [&](libraryPropertyType property) {
    int value = 0;
    if (getProperty(property, &value) != Status{}) fail("Loading a CUDA library", "it gives no version");
    return value;
  };
  return {part(MAJOR_VERSION), part(MINOR_VERSION), part(PATCH_LEVEL)};
}

#define X(name) findFunction(library, SYMBOL_OF(name), loaded.name);
BlasLibrary loadBlas() {
  void* library = openLibrary("libcublas", CUBLAS_VER_MAJOR, "libcublasLt");
  BlasLibrary loaded;
  FPROMPT_BLAS_FUNCTIONS(X)
  loaded.version = versionFrom(loaded.cublasGetProperty);
  return loaded;
}

SparseLibrary loadSparse() {
  void* library = openLibrary("libcusparse", CUSPARSE_VER_MAJOR, "libnvJitLink");
  SparseLibrary loaded;
  FPROMPT_SPARSE_FUNCTIONS(X)
  loaded.version = versionFrom(loaded.cusparseGetProperty);
  return loaded;
}
#undef X

}  // namespace

std::string Version::text() const {
  return std::to_string(major) + "." + std::to_string(minor) + "." + std::to_string(patch);
}

const BlasLibrary& blasLibrary() {
  static const BlasLibrary loaded = loadBlas();
  return loaded;
}

const SparseLibrary& sparseLibrary() {
  static const SparseLibrary loaded = loadSparse();
  return loaded;
}

void check(cublasStatus_t status, const char* call) {
  if (status != CUBLAS_STATUS_SUCCESS) fail(call, blasLibrary().cublasGetStatusString(status));
}

void check(cusparseStatus_t status, const char* call) {
  if (status != CUSPARSE_STATUS_SUCCESS) fail(call, sparseLibrary().cusparseGetErrorString(status));
}

}  // namespace fprompt::cuda
