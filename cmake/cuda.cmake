# Sets VOXLOUPE_HAS_CUDA, and enables the language where a usable nvcc is found.
set(VOXLOUPE_HAS_CUDA OFF)
if(NOT VOXLOUPE_CUDA)
  return()
endif()

# A failed search is not remembered, so that installing CUDA later is enough.
if(NOT CMAKE_CUDA_COMPILER)
  unset(CMAKE_CUDA_COMPILER CACHE)
  unset(CMAKE_CUDA_COMPILER)
endif()
set(saved_path "$ENV{PATH}")
set(ENV{PATH} "$ENV{PATH}:/usr/local/cuda/bin")
include(CheckLanguage)
check_language(CUDA)
set(ENV{PATH} "${saved_path}")

if(CMAKE_CUDA_COMPILER)
  if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    include("${CMAKE_CURRENT_LIST_DIR}/cuda_architectures.cmake")
    voxloupe_cuda_architectures(CMAKE_CUDA_ARCHITECTURES "${CMAKE_CUDA_COMPILER}")
  endif()
  enable_language(CUDA)
  # CMake 3.25 has no CUDA_STANDARD 20, unless it is told the flag.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA_STANDARD 20)
  if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12)
    find_package(CUDAToolkit REQUIRED)
    set(VOXLOUPE_HAS_CUDA ON)
  endif()
endif()

if(NOT VOXLOUPE_HAS_CUDA)
  message(NOTICE "voxloupe: no working nvcc 12 or later was found, so this build draws on the CPU only.\n"
    "  To use an NVIDIA GPU, install the CUDA toolkit (https://developer.nvidia.com/cuda-downloads) and build again.")
endif()
