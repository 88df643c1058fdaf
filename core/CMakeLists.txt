add_library(voxloupe_volume STATIC)
voxloupe_sources(voxloupe_volume support/*.cpp volume/*.cpp)
target_link_libraries(voxloupe_volume PUBLIC fmt::fmt glm::glm TBB::tbb Threads::Threads)
target_compile_options(voxloupe_volume PRIVATE -fopenmp-simd $<$<CONFIG:Release>:-O3>)

add_library(voxloupe_scene STATIC)
voxloupe_sources(voxloupe_scene scene/*.cpp)
target_link_libraries(voxloupe_scene PUBLIC voxloupe_volume)

add_library(voxloupe_engine STATIC)
voxloupe_sources(voxloupe_engine api/*.cpp engine/*.cpp backend/*.cpp backend/cpu/*.cpp)
target_link_libraries(voxloupe_engine PUBLIC voxloupe_scene)
pkg_check_modules(HIGHWAY REQUIRED IMPORTED_TARGET libhwy)
target_link_libraries(voxloupe_engine PRIVATE PkgConfig::HIGHWAY)
# The kernels are slow to compile, so they do not wait in a batch; and Highway includes its files again for each target.
file(GLOB vector_sources CONFIGURE_DEPENDS backend/cpu/vector/*.cpp)
target_sources(voxloupe_engine PRIVATE ${vector_sources})
set_source_files_properties(backend/cpu/run_job.cpp ${vector_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(backend/cpu/macrocell_rows.cpp engine/texel_reader.cpp PROPERTIES COMPILE_OPTIONS -O3)
if(VOXLOUPE_HAS_CUDA)
  voxloupe_sources(voxloupe_engine backend/cuda/*.cpp backend/cuda/*.cu)
  target_link_libraries(voxloupe_engine PRIVATE CUDA::cudart_static)
endif()

# These go into shared libraries too. Nothing replaces their functions there, so calls among them may still be inlined.
foreach(part voxloupe_volume voxloupe_scene voxloupe_engine)
  set_target_properties(${part} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${part} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-semantic-interposition>)
  # A parent project without a build type would leave the kernels many times slower.
  target_compile_options(${part} PRIVATE $<$<CONFIG:>:-O2>)
endforeach()

# What other projects link. Only include/ is public.
if(PROJECT_IS_TOP_LEVEL)
  # The installed library is shared, so that its users need neither our dependencies' headers nor the CUDA toolkit.
  set(exports "${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map")
  add_library(voxloupe_library SHARED $<TARGET_OBJECTS:voxloupe_engine>)
  set_target_properties(voxloupe_library PROPERTIES OUTPUT_NAME voxloupe EXPORT_NAME voxloupe LINKER_LANGUAGE CXX
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LINK_DEPENDS "${exports}")
  target_link_libraries(voxloupe_library PRIVATE voxloupe_engine)
  target_link_options(voxloupe_library PRIVATE "LINKER:--version-script=${exports}" LINKER:--no-undefined)
else()
  add_library(voxloupe_library INTERFACE)
  target_link_libraries(voxloupe_library INTERFACE $<LINK_ONLY:voxloupe_engine>)
endif()
add_library(voxloupe::voxloupe ALIAS voxloupe_library)
target_include_directories(voxloupe_library INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_compile_features(voxloupe_library INTERFACE cxx_std_20)
