find_package(BZip2 REQUIRED)
find_package(PNG REQUIRED)
pkg_check_modules(ISAL REQUIRED IMPORTED_TARGET GLOBAL libisal)
# The CMake package of nifti2 names files that Debian does not ship.
find_path(NIFTI_INCLUDE_DIR nifti2_io.h PATH_SUFFIXES nifti REQUIRED)
find_library(NIFTI_LIBRARY nifti2 REQUIRED)

add_library(voxloupe_io STATIC)
voxloupe_sources(voxloupe_io *.cpp bytes/*.cpp formats/*.cpp write/*.cpp)
target_include_directories(voxloupe_io SYSTEM PRIVATE "${NIFTI_INCLUDE_DIR}")
target_link_libraries(voxloupe_io PUBLIC voxloupe_volume PRIVATE BZip2::BZip2 PNG::PNG PkgConfig::ISAL "${NIFTI_LIBRARY}")
