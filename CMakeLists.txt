# scripts/compile.mjs configures this, for a local build and for each prebuilt one.
cmake_minimum_required(VERSION 3.18)
project(fprompt LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-fno-math-errno>")
include_directories(native)

file(GLOB ADDON_SOURCES CONFIGURE_DEPENDS native/*.cpp native/cpu/*.cpp)
if(EMSCRIPTEN)
  include(native/wasm/module.cmake)
else()
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  find_package(Threads REQUIRED)
  add_library(fprompt MODULE ${ADDON_SOURCES})
  set_target_properties(fprompt PROPERTIES PREFIX "" SUFFIX ".node")
  target_link_libraries(fprompt PRIVATE Threads::Threads)
endif()
target_include_directories(fprompt SYSTEM PRIVATE ${FPROMPT_NODE_HEADERS})
target_compile_definitions(fprompt PRIVATE NAPI_VERSION=8 NAPI_CPP_EXCEPTIONS NODE_ADDON_API_CPP_EXCEPTIONS_ALL
                                           NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # The thread pool outlives the worker that loaded the addon, so its code must stay mapped.
  target_link_options(fprompt PRIVATE "LINKER:-z,nodelete")
elseif(APPLE)
  # Node supplies its API when it loads the addon.
  target_link_options(fprompt PRIVATE "LINKER:-undefined,dynamic_lookup")
endif()

# The SIMD kernels are written once and compiled once per instruction set.
file(GLOB KERNEL_SOURCES CONFIGURE_DEPENDS native/cpu/kernels/*.cpp)
function(add_kernels isa)
  add_library(kernels_${isa} OBJECT ${KERNEL_SOURCES})
  target_compile_options(kernels_${isa} PRIVATE -ffp-contract=fast ${ARGN})
  target_link_libraries(fprompt PRIVATE kernels_${isa})
endfunction()

add_kernels(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_kernels(avx2 -mavx2 -mfma)
  add_kernels(avx512 -mavx512f -mavx512dq -mavx512vl -mfma ${FPROMPT_AVX512_FLAGS})
endif()

# scripts/build-addon.mjs looks for CUDA, and names the recipe that fits what it found.
set(FPROMPT_CUDA_RECIPE native/cuda/absent.cmake CACHE STRING "The file that adds the CUDA backend")
include(${FPROMPT_CUDA_RECIPE})
