# The header promises C++17, and to work where only some of a program's files have CUDA.
add_executable(live_producer producer.cpp)
set(programs live_producer)
if(VOXLOUPE_HAS_CUDA)
  target_sources(live_producer PRIVATE device_cases.cu)
  add_executable(gray_scott "${PROJECT_SOURCE_DIR}/examples/gray_scott.cu")
  list(APPEND programs gray_scott)
endif()
foreach(program IN LISTS programs)
  voxloupe_defaults(${program})
  set_target_properties(${program} PROPERTIES CXX_STANDARD 17 CUDA_STANDARD 17 UNITY_BUILD OFF)
  target_link_libraries(${program} PRIVATE Threads::Threads)
endforeach()
# Without inlining, the linker has to choose between the two files' functions.
target_compile_options(live_producer PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)

add_library(live_beside_library OBJECT beside_library.cpp)
voxloupe_defaults(live_beside_library)
