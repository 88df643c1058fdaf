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
