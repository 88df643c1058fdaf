# A project outside voxloupe. It finds the installed library or, given VOXLOUPE_GIT, builds it from that URL.
cmake_minimum_required(VERSION 3.25)
project(user LANGUAGES CXX)

if(VOXLOUPE_GIT)
  include(FetchContent)
  FetchContent_Declare(voxloupe GIT_REPOSITORY "${VOXLOUPE_GIT}" GIT_TAG origin/HEAD)
  set(settings
    "\${CMAKE_BUILD_TYPE} \${CMAKE_CXX_FLAGS} \${CMAKE_CXX_FLAGS_RELEASE} \${CMAKE_CXX_STANDARD} \${CMAKE_UNITY_BUILD}")
  string(CONFIGURE "${settings}" before)
  FetchContent_MakeAvailable(voxloupe)
  string(CONFIGURE "${settings}" after)
  if(NOT after STREQUAL before OR TARGET voxloupe_io OR TARGET voxloupe_window)
    message(FATAL_ERROR "voxloupe brought more than its library, or changed \"${before}\" to \"${after}\".")
  endif()
else()
  find_package(voxloupe 0.1 REQUIRED)
endif()

add_executable(slice slice.cpp)
target_link_libraries(slice PRIVATE voxloupe::voxloupe)
