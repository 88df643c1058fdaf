#include "core/io/dicom/pixels.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "core/support/parallel.hpp"

namespace voxloupe::io::dicom {
namespace {

/// Frames of one file that one worker decodes.
struct FrameRange {
  const Image* first;
  int frames;
};

// Every worker reads the whole of its file, so only compressed frames are worth sharing out.
std::vector<FrameRange> frame_ranges(const std::multimap<std::pair<std::size_t, int>, std::size_t>& slots,
                                     const std::vector<Image>& slices) {
  constexpr std::size_t kMostWorkersForOneFile = 8;
  const int share = int(slots.size() / std::min(core_count(), kMostWorkersForOneFile) + 1);
  std::vector<FrameRange> ranges;
  for (const auto& [key, slot] : slots) {
    const Image& image = slices[slot];
    if (ranges.empty() || ranges.back().first->file != image.file ||
        (image.attributes.has("Compressed") && image.frame - ranges.back().first->frame >= share)) {
      ranges.push_back({&image, 0});
    }
    ranges.back().frames = image.frame - ranges.back().first->frame + 1;
  }
  return ranges;
}

std::vector<std::byte> tile_of(const Image& image, std::span<const std::byte> frame) {
  const std::size_t pixel = image.shape.channels * size_of(image.shape.type);
  const std::size_t row = image.shape.width * pixel;
  std::vector<std::byte> tile(row * image.shape.height);
  for (std::int64_t y = 0; y < image.shape.height; ++y) {
    std::memcpy(&tile[y * row], &frame[((image.corner.y + y) * image.frame_shape.width + image.corner.x) * pixel], row);
  }
  return tile;
}

void store(const Image& image, std::span<const std::byte> stored, const Volume& volume, std::byte* out) {
  const ValueMap& map = image.values;
  if (image.shape.type == volume.layout.type && map.scale == volume.scale && !map.ranges) {
    std::memcpy(out, stored.data(), stored.size());
    return;
  }
  with_type(image.shape.type, [&]<class T>(T) {
    const std::span<const T> values(reinterpret_cast<const T*>(stored.data()), stored.size() / sizeof(T));
    std::ranges::transform(values, reinterpret_cast<float*>(out), [&](T value) { return map.real(double(value)); });
  });
}

}  // namespace

Decoder decoder_of(const Reading& reading, Workers& workers, const std::vector<Path>& files, const Progress& progress) {
  return [&](const std::vector<Image>& images, const UsePixels& use) {
    std::multimap<std::pair<std::size_t, int>, std::size_t> slots;
    for (std::size_t i = 0; i < images.size(); ++i) slots.insert({{images[i].file, images[i].frame}, i});
    std::atomic<std::size_t> done = 0;
    const auto hand_out = [&](std::size_t file, int frame, std::span<const std::byte> stored) {
      for (auto [slot, end] = slots.equal_range({file, frame}); slot != end; ++slot) {
        const Image& image = images[slot->second];
        image.shape == image.frame_shape ? use(slot->second, stored) : use(slot->second, tile_of(image, stored));
        progress.report(double(++done) / double(images.size()));
      }
    };
    const std::vector<FrameRange> ranges = frame_ranges(slots, images);
    in_parallel(ranges.size(), {}, [&](std::size_t i) {
      const Image& first = *ranges[i].first;
      naming_part(reading, files[first.file], [&] {
        workers.decode(files[first.file], first.frame, ranges[i].frames, first.frame_shape.bytes(),
                       std::bind_front(hand_out, first.file));
      });
    });
  };
}

SliceStore::SliceStore(Reading& reading) {
  Volume& volume = reading.volume();
  const VoxelLayout& layout = volume.layout;
  const std::vector<Axis> axes{
      {'c', layout.channels}, {'x', layout.dims.x}, {'y', layout.dims.y}, {'z', layout.dims.z}, {'t', volume.frames}};
  slice_bytes_ = layout.frame_bytes() / layout.dims.z;
  scratch_ = ScratchArray::take_if_wanted(reading, {.type = layout.type, .axes = axes});
  if (!scratch_) volume.source = memory_ = std::make_shared<MemorySource>(layout, volume.frames);
}

void SliceStore::fill(std::size_t slice, const std::function<void(std::byte*)>& write) const {
  if (memory_) return write(memory_->data() + slice * slice_bytes_);
  std::vector<std::byte> bytes(slice_bytes_);
  write(bytes.data());
  scratch_->write(slice * slice_bytes_, bytes);
}

void read_slices(Reading& reading, const std::vector<Image>& slices, const Decoder& decode) {
  const SliceStore voxels(reading);
  decode(slices, [&](std::size_t i, std::span<const std::byte> stored) {
    voxels.fill(i, [&](std::byte* out) { store(slices[i], stored, reading.volume(), out); });
  });
}

}  // namespace voxloupe::io::dicom
