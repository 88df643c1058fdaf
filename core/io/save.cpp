#include "core/io/save.hpp"

#include "core/io/paths.hpp"
#include "core/io/write/writers.hpp"

namespace voxloupe {

void save_volume(const std::filesystem::path& path, const Volume& volume, const Progress& progress) {
  io::write_whole(path, [&](const io::Sink& sink) {
    if (io::has_ending(path, ".npy")) {
      io::write_npy(sink, volume, progress);
    } else if (io::has_ending(path, ".nrrd")) {
      io::write_nrrd(sink, volume, progress);
    } else if (io::has_ending(path, ".nii")) {
      io::write_nifti(sink, volume, progress);
    } else if (io::has_ending(path, ".nii.gz")) {
      io::write_gzipped(sink, [&](const io::Sink& plain) { io::write_nifti(plain, volume, progress); });
    } else {
      fail("a volume's name should end with .npy, .nrrd, .nii or .nii.gz");
    }
  });
}

void save_png(const std::filesystem::path& path, glm::ivec2 size, std::span<const std::uint32_t> rgba,
              bool transparent) {
  io::write_whole(path, [&](const io::Sink& sink) { io::write_png(sink, size, rgba, transparent); });
}

void save_npy(const std::filesystem::path& path, const std::vector<std::size_t>& shape, std::span<const float> values) {
  io::write_whole(path, [&](const io::Sink& sink) {
    sink(io::bytes_of(io::npy_header(ScalarType::F32, false, shape)));
    sink(std::as_bytes(values));
  });
}

void save_text(const std::filesystem::path& path, std::string_view text) {
  io::write_whole(path, [&](const io::Sink& sink) { sink(io::bytes_of(text)); });
}

}  // namespace voxloupe
