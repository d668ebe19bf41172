# The CUDA backend's sources, for whichever compiler takes them.
file(GLOB CUDA_HOST_SOURCES CONFIGURE_DEPENDS native/cuda/*.cpp)
list(FILTER CUDA_HOST_SOURCES EXCLUDE REGEX "absent.cpp$")
file(GLOB_RECURSE CUDA_DEVICE_SOURCES CONFIGURE_DEPENDS native/cuda/*.cu)

add_library(cuda_backend OBJECT ${CUDA_HOST_SOURCES} ${CUDA_DEVICE_SOURCES})
target_include_directories(cuda_backend SYSTEM PRIVATE ${FPROMPT_CUDA_INCLUDE} ${FPROMPT_LIBRARY_INCLUDE})
target_link_libraries(fprompt PRIVATE cuda_backend ${CMAKE_DL_LIBS})
