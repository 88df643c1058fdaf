#include "core/io/dicom/segment_looks.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/color_space.hpp>

namespace voxloupe::io::dicom {
namespace {

// PS3.3 C.10.7.1.1. Its white is D50, but the programs that write segmentations convert from sRGB with D65.
glm::vec3 srgb_from_cielab(glm::dvec3 encoded) {
  const glm::dvec3 lab = encoded / 65535.0 * glm::dvec3(100, 255, 255) - glm::dvec3(0, 128, 128);
  glm::dvec3 xyz = (lab.x + 16) / 116 + glm::dvec3(lab.y / 500, 0, -lab.z / 200);
  for (int i = 0; i < 3; ++i) xyz[i] = xyz[i] > 6.0 / 29 ? std::pow(xyz[i], 3) : (116 * xyz[i] - 16) * 27 / 24389;
  const glm::dmat3 rows{{3.2406, -1.5372, -0.4986}, {-0.9689, 1.8758, 0.0415}, {0.0557, -0.2040, 1.0570}};
  return glm::convertLinearToSRGB(xyz * glm::dvec3(0.9505, 1, 1.089) * rows, 2.4);
}

// The tables for red, green and blue, from 0 to 1; or none.
std::vector<ValueRange> palette_of(const Attributes& file) {
  std::vector<ValueRange> tables;
  for (const char* color : {"Red", "Green", "Blue"}) {
    const std::string name = fmt::format("{}PaletteColorLookupTable", color);
    std::optional<ValueRange> range = lookup_table(file, name, ScalarType::U16);
    if (!range) return {};
    const double full = file.numbers(name + "Descriptor")[2] == 8 ? 255 : 65535;
    for (double& entry : range->table) entry = std::clamp(entry / full, 0.0, 1.0);
    tables.push_back(std::move(*range));
  }
  return tables;
}

}  // namespace

std::vector<LabelLook> segment_looks(const Attributes& file) {
  const std::vector<ValueRange> palette = palette_of(file);
  std::vector<LabelLook> looks;
  for (const Attributes& segment : file.items("SegmentSequence")) {
    const double number = segment.number("SegmentNumber").value_or(-1);
    if (number < 0 || number > UINT16_MAX) continue;
    LabelLook look{.label = std::int64_t(number), .name = std::string(segment.text("SegmentLabel"))};
    if (const std::vector<double> lab = segment.numbers("RecommendedDisplayCIELabValue"); lab.size() == 3) {
      look.color = srgb_from_cielab({lab[0], lab[1], lab[2]});
    } else if (!palette.empty()) {
      look.color = glm::vec3(palette[0].real(number), palette[1].real(number), palette[2].real(number));
    } else if (const auto grey = segment.number("RecommendedDisplayGrayscaleValue")) {
      look.color = glm::vec3(float(*grey / 65535));
    }
    looks.push_back(std::move(look));
  }
  return looks;
}

}  // namespace voxloupe::io::dicom
