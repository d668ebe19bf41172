# Adds the CUDA backend, compiled by the host compiler against the emulator.
function(add_stand_in name)
  list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/)
  add_library(${name} SHARED ${ARGN})
  target_include_directories(${name} SYSTEM PRIVATE ${FPROMPT_CUDA_INCLUDE} ${FPROMPT_LIBRARY_INCLUDE})
  # Fortified builds refuse a jump to another stack.
  target_compile_options(${name} PRIVATE -U_FORTIFY_SOURCE)
  set_target_properties(${name} PROPERTIES CXX_VISIBILITY_PRESET default)
endfunction()

add_stand_in(emulator threads.cpp runtime.cpp)
target_link_libraries(fprompt PRIVATE emulator)

# The backend finds these two as it finds the real ones: by name, through FPROMPT_CUDA_LIBRARIES.
function(add_library_stand_in name header)
  add_stand_in(${name} ${name}.cpp)
  file(STRINGS ${FPROMPT_LIBRARY_INCLUDE}/${header} line REGEX "^#define CU[A-Z]+_VER_MAJOR ")
  string(REGEX MATCH "[0-9]+" major "${line}")
  set_target_properties(${name} PROPERTIES SOVERSION ${major} LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/libraries)
  target_link_libraries(${name} PRIVATE emulator)
endfunction()

add_library_stand_in(cublas cublas_api.h)
add_library_stand_in(cusparse cusparse.h)

include(native/cuda/sources.cmake)
set_source_files_properties(${CUDA_DEVICE_SOURCES} PROPERTIES LANGUAGE CXX)
target_include_directories(cuda_backend BEFORE PRIVATE ${CMAKE_CURRENT_LIST_DIR})
target_compile_definitions(cuda_backend PRIVATE FPROMPT_CUDA_ARCHITECTURES="the emulator")
# A GPU faults on a misaligned load, where this processor would let it pass.
target_compile_options(cuda_backend PRIVATE -x c++ -O1 -Wno-unknown-pragmas
                       -fsanitize=alignment -fsanitize-undefined-trap-on-error)
