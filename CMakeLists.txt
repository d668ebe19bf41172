cmake_minimum_required(VERSION 3.18)
project(fprompt LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-fno-math-errno>")
include_directories(native)
find_package(Threads REQUIRED)

file(GLOB ADDON_SOURCES CONFIGURE_DEPENDS native/*.cpp native/cpu/*.cpp)
add_library(fprompt SHARED ${ADDON_SOURCES} ${CMAKE_JS_SRC})
set_target_properties(fprompt PROPERTIES PREFIX "" SUFFIX ".node")
target_include_directories(fprompt SYSTEM PRIVATE ${CMAKE_JS_INC})
target_compile_definitions(fprompt PRIVATE NAPI_CPP_EXCEPTIONS NODE_ADDON_API_CPP_EXCEPTIONS_ALL
                                           NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS)
target_link_libraries(fprompt PRIVATE ${CMAKE_JS_LIB} Threads::Threads)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # The thread pool outlives the worker that loaded the addon, so its code must stay mapped.
  target_link_options(fprompt PRIVATE "LINKER:-z,nodelete")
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
  add_kernels(avx512 -mavx512f -mavx512dq -mavx512vl -mfma)
endif()

# scripts/build-addon.mjs looks for CUDA, and names the recipe that fits what it found.
set(FPROMPT_CUDA_RECIPE native/cuda/absent.cmake CACHE STRING "The file that adds the CUDA backend")
include(${FPROMPT_CUDA_RECIPE})
