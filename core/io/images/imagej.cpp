#include <algorithm>
#include <cmath>

#include "core/io/images/imagej_looks.hpp"
#include "core/io/images/tiff_stack.hpp"
#include "core/io/units.hpp"

namespace voxloupe::io {
namespace {

std::vector<Axis> hyperstack_axes(Reading& reading, const Fields& fields, const TiffStack& stack) {
  std::string order = fields.word("order");
  if (order.starts_with("xy")) order = order.substr(2, 3);  // such as "xyczt(default)"
  if (!std::ranges::is_permutation(order, std::string_view("czt"))) {
    if (!order.empty()) reading.warn("The ImageJ order {} is not known, so czt is assumed.", quote(order));
    order = "czt";
  }
  std::vector<Axis> axes;
  for (const char role : order) {
    axes.push_back({role, fields.integer_or(role == 'c' ? "channels" : role == 'z' ? "slices" : "frames", 1)});
  }
  const std::int64_t pages = std::ssize(stack.pages);
  const auto described = std::int64_t(StoredArray{.axes = axes}.bytes());
  if (described == pages) return axes;
  // A page of several samples may have been counted as that many channels.
  if (Axis& channels = axes[order.find('c')];
      channels.size == stack.shape.channels && described == pages * channels.size) {
    channels.size = 1;
    return axes;
  }
  if (described > 1) {
    reading.warn("The ImageJ description names {} images and there are {}, so each is a slice.", described, pages);
  }
  return {{'z', pages}};
}

void take_calibration(Reading& reading, const Fields& fields) {
  if (fields.word("cf") == "0") {  // a straight line, which is also how ImageJ stores signed 16-bit values
    take_scale(reading, {fields.real_or("c1", 1), fields.real_or("c0", 0)});
  } else if (fields.find("cf") && fields.find("c0")) {
    return reading.warn("ImageJ's calibration curve is not applied, so the values are the stored ones.");
  }
  if (fields.word("vunit") != "grayvalue") reading.volume().value_unit = fields.text("vunit");
}

}  // namespace

void follow_imagej(Reading& reading, const TiffFile& file, TiffStack& stack) {
  Fields fields;
  fields.set_all(split(file.description, "\r\n"));
  // Past 4 GB, ImageJ writes only one directory.
  const auto images = fields.integer_or("images", std::ssize(stack.pages));
  if (images > std::ssize(stack.pages)) add_pages_without_directories(stack.pages, double(images));
  stack.axes = hyperstack_axes(reading, fields, stack);

  if (fields.find("unit") || fields.find("spacing")) {
    // ImageJ leaves out a spacing of 1.
    stack.spacing = glm::dvec3(1.0 / file.resolution, std::abs(fields.real_or("spacing", 1)));
    const std::string_view unit = fields.find("unit").value_or(file.resolution_unit);
    stack.units = {std::string(unit), std::string(fields.find("yunit").value_or(unit)),
                   std::string(fields.find("zunit").value_or(unit))};
  }
  stack.origin = {fields.real_or("xorigin", 0), fields.real_or("yorigin", 0), fields.real_or("zorigin", 0)};
  take_calibration(reading, fields);
  Volume& volume = reading.volume();
  volume.frame_seconds = step_in_seconds(fields.real_or_nan("finterval"), fields.find("tunit").value_or("s"));
  if (stack.shape.channels == 1) volume.channel_looks = imagej_looks(file, fields, stack.axes, volume.scale);
  reading.loaded.format = "ImageJ TIFF";
}

}  // namespace voxloupe::io
