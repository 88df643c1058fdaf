#include <algorithm>

#include "core/io/formats/formats.hpp"
#include "core/io/paths.hpp"
#include "core/io/stores/http_store.hpp"
#include "core/io/zarr/contents.hpp"

namespace voxloupe {
namespace io {
namespace {

/// A folder of slices may have a file called attributes.json too.
bool is_n5_group(const Path& folder) {
  try {
    const std::string attributes = File(folder / "attributes.json").head(1 << 16);
    const auto has = [&](const char* name) { return attributes.find(name) != std::string::npos; };
    return has("\"n5\"") || has("\"dataType\"") || exists(folder / "s0/attributes.json");
  } catch (const std::runtime_error&) {
    return false;
  }
}

}  // namespace

bool is_zip(std::string_view head) { return head.starts_with("PK\x03\x04"); }

void read_zip_store(Reading& reading) {
  const auto file = std::make_shared<File>(reading.path);
  const auto read = [file](std::uint64_t offset, std::span<std::byte> out, const std::stop_token&) {
    file->read(offset, out);
  };
  zarr::read_store(reading, zip_store({file->size(), read}, reading.progress.stop));
}

void read_folder_store(Reading& reading) {
  const Path folder = is_directory(reading.path) ? reading.path : folder_of(reading.path);
  zarr::read_store(reading, folder_store(folder));
  for (const std::string_view name : kMetadataNames) {
    if (exists(folder / name)) reading.uses(folder / name);
  }
}

void read_http_store(Reading& reading) {
  zarr::read_store(reading, http_store(reading.path.native(), reading.progress.stop));
}

}  // namespace io

bool is_store(const std::filesystem::path& path) {
  std::error_code no;
  if (io::is_metadata_name(path.filename().native())) return is_regular_file(path, no);
  if (!is_directory(path, no)) return false;
  if (io::has_ending(path.has_filename() ? path : path.parent_path(), ".zarr .n5")) return true;
  return std::ranges::any_of(io::kMetadataNames, [&](std::string_view name) {
    return is_regular_file(path / name, no) && (name != "attributes.json" || io::is_n5_group(path));
  });
}

}  // namespace voxloupe
