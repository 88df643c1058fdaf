#include "viewer/files/file_members.hpp"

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
  if (RawLayout* layout = record.optional("raw", options.raw)) {
    record.object("raw", [&](Record& raw) {
      raw.require("dims");
      raw.vector("dims", layout->dims, {1, INT32_MAX});
      raw.choice("type", layout->type);
      raw.number("offset", layout->offset, {0, 0x1p53});
      raw.flag("big_endian", layout->big_endian);
      if (raw.takes("components", layout->components != 1))
        raw.number("components", layout->components, {1, INT32_MAX});
      if (raw.takes("row_pitch", layout->row_pitch != 0)) raw.number("row_pitch", layout->row_pitch, {0, 0x1p53});
      if (raw.takes("slice_pitch", layout->slice_pitch != 0))
        raw.number("slice_pitch", layout->slice_pitch, {0, 0x1p53});
    });
  }
  if (Geometry* geometry = record.optional("geometry", options.geometry))
    record.object("geometry", [&](Record& inner) { geometry_members(inner, *geometry); });
  if (glm::dvec3* spacing = record.optional("spacing", options.spacing)) record.vector("spacing", *spacing, {0});
  if (record.takes("axes", !options.axes.empty())) record.text("axes", options.axes);
  if (int* series = record.optional("series", options.series)) record.number("series", *series, {0, INT32_MAX});
  if (record.takes("dataset", !options.dataset.empty())) record.text("dataset", options.dataset);
  if (record.takes("resolution", options.resolution != 0)) {
    record.number("resolution", options.resolution, {0, INT32_MAX});
  }
  if (record.takes("suv", options.suv)) record.flag("suv", options.suv);
  if (record.takes("name", !options.name.empty())) record.text("name", options.name);
}

}  // namespace voxloupe
