# Builds the CPU backend alone. Asking for CUDA then gives FPROMPT_CUDA_ABSENT as the cause.
target_sources(fprompt PRIVATE native/cuda/absent.cpp)
set_source_files_properties(native/cuda/absent.cpp PROPERTIES
  COMPILE_DEFINITIONS FPROMPT_CUDA_ABSENT="${FPROMPT_CUDA_ABSENT}")
