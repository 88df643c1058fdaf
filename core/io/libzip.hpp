#pragma once

#include <zip.h>

#include "core/io/shared_library.hpp"

namespace voxloupe::io {

struct Libzip : SharedLibrary {
  Libzip() : SharedLibrary(VOXLOUPE_LIBZIP) {}

  VL_LIBRARY_FUNCTION(zip_discard);
  VL_LIBRARY_FUNCTION(zip_error_fini);
  VL_LIBRARY_FUNCTION(zip_error_strerror);
  VL_LIBRARY_FUNCTION(zip_error_to_data);
  VL_LIBRARY_FUNCTION(zip_fclose);
  VL_LIBRARY_FUNCTION(zip_file_strerror);
  VL_LIBRARY_FUNCTION(zip_fopen_index);
  VL_LIBRARY_FUNCTION(zip_fread);
  VL_LIBRARY_FUNCTION(zip_fseek);
  VL_LIBRARY_FUNCTION(zip_get_name);
  VL_LIBRARY_FUNCTION(zip_get_num_entries);
  VL_LIBRARY_FUNCTION(zip_open);
  VL_LIBRARY_FUNCTION(zip_open_from_source);
  VL_LIBRARY_FUNCTION(zip_source_free);
  VL_LIBRARY_FUNCTION(zip_source_function_create);
  VL_LIBRARY_FUNCTION(zip_source_seek_compute_offset);
  VL_LIBRARY_FUNCTION(zip_stat_index);
  VL_LIBRARY_FUNCTION(zip_stat_init);
  VL_LIBRARY_FUNCTION(zip_strerror);
};

/// Throws Error where it cannot be loaded.
inline const Libzip& libzip() {
  static const Libzip library;
  return library;
}

}  // namespace voxloupe::io
