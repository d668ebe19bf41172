# Adds the CUDA backend, compiled by nvcc. Its runtime is linked statically and needs no driver to load.
enable_language(CUDA)
# CMake before 3.25.2 does not know that nvcc has C++20.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)

include(native/cuda/sources.cmake)
string(REPLACE "-real" "" ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES}")
string(REGEX REPLACE "([0-9]+)" "sm_\\1" ARCHITECTURES "${ARCHITECTURES}")
string(REPLACE ";" " " ARCHITECTURES "${ARCHITECTURES}")
target_compile_definitions(cuda_backend PRIVATE FPROMPT_CUDA_ARCHITECTURES="${ARCHITECTURES}")
# A call from a kernel into host code is a warning by default, and a fault on the GPU.
target_compile_options(cuda_backend PRIVATE
  "$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda;--expt-relaxed-constexpr;-lineinfo;-Werror=cross-execution-space-call>")
# dlopen looks for cuBLAS and cuSPARSE in the toolkit that built the addon.
set_property(TARGET fprompt APPEND PROPERTY BUILD_RPATH "${FPROMPT_CUDA_INCLUDE}/../lib")
