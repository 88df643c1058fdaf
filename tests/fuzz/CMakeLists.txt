option(VOXLOUPE_FUZZ "Build the libFuzzer targets, and the readers with sanitizers; needs Clang" OFF)

add_library(fuzz_exercise STATIC)
voxloupe_sources(fuzz_exercise exercise.cpp exercise_hdf5.cpp)
target_link_libraries(fuzz_exercise PUBLIC voxloupe_io)

add_executable(fuzz_mutate)
voxloupe_sources(fuzz_mutate mutate.cpp)
target_link_libraries(fuzz_mutate PRIVATE fuzz_exercise)

set(seeds "${CMAKE_CURRENT_BINARY_DIR}/seeds")
add_test(NAME fuzz_seeds COMMAND "${VOXLOUPE_PYTHON}" -B -m formats.seeds "${seeds}"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/tests")
add_test(NAME fuzz_mutate COMMAND fuzz_mutate "${seeds}")
set_tests_properties(fuzz_seeds PROPERTIES FIXTURES_SETUP seeds)
set_tests_properties(fuzz_mutate PROPERTIES FIXTURES_REQUIRED seeds)

if(NOT VOXLOUPE_FUZZ)
  return()
endif()

set(sanitizers -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
foreach(library voxloupe_volume voxloupe_formats voxloupe_io fuzz_exercise)
  target_compile_options(${library} PRIVATE ${sanitizers} -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS)
  target_link_options(${library} INTERFACE ${sanitizers})
endforeach()

# Each target is named as its folder of seeds is.
foreach(name nifti.nii headers.mha arrays.mrc vtk.vti images.tif dicom.descriptions hdf5.h5 filters.chunk bdv.spim
    mgh.mgh npz.npz stores.store zip.zip)
  cmake_path(GET name STEM group)
  add_executable(fuzz_${group})
  voxloupe_sources(fuzz_${group} target.cpp)
  target_compile_definitions(fuzz_${group} PRIVATE FUZZED_NAME="${name}")
  target_link_libraries(fuzz_${group} PRIVATE fuzz_exercise)
  target_link_options(fuzz_${group} PRIVATE -fsanitize=fuzzer)
endforeach()
