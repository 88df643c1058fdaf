find_package(GTest REQUIRED)
find_program(VOXLOUPE_PYTHON python3 HINTS /usr/bin REQUIRED)

# One GoogleTest executable from the *.cpp files of a folder.
function(voxloupe_gtest folder)
  add_executable(test_${folder})
  voxloupe_sources(test_${folder} ${folder}/*.cpp)
  target_compile_options(test_${folder} PRIVATE -O1)
  target_link_libraries(test_${folder} PRIVATE GTest::gtest_main ${ARGN})
  add_test(NAME ${folder} COMMAND test_${folder} --gtest_brief=1)
endfunction()

# The Python tests of a folder, which drive the executable.
function(voxloupe_pytest folder)
  add_test(NAME ${folder} COMMAND "${VOXLOUPE_PYTHON}" -B -m pytest -q "${CMAKE_CURRENT_SOURCE_DIR}/${folder}")
  set_tests_properties(${folder} PROPERTIES ENVIRONMENT "VOXLOUPE=$<TARGET_FILE:voxloupe>")
endfunction()

# Each test runs on both back ends. Those on CUDA are a test of their own, so that their being skipped shows.
add_executable(test_engine)
voxloupe_sources(test_engine engine/*.cpp reference/*.cpp)
target_compile_options(test_engine PRIVATE -O1)
target_compile_definitions(test_engine PRIVATE VOXLOUPE_WANTS_CUDA=$<BOOL:${VOXLOUPE_CUDA}>)
target_link_libraries(test_engine PRIVATE GTest::gtest voxloupe_engine)
add_test(NAME engine_cpu COMMAND test_engine --gtest_brief=1 --gtest_filter=-*/cuda)
add_test(NAME engine_cuda COMMAND test_engine --gtest_brief=1 --gtest_filter=*/cuda)
set_tests_properties(engine_cuda PROPERTIES SKIP_RETURN_CODE 77)  # see engine/main.cpp

voxloupe_gtest(state voxloupe_state)
voxloupe_gtest(control voxloupe_control)
voxloupe_pytest(window)
voxloupe_gtest(io voxloupe_io)
voxloupe_pytest(formats)
voxloupe_pytest(cli)
voxloupe_pytest(views)
voxloupe_pytest(package)
voxloupe_pytest(faults)
voxloupe_pytest(stress)
voxloupe_pytest(live)
add_subdirectory(live)
add_subdirectory(fuzz)

find_package(benchmark REQUIRED)
add_executable(bench_engine)
voxloupe_sources(bench_engine bench/engine.cpp)
target_link_libraries(bench_engine PRIVATE voxloupe_engine benchmark::benchmark)
add_executable(bench_window)
voxloupe_sources(bench_window bench/window.cpp)
target_link_libraries(bench_window PRIVATE voxloupe_window voxloupe_glad)
