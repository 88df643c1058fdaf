#pragma once

#include "core/io/dicom/images.hpp"

namespace voxloupe::io::dicom {

constexpr std::string_view kSuvUnit = "SUV";

struct SuvScaling {
  std::vector<double> factors;  // for each image's real values
  std::vector<Note> notes;
};

bool is_pet(const Image& image);

/// For images whose values are in `unit`. Throws an Error that names what their headers lack.
SuvScaling body_weight_suv(const std::vector<Image>& images, std::string_view unit);

}  // namespace voxloupe::io::dicom
