#include "cuda/libraries.h"

#include <dlfcn.h>

#include <cstdlib>
#include <sstream>
#include <vector>

#include "cuda/status.h"

// In two levels, so that a name that is a macro gives the symbol it stands for.
#define QUOTED(name) #name
#define SYMBOL_OF(name) QUOTED(name)

namespace fprompt::cuda {
namespace {

// The folders in FPROMPT_CUDA_LIBRARIES, and then none, which means the toolkit's and the system's.
std::vector<std::string> placesToLook() {
  const char* setting = std::getenv("FPROMPT_CUDA_LIBRARIES");
  std::istringstream folders(setting ? setting : "");
  std::vector<std::string> places;
  for (std::string folder; std::getline(folders, folder, ':');) places.push_back(folder + "/");
  places.push_back("");
  return places;
}

// The first that `load` accepts. Its dependency goes first, since the system's loader does not look in our
// folders.
template <class Library>
Library firstLibrary(const std::string& name, int major, const std::string& dependency,
                     Library (*load)(void*)) {
  const std::vector<std::string> places = placesToLook();
  for (const std::string& place : places) {
    if (dlopen((place + dependency + ".so." + std::to_string(CUDART_VERSION / 1000)).c_str(), RTLD_NOW))
      break;
  }
  std::string missing, refused;
  for (const std::string& place : places) {
    void* library = dlopen((place + name + ".so." + std::to_string(major)).c_str(), RTLD_NOW);
    if (!library) {
      missing = dlerror();
      continue;
    }
    try {
      return load(library);
    } catch (const std::runtime_error& error) {
      refused = error.what();
      dlclose(library);
    }
  }
  throw std::runtime_error((refused.empty() ? missing : refused) + ". Install the libraries of CUDA " +
                           std::to_string(CUDART_VERSION / 1000) +
                           ", or name their folder in FPROMPT_CUDA_LIBRARIES.");
}

template <class Function>
void findFunction(void* library, const char* symbol, Function& function) {
  function = reinterpret_cast<Function>(dlsym(library, symbol));
  if (!function) throw std::runtime_error(dlerror());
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
BlasLibrary loadBlas(void* library) {
  BlasLibrary loaded;
  FPROMPT_BLAS_FUNCTIONS(X)
  loaded.version = versionFrom(loaded.cublasGetProperty);
  return loaded;
}

SparseLibrary loadSparse(void* library) {
  SparseLibrary loaded;
  FPROMPT_SPARSE_FUNCTIONS(X)
  loaded.version = versionFrom(loaded.cusparseGetProperty);
  // Toolkits 12 and 13 both call theirs libcusparse.so.12. That of 13 starts at 12.6.
  const bool isAfter12 = std::pair(loaded.version.major, loaded.version.minor) >= std::pair(12, 6);
  if (isAfter12 != (CUDART_VERSION >= 13000)) {
    throw std::runtime_error("cuSPARSE " + loaded.version.text() +
                             " belongs to another CUDA than this build does");
  }
  return loaded;
}
#undef X

}  // namespace

std::string Version::text() const {
  return std::to_string(major) + "." + std::to_string(minor) + "." + std::to_string(patch);
}

const BlasLibrary& blasLibrary() {
  static const BlasLibrary loaded = firstLibrary("libcublas", CUBLAS_VER_MAJOR, "libcublasLt", loadBlas);
  return loaded;
}

const SparseLibrary& sparseLibrary() {
  static const SparseLibrary loaded =
      firstLibrary("libcusparse", CUSPARSE_VER_MAJOR, "libnvJitLink", loadSparse);
  return loaded;
}

void check(cublasStatus_t status, const char* call) {
  if (status != CUBLAS_STATUS_SUCCESS) fail(call, blasLibrary().cublasGetStatusString(status));
}

void check(cusparseStatus_t status, const char* call) {
  if (status != CUSPARSE_STATUS_SUCCESS) fail(call, sparseLibrary().cusparseGetErrorString(status));
}

}  // namespace fprompt::cuda
