if(CPACK_VOXLOUPE_PARTIAL)
  string(APPEND CPACK_PACKAGE_FILE_NAME -partial)
  string(APPEND CPACK_PACKAGE_VERSION ~partial)
elseif(NOT CPACK_VOXLOUPE_COMPLETE)
  message(FATAL_ERROR "This is not a Release build for every GPU generation. `./run --package` makes one, and its "
    "packages. To package this build as it is, give cpack -D CPACK_VOXLOUPE_PARTIAL=ON.")
endif()
if(CPACK_VOXLOUPE_CUDA AND NOT CPACK_VOXLOUPE_CUDA_LICENCES)
  message(FATAL_ERROR "The CUDA runtime is linked in, and its licence was not found. "
    "Give cpack -D CPACK_VOXLOUPE_CUDA_LICENCES=FILE.")
endif()
