#include "core/io/dicom/segments.hpp"

#include <algorithm>
#include <atomic>
#include <set>
#include <utility>

#include "core/io/dicom/overlaps.hpp"
#include "core/io/dicom/segment_looks.hpp"
#include "core/io/dicom/stack.hpp"
#include "core/io/looks.hpp"
#include "core/support/parallel.hpp"

namespace voxloupe::io::dicom {
namespace {

using Runs = std::vector<SegmentRun>;

bool is_label_map(const Image& frame) { return frame.attributes.word("SegmentationType") == "labelmap"; }

// 0 for a frame of a label map, which holds them all.
std::uint16_t segment_of(const Image& frame, const std::vector<LabelLook>& declared) {
  if (is_label_map(frame)) return 0;
  const double only = declared.size() == 1 ? double(declared[0].label) : 0;
  const double number = frame.attributes.number("ReferencedSegmentNumber").value_or(only);
  if (number < 1 || number > UINT16_MAX) fail("frame {} of the segmentation names no segment", frame.frame + 1);
  return std::uint16_t(number);
}

template <class T, class Segment>
Runs runs_in(std::span<const std::byte> stored, const Segment& segment_at) {
  const std::span pixels(reinterpret_cast<const T*>(stored.data()), stored.size() / sizeof(T));
  Runs runs;
  for (std::uint32_t begin = 0, end = 0; begin < pixels.size(); begin = end) {
    while (end < pixels.size() && pixels[end] == pixels[begin]) ++end;
    const std::uint16_t segment = segment_at(pixels[begin]);
    if (segment == 0) continue;
    if (runs.empty() || runs.back().end != begin || runs.back().segment != segment) runs.push_back({begin, 0, segment});
    runs.back().end = end;
  }
  return runs;
}

std::vector<Runs> decode_runs(Reading& reading, const Series& frames, const std::vector<LabelLook>& declared,
                              const Decoder& decode) {
  const Attributes& file = frames[0].attributes;
  const bool fractional = file.word("SegmentationType") == "fractional";
  const double full = fractional ? std::max(file.number("MaximumFractionalValue").value_or(255), 1.0) : 1;
  const double background = file.number("PixelPaddingValue").value_or(0);
  std::atomic<bool> has_fractions = false;
  std::vector<Runs> runs(frames.size());
  decode(frames, [&](std::size_t i, std::span<const std::byte> stored) {
    const std::uint16_t own = segment_of(frames[i], declared);
    const auto segment_at = [&](std::uint16_t value) -> std::uint16_t {
      if (own == 0) return value == background ? 0 : value;
      if (value > 0 && value < full && !has_fractions) has_fractions = true;
      return 2 * value >= full ? own : 0;
    };
    runs[i] = size_of(frames[i].shape.type) == 1 ? runs_in<std::uint8_t>(stored, segment_at)
                                                 : runs_in<std::uint16_t>(stored, segment_at);
  });
  if (has_fractions) reading.warn("The segments are fractional, and each is shown where it reaches one half.");
  return runs;
}

// Label 0 is empty, so a label map's background becomes that.
void drop_background(Reading& reading, const Image& first, std::vector<LabelLook>& looks) {
  const double background = is_label_map(first) ? first.attributes.number("PixelPaddingValue").value_or(0) : 0;
  if (background != 0 && std::ranges::count(looks, 0, &LabelLook::label) > 0) {
    reading.warn("Segment 0 cannot be told from the background, which the file stores as {:g}.", background);
  }
  std::erase_if(looks, [&](const LabelLook& look) { return double(look.label) == background; });
}

template <class T>
void paint(const Runs& runs, const std::map<int, int>& channel_of, std::size_t channels, std::byte* out) {
  for (const SegmentRun& run : runs) {
    const auto channel = channel_of.find(run.segment);
    T* const labels = reinterpret_cast<T*>(out) + (channel == channel_of.end() ? 0 : channel->second);
    for (std::size_t i = run.begin; i < run.end; ++i) labels[i * channels] = T(run.segment);
  }
}

// The runs of each slice, from the first that is stored to the last.
std::vector<Runs> runs_by_slice(Reading& reading, const std::vector<Place>& places,
                                const std::vector<LabelLook>& declared, const Decoder& decode) {
  const std::vector<int> grid = sparse_grid(reading, places);
  Series frames;
  std::vector<int> slice_of;
  std::set<std::pair<std::size_t, int>> taken;
  for (std::size_t place = 0; place < places.size(); ++place) {
    for (const Image& frame : places[place]) {
      frames.push_back(frame);
      slice_of.push_back(grid[place]);
      taken.emplace(place, segment_of(frame, declared));
    }
  }
  if (taken.size() < frames.size()) reading.warn("A segment has several frames at one position, which are merged.");
  std::vector<Runs> slices(grid.back() + 1);
  for (std::size_t i = 0; Runs & runs : decode_runs(reading, frames, declared, decode)) {
    std::ranges::copy(std::exchange(runs, {}), std::back_inserter(slices[slice_of[i++]]));
  }
  return slices;
}

}  // namespace

void read_segments(Reading& reading, Series series, const Decoder& decode) {
  for (const Image& frame : series) {
    if (frame.shape.channels == 1 && is_integer(frame.shape.type) && size_of(frame.shape.type) <= 2) continue;
    fail("a segmentation's pixels must be single integers of at most 16 bits");
  }
  drop_copies(reading, series);
  std::vector<LabelLook> looks = segment_looks(series[0].attributes);
  std::map<int, int> counts;  // without positions, each segment's frames are slices in stored order
  for (Image& frame : series) frame.slice = counts[segment_of(frame, looks)]++;
  const std::vector<Place> places = places_of(std::move(series));
  std::vector<Runs> slices = runs_by_slice(reading, places, looks, decode);
  const std::map<int, int> channel_of = separate_overlaps(slices);

  PlaneShape shape = places[0][0].shape;
  reading.loaded.file_type = name_of(shape.type);
  const bool wide = std::ranges::any_of(slices, [](const Runs& runs) {
    return std::ranges::any_of(runs, [](const SegmentRun& run) { return run.segment > UINT8_MAX; });
  });
  shape.type = wide ? ScalarType::U16 : ScalarType::U8;
  for (const auto& [segment, channel] : channel_of)
    shape.channels = std::max<std::int64_t>(shape.channels, channel + 1);
  take_shape(reading, shape.stacked({{'z', std::ssize(slices)}}));
  place_stack(reading, places);

  Volume& volume = reading.volume();
  drop_background(reading, places[0][0], looks);
  for (LabelLook& look : looks) {
    if (const auto found = channel_of.find(int(look.label)); found != channel_of.end()) look.channel = found->second;
  }
  take_label_looks(volume, std::move(looks));
  mark_as_labels(volume);
  if (shape.channels > 1) {
    reading.note("Segments overlap, so they are shared among {} channels of segment numbers.", shape.channels);
  }

  const SliceStore voxels(reading);
  const auto paint_slice = wide ? paint<std::uint16_t> : paint<std::uint8_t>;
  in_parallel(slices.size(), {reading.progress.stop}, [&](std::size_t z) {
    voxels.fill(z, [&](std::byte* out) { paint_slice(slices[z], channel_of, shape.channels, out); });
  });
}

}  // namespace voxloupe::io::dicom
