#include "viewer/files/file_members.hpp"

#include "core/io/bytes/file.hpp"

namespace voxloupe {

void geometry_members(Record& record, Geometry& geometry) {
  for (int column = 0; column < 4; ++column) {
    glm::dvec3 vector = geometry.world_from_voxel[column];
    record.vector(std::array{"x_step", "y_step", "z_step", "origin"}[column], vector);
    geometry.world_from_voxel[column] = {vector, column == 3 ? 1 : 0};
  }
  record.flag("oriented", geometry.oriented);
  record.text("unit", geometry.unit);
}

void file_members(Record& record, FileRequest& file) {
  std::string path = file.path.string();
  record.require("path");
  record.text("path", path);
  record.check("path", !path.empty(), "a file's name");
  file.path = path;

  LoadOptions& options = file.options;
  if (record.takes("raw", options.raw.has_value())) {
    RawLayout layout = options.raw.value_or(RawLayout{});
    record.object("raw", [&](Record& raw) {
      raw.require("dims");
      raw.vector("dims", layout.dims, {1, INT32_MAX});
      raw.choice("type", layout.type);
      raw.number("offset", layout.offset, {0, 0x1p53});
      raw.flag("big_endian", layout.big_endian);
      if (raw.takes("components", layout.components != 1)) raw.number("components", layout.components, {1, INT32_MAX});
      if (raw.takes("row_pitch", layout.row_pitch != 0)) raw.number("row_pitch", layout.row_pitch, {0, 0x1p53});
      if (raw.takes("slice_pitch", layout.slice_pitch != 0)) raw.number("slice_pitch", layout.slice_pitch, {0, 0x1p53});
    });
    options.raw = layout;
  }
  if (record.takes("geometry", options.geometry.has_value())) {
    Geometry geometry = options.geometry.value_or(Geometry{});
    record.object("geometry", [&](Record& inner) { geometry_members(inner, geometry); });
    options.geometry = geometry;
  }
  if (record.takes("spacing", options.spacing.has_value())) {
    glm::dvec3 spacing = options.spacing.value_or(glm::dvec3(1));
    record.vector("spacing", spacing, {0});
    options.spacing = spacing;
  }
  if (record.takes("axes", !options.axes.empty())) record.text("axes", options.axes);
  if (record.takes("series", options.series.has_value())) {
    int series = options.series.value_or(0);
    record.number("series", series, {0, INT32_MAX});
    options.series = series;
  }
  if (record.takes("dataset", !options.dataset.empty())) record.text("dataset", options.dataset);
  if (record.takes("resolution", options.resolution != 0)) {
    record.number("resolution", options.resolution, {0, INT32_MAX});
  }
  if (record.takes("suv", options.suv)) record.flag("suv", options.suv);
  if (record.takes("name", !options.name.empty())) record.text("name", options.name);
}

std::string read_small_file(const std::filesystem::path& path) {
  const io::File file(path);
  if (file.size() == 0) fail("the file is empty");
  if (file.size() > kMostViewBytes) fail("it is larger than {} MiB, the most that a view can be", kMostViewBytes >> 20);
  return file.head(file.size());
}

}  // namespace voxloupe
