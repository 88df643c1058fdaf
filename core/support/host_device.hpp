#pragma once

// glm looks for CUDA_VERSION before it marks its functions for the device.
#ifdef __CUDACC__
#include <cuda.h>
#define VL_KERNEL __host__ __device__ __forceinline__
#define VL_KERNEL_CALL inline __host__ __device__ __noinline__
// These three mark the marcher's functions, which work on lanes: a thread's one ray, or a vector's several.
#define VL_LANES __device__ __forceinline__
#define VL_LANES_CALL inline __device__ __noinline__
#define VL_LANES_CALL_ON_CPU __device__ __forceinline__
#else
#define VL_KERNEL inline __attribute__((always_inline))
#define VL_KERNEL_CALL inline
#define VL_LANES VL_KERNEL
#define VL_LANES_CALL inline __attribute__((noinline))
#define VL_LANES_CALL_ON_CPU VL_LANES_CALL
#endif

#ifdef __CUDA_ARCH__
#define VL_UNROLL _Pragma("unroll")
#define VL_NO_UNROLL _Pragma("unroll 1")
#define VL_PRAGMA(text) _Pragma(#text)
#define VL_UNROLL_BY(count) VL_PRAGMA(unroll count)
#elif defined(__CUDACC__)
#define VL_UNROLL
#define VL_NO_UNROLL
#define VL_UNROLL_BY(count)
#else
#define VL_UNROLL _Pragma("GCC unroll 8")
#define VL_NO_UNROLL
#define VL_UNROLL_BY(count)
#endif

#include <glm/glm.hpp>
