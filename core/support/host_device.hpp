#pragma once

// glm looks for CUDA_VERSION before it marks its functions for the device.
#ifdef __CUDACC__
#include <cuda.h>
#define VL_KERNEL __host__ __device__ __forceinline__
#define VL_KERNEL_CALL inline __host__ __device__ __noinline__
#else
#define VL_KERNEL inline __attribute__((always_inline))
#define VL_KERNEL_CALL inline
#endif

#ifdef __CUDA_ARCH__
#define VL_UNROLL _Pragma("unroll")
#define VL_NO_UNROLL _Pragma("unroll 1")
#elif defined(__CUDACC__)
#define VL_UNROLL
#define VL_NO_UNROLL
#else
#define VL_UNROLL _Pragma("GCC unroll 8")
#define VL_NO_UNROLL
#endif

#include <glm/glm.hpp>
