#include "viewer/files/reading.hpp"

#include "core/io/bytes/file.hpp"
#include "core/io/formats/formats.hpp"
#include "core/io/paths.hpp"
#include "core/io/radiance.hpp"
#include "core/support/cache.hpp"
#include "core/support/host_memory.hpp"
#include "core/support/url.hpp"
#include "core/volume/memory_source.hpp"
#include "core/volume/sample.hpp"

namespace voxloupe {

bool is_on_disk(const std::filesystem::path& path) { return !path.native().starts_with("phantom:") && !is_url(path); }

std::filesystem::path lasting_path(const std::filesystem::path& path) {
  if (!is_on_disk(path)) return path;
  const std::filesystem::path whole = std::filesystem::absolute(path);
  const std::filesystem::path name = whole.filename();
  // A link to a file keeps its own name, which tells its format, and its own neighbours.
  if (name.empty() || name == "." || name == "..") return std::filesystem::weakly_canonical(whole);
  return std::filesystem::weakly_canonical(whole.parent_path()) / name;
}

LoadOptions further_options(const std::filesystem::path& path, const LoadOptions& first) {
  if (io::has_ending(path, ".npy")) return {.spacing = first.spacing, .axes = first.axes};
  if (is_url(path)) return {};
  const bool headerless = io::has_ending(path, io::kRawEndings) || (!has_volume_ending(path) && is_regular_file(path));
  return headerless && first.raw ? first : LoadOptions{};
}

void keep_in_memory(Volume& volume, const Progress& progress) {
  if (volume.source->is_remote() || !volume.source->levels().empty()) return;
  const double bytes = double(volume.layout.frame_bytes()) * volume.frames;
  if (bytes <= double(std::min(kLargeBytes, available_memory() / 3))) volume = in_memory(volume, progress);
}

void check_selection(const Layer& layer) {
  check_frame(layer.volume, layer.frame);
  check_channel(layer.volume, layer.channels.index);
}

std::uint64_t raw_length(const std::filesystem::path& path) {
  const io::File file(path);
  std::uint32_t inflated = 0;  // the last field of a gzip file
  if (!io::has_ending(path, ".gz") || file.head(2) != "\x1f\x8b" || file.size() < sizeof inflated) return file.size();
  file.read(file.size() - sizeof inflated, std::as_writable_bytes(std::span(&inflated, 1)));
  return inflated;
}

std::shared_ptr<const SkyImage> load_sky(const std::filesystem::path& path) {
  static Cache<std::pair<std::filesystem::path, std::filesystem::file_time_type>, const SkyImage> images{1};
  const std::filesystem::path whole = std::filesystem::absolute(path).lexically_normal();
  std::error_code missing;
  return images.get({whole, std::filesystem::last_write_time(whole, missing)}, [&] {
    io::RadianceImage image = io::read_radiance(path);
    return std::make_shared<const SkyImage>(SkyImage{whole, image.size, std::move(image.pixels)});
  });
}

std::string read_small_file(const std::filesystem::path& path) {
  const io::File file(path);
  if (file.size() == 0) fail("the file is empty");
  if (file.size() > kMostViewBytes) fail("it is larger than {} MiB, the most that a view can be", kMostViewBytes >> 20);
  return file.head(file.size());
}

}  // namespace voxloupe
