# The .deb and the .tar.gz. cpack reads options.cmake for each, installs into a folder, and lets finish.cmake at it.
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_LIST_DIR}/options.cmake")
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/finish.cmake")
set(CPACK_PACKAGE_FILE_NAME "voxloupe-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_CONTACT "The voxloupe authors" CACHE STRING "The maintainer that the .deb names")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
"voxloupe slices and raymarches CT, MRI, microscopy and simulation data with
CUDA or, where there is no NVIDIA GPU, on the CPU. It reads NIfTI, DICOM, NRRD,
MetaImage, MRC, TIFF, PNG, NumPy, VTK, HDF5, MGH, Zarr, N5 and raw files.

The package also holds the C++ library, with its headers and its CMake files.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are opened at run time, where dpkg-shlibdeps does not see them.
string(REPLACE ".so." "" zip_package "${VOXLOUPE_LIBZIP}")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS ffmpeg)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libgl1, libcurl4, ${zip_package}")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libcuda1 | libcuda.so.1, fonts-noto-cjk")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA "${CMAKE_CURRENT_LIST_DIR}/triggers")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

if(VOXLOUPE_HAS_CUDA)
  # Where NVIDIA's installer, NVIDIA's packages, NVIDIA's wheels and Debian's packages keep the runtime's licence.
  file(REAL_PATH "${CUDAToolkit_BIN_DIR}/.." toolkit)
  file(GLOB CPACK_VOXLOUPE_CUDA_LICENCES "${toolkit}/EULA.txt"
    "/usr/share/doc/cuda-cudart-${CUDAToolkit_VERSION_MAJOR}-${CUDAToolkit_VERSION_MINOR}/copyright"
    "${toolkit}/dist-info/nvidia_cuda_runtime-*/licenses/License.txt" /usr/share/doc/nvidia-cuda-dev/copyright)
  set(CPACK_VOXLOUPE_CUDA ON)
  if(CMAKE_CUDA_ARCHITECTURES MATCHES "^all(-major)?$" AND CMAKE_BUILD_TYPE STREQUAL Release)
    set(CPACK_VOXLOUPE_COMPLETE ON)
  endif()
endif()
include(CPack)
