find_package(BZip2 REQUIRED)
find_package(PNG REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET GLOBAL libisal liblz4 liblzma pugixml blosc libzstd)
# The CMake packages of nifti2 and GDCM name files that their Debian packages do not bring.
find_path(NIFTI_INCLUDE_DIR nifti2_io.h PATH_SUFFIXES nifti REQUIRED)
find_library(NIFTI_LIBRARY nifti2 REQUIRED)
find_path(GDCM_INCLUDE_DIR gdcmReader.h PATH_SUFFIXES gdcm-3.0 gdcm-3.1 gdcm-3.2 REQUIRED)

# GDCM is linked into this program alone: see dicom/protocol.hpp.
add_executable(voxloupe-dicom)
voxloupe_sources(voxloupe-dicom dicom/worker/*.cpp)
target_include_directories(voxloupe-dicom SYSTEM PRIVATE "${GDCM_INCLUDE_DIR}")
target_link_libraries(voxloupe-dicom PRIVATE fmt::fmt ZLIB::ZLIB)
foreach(part MSFF DSED Common)
  find_library(GDCM_${part}_LIBRARY gdcm${part} REQUIRED)
  target_link_libraries(voxloupe-dicom PRIVATE "${GDCM_${part}_LIBRARY}")
endforeach()

# So is libhdf5 into this one: see hdf5/protocol.hpp. It has the codecs too, for what the library reads by itself.
pkg_check_modules(HDF5 REQUIRED IMPORTED_TARGET hdf5>=1.10.5)
pkg_check_modules(LZF REQUIRED IMPORTED_TARGET GLOBAL liblzf)
add_executable(voxloupe-hdf5)
voxloupe_sources(voxloupe-hdf5 hdf5/worker/*.cpp hdf5/filters.cpp chunks/codecs.cpp strided_copy.cpp
  bytes/compression.cpp bytes/file.cpp bytes/stream.cpp bytes/text.cpp)
target_link_libraries(voxloupe-hdf5 PRIVATE fmt::fmt BZip2::BZip2 PkgConfig::CODECS PkgConfig::HDF5 PkgConfig::LZF)
install(TARGETS voxloupe-dicom voxloupe-hdf5 DESTINATION "${CMAKE_INSTALL_LIBEXECDIR}/voxloupe")

# These read headers and metadata.
add_library(voxloupe_formats OBJECT)
voxloupe_sources(voxloupe_formats formats/*.cpp hdf5/*.cpp stores/*.cpp workers/*.cpp zarr/*.cpp)
voxloupe_optimise_lightly(voxloupe_formats)
target_include_directories(voxloupe_formats SYSTEM PUBLIC "${NIFTI_INCLUDE_DIR}")
target_link_libraries(voxloupe_formats
  PUBLIC voxloupe_volume BZip2::BZip2 PNG::PNG TIFF::TIFF PkgConfig::CODECS PkgConfig::LZF "${NIFTI_LIBRARY}")

add_library(voxloupe_io STATIC)
voxloupe_sources(voxloupe_io *.cpp bytes/*.cpp chunks/*.cpp dicom/*.cpp images/*.cpp write/*.cpp)
target_link_libraries(voxloupe_io PUBLIC voxloupe_volume PRIVATE voxloupe_formats)
file(RELATIVE_PATH from_bin "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBEXECDIR}/voxloupe")
target_compile_definitions(voxloupe_formats PRIVATE VOXLOUPE_WORKER_FOLDER="${from_bin}")
add_dependencies(voxloupe_io voxloupe-dicom voxloupe-hdf5)

# Linking libzip or libcurl would slow every start, so they are loaded when a store needs them.
find_package(nlohmann_json REQUIRED)
pkg_check_modules(ON_DEMAND REQUIRED libcurl>=7.87 libzip)
find_library(ZIP_LIBRARY zip HINTS ${ON_DEMAND_LIBRARY_DIRS} REQUIRED)
file(REAL_PATH "${ZIP_LIBRARY}" zip_file)
string(REGEX MATCH "libzip\\.so\\.[0-9]+" zip_soname "${zip_file}")
target_compile_definitions(voxloupe_formats PUBLIC VOXLOUPE_LIBZIP="${zip_soname}")
set(VOXLOUPE_LIBZIP "${zip_soname}" PARENT_SCOPE)
# The plain variable has more folders in the first run than in later ones, which would compile all of this again.
target_include_directories(voxloupe_formats SYSTEM PUBLIC $CACHE{ON_DEMAND_INCLUDE_DIRS})
target_link_libraries(voxloupe_formats PUBLIC nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
