#include "core/io/dicom/timing.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/io/dicom/dates.hpp"

namespace voxloupe::io::dicom {
namespace {

/// A value for each image, or none where one of them lacks it.
using Column = std::vector<double>;

Column column(std::span<const Image> images, const std::function<std::optional<double>(const Image&)>& value_of) {
  Column values;
  for (const Image& image : images) {
    const std::optional<double> value = value_of(image);
    if (!value || !std::isfinite(*value)) return {};
    values.push_back(*value);
  }
  return values;
}

Column column(std::span<const Image> images, const char* name, double factor = 1) {
  Column values = column(images, [&](const Image& image) { return image.attributes.number(name); });
  for (double& value : values) value *= factor;
  return values;
}

double spread(const Column& values) { return values.empty() ? 0 : std::ranges::max(values) - std::ranges::min(values); }

Column acquisition_seconds(std::span<const Image> images) {
  Column moments;
  for (const char* name : {"FrameReferenceDateTime", "FrameAcquisitionDateTime"}) {
    moments = column(images, [&](const Image& image) { return date_time(image.attributes.text(name)); });
    if (spread(moments) > 0) return moments;
  }
  moments = column(images, [](const Image& image) { return moment_of(image.attributes, "Acquisition"); });
  // Late and early hours of one day are a scan over midnight whose date is missing, or was not turned.
  const auto day = [](double moment) { return std::floor(moment / kDay); };
  if (spread(moments) > 0.75 * kDay && day(std::ranges::min(moments)) == day(std::ranges::max(moments))) {
    for (double& moment : moments) moment += std::fmod(moment, kDay) < kDay / 2 ? kDay : 0;
  }
  return moments;
}

Column trigger_seconds(std::span<const Image> images) {
  Column delays = column(images, "NominalCardiacTriggerDelayTime", 1e-3);
  return delays.empty() ? column(images, "TriggerTime", 1e-3) : delays;
}

// Delays that fill the heart's cycle are its phases. Others only jitter about one delay after each R wave.
Column phase_seconds(std::span<const Image> images) {
  Column delays = trigger_seconds(images);
  return !delays.empty() && spread(delays) >= std::ranges::max(delays) / 2 ? delays : Column();
}

// Each phase of a gated cine is gathered over many beats, so its time of acquisition means little.
Column gated_seconds(std::span<const Image> images) {
  const bool gated = images[0].attributes.number("CardiacNumberOfImages") == double(images.size());
  return gated ? phase_seconds(images) : Column();
}

}  // namespace

bool sort_by_time(std::vector<Image>& images) {
  if (images.size() < 2) return true;
  std::vector<Column> columns;
  for (std::size_t i = 0; i < images[0].indices.size(); ++i) {
    columns.push_back(column(images, [&](const Image& image) {
      return i < image.indices.size() ? std::optional(image.indices[i]) : std::nullopt;
    }));
  }
  columns.insert(
      columns.end(),
      {column(images, "TemporalPositionIndex"), column(images, "TemporalPositionIdentifier"),
       column(images, "TemporalPositionTimeOffset"), gated_seconds(images), column(images, "FrameReferenceTime"),
       column(images, "ImageIndex"), acquisition_seconds(images), column(images, "EchoNumbers"),
       column(images, "EffectiveEchoTime"), column(images, "EchoTime"), phase_seconds(images),
       column(images, "AcquisitionNumber"), trigger_seconds(images), column(images, "InstanceNumber")});
  std::erase(columns, Column());
  const auto earlier = [&](std::size_t a, std::size_t b) {
    const auto decides = std::ranges::find_if(columns, [&](const Column& values) { return values[a] != values[b]; });
    return decides != columns.end() && (*decides)[a] < (*decides)[b];
  };
  std::vector<std::size_t> order(images.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, earlier);
  const bool settled = std::ranges::adjacent_find(order, [&](std::size_t a, std::size_t b) {
                         return images[a].file != images[b].file && !earlier(a, b);
                       }) == order.end();
  std::vector<Image> sorted(images.size());
  std::ranges::transform(order, sorted.begin(), [&](std::size_t i) { return std::move(images[i]); });
  images = std::move(sorted);
  return settled;
}

void take_frame_seconds(Reading& reading, std::span<const Image> images) {
  if (images.size() < 2) return;
  if (spread(column(images, "EchoTime")) > 0 || spread(column(images, "EffectiveEchoTime")) > 0) {
    return reading.note("The frames differ in echo time.");
  }
  for (const Column& times :
       {column(images, &Image::seconds), column(images, "TemporalPositionTimeOffset"), gated_seconds(images),
        column(images, "FrameReferenceTime", 1e-3), acquisition_seconds(images), phase_seconds(images)}) {
    if (spread(times) == 0) continue;
    Column steps(times.size());
    std::adjacent_difference(times.begin(), times.end(), steps.begin());
    const auto [least, most] = std::ranges::minmax(std::span(steps).subspan(1));
    const double mean = (times.back() - times.front()) / double(times.size() - 1);
    if (least > 0 && most - least < 0.2 * mean) {
      reading.volume().frame_seconds = mean;
    } else if (least > 0) {
      reading.note("The frames are unevenly spaced in time, {:.4g} to {:.4g} s apart.", least, most);
    }
    return;
  }
  reading.volume().frame_seconds = std::max(images[0].attributes.number("TemporalResolution").value_or(0) / 1000, 0.0);
}

}  // namespace voxloupe::io::dicom
