// Where the images of a series lie, and the even grid of slices that holds them.
#pragma once

#include "core/io/dicom/images.hpp"

namespace voxloupe::io::dicom {

/// The images at one position.
using Place = std::vector<Image>;

/// In order along row x column or, without positions, by `slice`.
std::vector<Place> places_of(std::vector<Image> images);

/// The place that each slice of an even grid shows: itself, unless slices are missing or unevenly spaced.
std::vector<std::size_t> even_grid(Reading& reading, const std::vector<Place>& places);

/// The slice that each place falls on, for a stack that leaves out its empty slices.
std::vector<int> sparse_grid(Reading& reading, const std::vector<Place>& places);

/// Sets the geometry of a volume that has its shape, and reaches from the first place to the last.
void place_stack(Reading& reading, const std::vector<Place>& places);

}  // namespace voxloupe::io::dicom
