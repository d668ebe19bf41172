// Marks a function that both the CPU and the CUDA backend compile.
#pragma once

#ifdef __CUDACC__
#define SHARED __host__ __device__ __forceinline__
#else
#define SHARED inline __attribute__((always_inline))
#endif
