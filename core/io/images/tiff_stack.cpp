#include "core/io/images/tiff_stack.hpp"

#include <algorithm>

#include "core/io/bytes/text.hpp"
#include "core/io/images/tiff_blocks.hpp"
#include "core/io/placement.hpp"

namespace voxloupe::io {
namespace {

std::vector<TiffPage> full_pages(Reading& reading, const TiffFile& file) {
  std::vector<TiffPage> pages = file.pages;
  const std::size_t thumbnails = std::erase_if(pages, [](const TiffPage& page) { return page.thumbnail; });
  if (pages.empty()) return file.pages;
  if (thumbnails > 0) reading.note("Thumbnails and masks are left out: {} of the pages.", thumbnails);
  return pages;
}

TiffStack described_stack(Reading& reading, const TiffFile& file) {
  if (is_ome(file.description)) return ome_stack(reading, file);
  reading.loaded.format = "TIFF";
  TiffStack stack{full_pages(reading, file)};
  stack.axes = {{'z', std::ssize(stack.pages)}};
  stack.shape = stack.pages[0].shape;
  if (keyword(without_bom(file.description).substr(0, 20)).starts_with("imagej=")) {
    follow_imagej(reading, file, stack);
  } else if (file.from_metamorph) {
    follow_metamorph(reading, stack);
  } else if (file.description.starts_with('{')) {
    follow_tifffile(reading, file, stack);
  }
  return stack;
}

void place_stack(Reading& reading, const TiffStack& stack, bool transposed) {
  if (!stack.spacing) {
    place_on_unit_grid(reading);
  } else {
    const std::array<std::string_view, 3> units{stack.units[0], stack.units[1], stack.units[2]};
    check_units(reading, units);
    glm::dvec3 spacing = in_first_unit(*stack.spacing, units);
    if (transposed) std::swap(spacing.x, spacing.y);
    place_unoriented(reading, scaling(usable_spacing(reading, spacing)), units[0]);
  }
  glm::dmat4& matrix = reading.geometry().world_from_voxel;
  matrix[3] = matrix * glm::dvec4(-stack.origin, 1);
}

}  // namespace

void add_pages_without_directories(std::vector<TiffPage>& pages, double count) {
  TiffPage page = pages.front();
  const std::uint64_t bytes = page.shape.bytes();
  if (pages.size() > 1 || !page.stored_at ||
      double(*page.stored_at) + count * double(bytes) > double(File(page.file).size())) {
    fail("the file is cut short: its description names {:.0f} images, and it holds fewer", count);
  }
  page.directory = 0;
  while (double(pages.size()) < count) {
    *page.stored_at += bytes;
    pages.push_back(page);
  }
}

TiffStack stack_of(Reading& reading, const TiffFile& file) {
  TiffStack stack = described_stack(reading, file);
  const PlaneShape& first = std::ranges::find_if_not(stack.pages, &TiffPage::is_missing)->shape;
  for (std::size_t i = 0; i < stack.pages.size(); ++i) {
    if (stack.pages[i].is_missing() || stack.pages[i].shape.is_as_large_as(first)) continue;
    fail("page {} is {}, but the first is {}", i + 1, stack.pages[i].shape.describe(), first.describe());
  }
  return stack;
}

void finish_stack(Reading& reading, const TiffStack& stack, const TiffFile& file) {
  Volume& volume = reading.volume();
  const auto turned = std::ranges::find_if(stack.pages, [](const TiffPage& page) { return page.orientation != 1; });
  if (turned != stack.pages.end()) {
    reading.warn("The pages are turned upright as Orientation {} says; ImageJ and tifffile leave them as stored.",
                 turned->orientation);
  }
  place_stack(reading, stack, is_transposed(stack.pages[0].orientation));
  std::vector<ChannelLook>& looks = volume.channel_looks;
  if (std::ssize(looks) != volume.layout.channels || looks == std::vector<ChannelLook>(looks.size())) looks.clear();
  volume.shown_inverted = file.white_is_zero;
  if (file.white_is_zero) reading.note("Zero is white in this file, so low values are shown bright.");
  take_palette(reading, file.palette);
  if (stack.shape.grey_alpha) take_grey_alpha(reading);
}

}  // namespace voxloupe::io
