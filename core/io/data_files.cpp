#include "core/io/data_files.hpp"

#include <algorithm>

#include "core/io/bytes/text.hpp"
#include "core/io/paths.hpp"

namespace voxloupe::io {
namespace {

constexpr std::int64_t kMostFiles = 1'000'000;

/// Equal parts in several files, of which one is open at a time.
class JoinedFiles final : public Stream {
 public:
  JoinedFiles(std::vector<Path> files, std::uint64_t part_bytes, const OpenVoxels& open)
      : files_(std::move(files)), part_bytes_(part_bytes), open_(open) {
    for (const Path& file : files_) {
      naming(file.filename(), [&] {
        if (open_part(file)->most() < double(part_bytes_)) fail("it is too short for its {} bytes", part_bytes_);
      });
    }
  }

  double most() const override { return double(part_bytes_ * files_.size() - position_); }

  std::size_t read_some(std::span<std::byte> out) override {
    if (position_ == part_bytes_ * files_.size()) return 0;
    const Path& file = files_[position_ / part_bytes_];
    const std::uint64_t left = part_bytes_ - position_ % part_bytes_;
    out = out.first(std::min<std::uint64_t>(out.size(), left));
    naming(file.filename(), [&] {
      if (left == part_bytes_) part_ = open_part(file);
      part_->read(out, kVoxelData);
      if (out.size() == left) part_->finish();
    });
    position_ += out.size();
    return out.size();
  }

 private:
  StreamPtr open_part(const Path& file) const { return open_(std::make_shared<FileStream>(file), part_bytes_); }

  std::vector<Path> files_;
  std::uint64_t part_bytes_;
  const OpenVoxels& open_;
  StreamPtr part_;
  std::uint64_t position_ = 0;
};

}  // namespace

std::optional<std::vector<std::string>> numbered_names(std::span<const std::string_view> words) {
  if (words.size() < 4) return std::nullopt;
  const std::string_view pattern = words[0];
  const std::size_t percent = pattern.find('%');
  const std::size_t end = pattern.find_first_of("diu", percent);
  if (end == std::string_view::npos) return std::nullopt;
  const std::string_view flags = pattern.substr(percent + 1, end - percent - 1);
  const std::int64_t width = flags.empty() ? 0 : integer(trim(flags, "."), "the width in the file name pattern");
  const std::int64_t first = integer(words[1], "the first file number");
  const std::int64_t last = integer(words[2], "the last file number");
  const std::int64_t step = integer(words[3], "the step between file numbers");
  const double count = (double(last) - double(first)) / double(step) + 1;
  if (!(count >= 1 && count <= kMostFiles) || std::abs(double(first)) + std::abs(double(last)) > 1e15 || width < 0 ||
      width > 99) {
    fail("the data files {} cannot be numbered from {} to {} in steps of {}", quote(pattern), first, last, step);
  }
  std::vector<std::string> names;
  for (std::int64_t i = 0; i < std::int64_t(count); ++i) {
    const std::int64_t number = first + i * step;
    const bool zeros = flags.starts_with('0') || flags.starts_with('.');
    const std::string digits = zeros ? fmt::format("{:0{}}", number, width) : fmt::format("{:{}}", number, width);
    names.push_back(fmt::format("{}{}{}", pattern.substr(0, percent), digits, pattern.substr(end + 1)));
  }
  return names;
}

std::vector<std::string> listed_names(TextStream& header) {
  std::vector<std::string> names;
  while (const auto line = header.line()) {
    if (!trim(*line).empty()) names.emplace_back(trim(*line));
    if (std::ssize(names) > kMostFiles) fail("the header lists more than {} data files", kMostFiles);
  }
  return names;
}

void read_data_files(Reading& reading, const std::vector<std::string>& names, const StoredArray& array,
                     const OpenVoxels& open) {
  // Each file holds whole rows, slices or volumes, so their count divides the slower axes.
  std::uint64_t parts = 1;
  array.check_size();
  for (auto axis = array.axes.rbegin(); axis != array.axes.rend() && parts < names.size(); ++axis) parts *= axis->size;
  if (names.empty() || parts % names.size() != 0) fail("{} data files do not fit the volume's size", names.size());

  std::vector<Path> files;
  for (const std::string& name : names) {
    std::optional<Path> file = find_beside(reading.path, name);
    if (!file) file = find_beside(reading.path, trim(name, "\""));
    if (!file) fail("its data file {} is missing", quote(name));
    files.push_back(*file);
    reading.uses(*file);
  }
  // A file that is too long is as sure a sign of a wrong size or type as one that is too short.
  bool warned = false;
  const OpenVoxels open_and_measure = [&](const std::shared_ptr<FileStream>& file, std::uint64_t bytes) {
    StreamPtr voxels = open(file, bytes);
    if (const auto place = voxels->place(); place && voxels->most() > double(bytes) && !std::exchange(warned, true)) {
      reading.warn(
          "The data file {} holds {:.0f} bytes of voxels, and the header asks for {}; check its size and type.",
          quote(place->file->path().filename().string()), voxels->most(), bytes);
    }
    return voxels;
  };
  if (files.size() == 1) {
    naming(files[0].filename(), [&] {
      read_array(reading, *open_and_measure(std::make_shared<FileStream>(files[0]), array.bytes()), array);
    });
  } else {
    JoinedFiles joined(files, array.bytes() / files.size(), open_and_measure);
    read_array(reading, joined, array);
  }
}

void skip_to_voxels(Stream& stream, std::int64_t count, std::uint64_t bytes) {
  if (count == -1 && stream.place()) count = std::int64_t(std::max(stream.most() - double(bytes), 0.0));
  if (count < 0) fail("{} bytes cannot be skipped before voxels in this encoding", count);
  stream.skip(count, "the bytes before the voxel data");
}

}  // namespace voxloupe::io
