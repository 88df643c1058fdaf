// Python's tifffile describes its array as {"shape": [5, 2, 64, 64], "axes": "ZCYX"}. A page takes the last axes,
// whatever their names.

#include <algorithm>

#include "core/io/axes.hpp"
#include "core/io/bytes/text.hpp"
#include "core/io/images/tiff_blocks.hpp"
#include "core/io/images/tiff_stack.hpp"
#include "core/io/zarr/json.hpp"
#include "core/support/letters.hpp"

namespace voxloupe::io {
namespace {

constexpr int kAcrossPages = -1;

struct ShapeAxis {
  std::int64_t size;
  char name;                // tifffile's letter, in lower case
  int part = kAcrossPages;  // or which of PlaneShape::roles it is
  char role = 0;
};

/// Gives the last axes their parts, and returns whether they are a page's.
bool find_page_axes(std::vector<ShapeAxis>& axes, const TiffPage& page, bool planar) {
  const PlaneShape& shape = page.shape;
  const bool transposed = is_transposed(page.orientation);
  const std::array sizes{shape.kind == ChannelKind::Complex ? 1 : shape.channels, shape.width, shape.height,
                         shape.depth};
  auto axis = axes.rbegin();
  for (const int stored : planar ? std::array{1, 2, 3, 0} : std::array{0, 1, 2, 3}) {
    const std::int64_t size = sizes[transposed && (stored == 1 || stored == 2) ? 3 - stored : stored];
    if (size == 1) continue;
    axis = std::find_if(axis, axes.rend(), [](const ShapeAxis& next) { return next.size != 1; });
    if (axis == axes.rend() || axis->size != size) return false;
    (axis++)->part = stored;
  }
  return true;
}

// S counts samples, E wavelengths and H lifetimes. Letters such as A for angles have no role of their own.
void assign_named_roles(Reading& reading, std::vector<ShapeAxis>& axes) {
  std::string names;
  for (const ShapeAxis& axis : axes) names += axis.size > 1 ? std::string(1, axis.name) : "";
  const auto is_named = [&](char role) { return names.find(role) != std::string::npos; };
  const bool has_z = is_named('z');
  int open = 0;
  bool doubtful = false;
  for (ShapeAxis& axis : axes) {
    const char own = axis.part == kAcrossPages ? 'z' : "cxyz"[axis.part];
    if (std::string_view("xyztcseh").find(axis.name) != std::string_view::npos) {
      axis.role = std::string_view("seh").find(axis.name) == std::string_view::npos ? axis.name : 'c';
    } else if (own != 'z' && !is_named(own)) {
      axis.role = own;
    } else {
      axis.role = has_z ? 't' : 'z';
      if (axis.size > 1) doubtful |= ++open > 1 || has_z || (axis.name != 'q' && axis.name != 'i');
    }
  }
  if (!doubtful) return;
  if (names.find_first_not_of('q') == std::string::npos) {
    reading.warn("The array's axes have no names, so the pages are stacked along z; --axes says otherwise.");
  } else {
    reading.warn(
        "Of the axes {}, those that are not space, time or channels are taken to be {}; --axes says otherwise.",
        quote(names), has_z ? "frames" : "slices");
  }
}

std::vector<ShapeAxis> described_axes(std::string_view description) {
  std::vector<ShapeAxis> axes;
  try {
    const zarr::Json json = zarr::parse_json(description);
    const std::vector<std::int64_t> shape = zarr::sizes_of(zarr::member(json, "shape"), "shape");
    const std::string names = lower_case(zarr::text_of(zarr::member(json, "axes")));
    for (const std::int64_t size : shape)
      axes.push_back({size, names.size() == shape.size() ? names[axes.size()] : 'q'});
  } catch (const Error&) {
    return {};  // the description is someone's own text
  }
  return axes;
}

}  // namespace

void follow_tifffile(Reading& reading, const TiffFile& file, TiffStack& stack) {
  std::vector<ShapeAxis> axes = described_axes(file.description);
  if (axes.empty() || !find_page_axes(axes, stack.pages[0], file.planar)) return;
  double pages = 1;
  std::vector<std::int64_t> shape;
  for (const ShapeAxis& axis : axes) {
    pages *= axis.part == kAcrossPages ? double(axis.size) : 1;
    shape.push_back(axis.size);
  }
  if (pages < double(stack.pages.size())) return;  // pages were added later
  if (pages > double(stack.pages.size())) add_pages_without_directories(stack.pages, pages);

  if (reading.options.axes.empty()) {
    assign_named_roles(reading, axes);
  } else {
    const std::string roles = axis_roles(reading, shape);
    for (std::size_t i = 0; i < axes.size(); ++i) axes[i].name = axes[i].role = roles[i];
  }
  stack.axes.clear();
  for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
    if (axis->part != kAcrossPages) {
      stack.shape.roles[axis->part] = axis->role;
    } else if (axis->size > 1) {
      stack.axes.push_back({axis->role, axis->size});
    }
    if (axis->part != 0) continue;
    // Unless it is told otherwise, tifffile stores any axis of three or four as colour.
    const bool bytes = stack.shape.type == ScalarType::U8;
    if (axis->name != 'q' && axis->name != 's') stack.shape.grey_alpha = false;
    if (axis->name == 'c' && !(bytes && stack.shape.kind == ChannelKind::Color))
      stack.shape.kind = ChannelKind::Fluorescence;
    if (axis->name == 'q' && stack.shape.kind == ChannelKind::Color && (file.planar || !bytes)) {
      reading.warn("The array's axis of size {} has no name, and is stored as colour; --axes says otherwise.",
                   axis->size);
    }
  }
}

}  // namespace voxloupe::io
