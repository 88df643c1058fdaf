#include "tests/fuzz/exercise.hpp"

#include "core/io/bytes/text.hpp"
#include "core/io/dicom/segments.hpp"
#include "core/io/load.hpp"
#include "core/io/placement.hpp"
#include "tests/fuzz/exercise_hdf5.hpp"

namespace voxloupe::fuzz {
namespace {

void require(bool condition, std::string_view promise) {
  if (!condition) throw std::logic_error(fmt::format("broken promise: {}", promise));
}

void decode_stripes(const std::vector<io::dicom::Image>& images, const io::dicom::UsePixels& use) {
  for (std::size_t i = 0; i < images.size(); ++i) {
    if (images[i].shape.bytes() > 256) fail("the worker would have found the file too short");
    std::vector<std::byte> pixels(images[i].shape.bytes());
    for (std::size_t at = 0; at < pixels.size(); ++at) pixels[at] = std::byte((at + i) % 3);
    use(i, pixels);
  }
}

/// Opens a file and reads its voxels.
bool exercise_file(const std::filesystem::path& path) {
  LoadedVolume loaded;
  try {
    loaded = load_volume(path);
    // Chunks show their damage only when they are read, and a few bytes can describe terabytes of missing ones.
    if (!loaded.resolutions.empty()) {
      const VoxelLayout& layout = loaded.volume.layout;
      const glm::ivec3 chunks = layout.dims / glm::max(loaded.volume.source->chunk_size(), 1);
      if (layout.frame_bytes() > 1 << 24 || voxel_count(chunks) * layout.channels > 1 << 12) return true;
      complete_statistics(loaded);
      read_voxel(loaded.volume, loaded.volume.layout.dims - 1, loaded.volume.frames - 1);
    }
  } catch (const Error& error) {
    const std::string_view message = error.what();
    require(message.starts_with(path.string()), "a refusal names the file");
    require(message.find('\n') == std::string_view::npos, "a refusal is one line");
    return false;
  }
  const Volume& volume = loaded.volume;
  require(io::is_usable(volume.geometry.world_from_voxel), "the transform can be inverted");
  const Statistics statistics = complete_statistics(loaded);
  require(statistics.finite + statistics.nonfinite == voxel_count(volume.layout.dims) * volume.layout.channels,
          "every value is counted");
  require(std::ssize(read_voxel(volume, volume.layout.dims - 1, volume.frames - 1)) == volume.layout.channels,
          "the last voxel can be read");
  return true;
}

/// The same for a Zarr or N5 store. Each of its files starts with a line of "@@" and a line with its path.
bool exercise_store(std::string_view files) {
  constexpr std::string_view kSeparator = "\n@@\n";
  const ScratchFolder scratch;
  const io::Path store = scratch.path() / "store.zarr";
  while (files.starts_with(kSeparator)) {
    files.remove_prefix(kSeparator.size());
    const std::string_view file = files.substr(0, files.find(kSeparator));
    files.remove_prefix(file.size());
    const std::string_view key = file.substr(0, file.find('\n'));
    if (key.size() == file.size() || key.starts_with('/') || key.find("..") != std::string_view::npos) continue;
    std::error_code unusable_name;
    create_directories((store / key).parent_path(), unusable_name);
    std::ofstream(store / key, std::ios::binary) << file.substr(key.size() + 1);
  }
  return exercise_file(store);
}

/// Assembles DICOM series from what workers say about files, which is parted by null characters.
bool exercise_dicom_descriptions(std::string_view descriptions) {
  try {
    std::vector<io::dicom::Image> images;
    std::size_t file = 0;
    for (const std::string_view description : io::split(descriptions, {"\0", 1})) {
      std::ranges::move(io::dicom::images_of(std::string(description), file++), std::back_inserter(images));
    }
    for (const io::dicom::Series& series : io::dicom::group_into_series(images)) {
      const LoadOptions options;
      const Progress progress;
      io::Reading reading{"series", options, progress};
      if (io::dicom::is_segmentation(series[0])) {
        io::dicom::read_segments(reading, series, decode_stripes);
        continue;
      }
      const std::vector<io::dicom::Image> slices = io::dicom::arrange(reading, series);
      require(slices.size() == std::size_t(reading.volume().layout.dims.z) * reading.volume().frames,
              "each slice has an image");
      io::dicom::read_slices(reading, slices, decode_stripes);
    }
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

bool exercise(const ScratchFolder& folder, const std::filesystem::path& name, std::string_view bytes) {
  if (name.extension() == ".chunk") return exercise_hdf5_chunk(bytes);
  if (name.extension() == ".descriptions") return exercise_dicom_descriptions(bytes);
  if (name.extension() == ".store") return exercise_store(bytes);
  return (name.extension() == ".spim" ? exercise_spim_data : exercise_file)(folder.write(name, bytes));
}

}  // namespace voxloupe::fuzz
