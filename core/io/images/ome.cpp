#include <algorithm>
#include <map>

#include "core/io/bytes/xml.hpp"
#include "core/io/images/ome_looks.hpp"
#include "core/io/images/tiff_stack.hpp"
#include "core/io/paths.hpp"
#include "core/support/letters.hpp"

namespace voxloupe::io {
namespace {

/// The files of one data set, each scanned once.
class Fileset {
 public:
  Fileset(Reading& reading, const TiffFile& opened, std::string uuid)
      : reading_(reading), opened_(opened), uuid_(std::move(uuid)) {}

  /// A file that has been renamed is still known by its UUID, or by being the only one. One that is missing has no
  /// pages.
  const TiffFile& file_of(pugi::xml_node tiff_data, bool only_file) {
    const pugi::xml_node uuid = child_named(tiff_data, "UUID");
    const std::string name(attributes_of(uuid).text("FileName"));
    if (name.empty() || (uuid_.empty() ? only_file : trim(uuid.child_value()) == uuid_)) return opened_;
    if (!others_.contains(name)) {
      const std::optional<Path> path = find_beside(opened_.pages[0].file, name);
      if (!path) {
        if (!std::exchange(lacks_files_, true))
          reading_.warn("The file {} of its OME data set is missing.", quote(name));
        return others_[name];
      }
      reading_.uses(*path);
      others_[name] = naming(path->filename(), [&] { return scan_tiff(*path, reading_.progress); });
    }
    return others_[name];
  }

 private:
  Reading& reading_;
  const TiffFile& opened_;
  std::string uuid_;
  std::map<std::string, TiffFile> others_;
  bool lacks_files_ = false;
};

std::vector<Axis> axes_of(const Fields& pixels, std::int64_t samples) {
  const std::string order = lower_case(pixels.find("DimensionOrder").value_or("xyzct"));
  if (!order.starts_with("xy") || !std::ranges::is_permutation(order, std::string_view("xyzct"))) {
    fail("the OME DimensionOrder {} is not valid", quote(order));
  }
  std::vector<Axis> axes;
  for (const char role : order.substr(2)) {
    const std::int64_t size = pixels.integer_or(fmt::format("Size{}", role), 1);
    axes.push_back({role, role == 'c' && size % samples == 0 ? size / samples : size});
  }
  return axes;
}

std::int64_t first_plane(const Fields& tiff_data, const std::vector<Axis>& axes) {
  std::int64_t plane = 0;
  for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
    const std::int64_t index = tiff_data.integer_or(fmt::format("First{}", axis->role), 0);
    if (index < 0 || index >= axis->size) fail("the OME description places a page outside the image");
    plane = plane * axis->size + index;
  }
  return plane;
}

std::vector<TiffPage> pages_of(Reading& reading, pugi::xml_node pixels, const std::vector<Axis>& axes,
                               Fileset& fileset) {
  const auto planes = std::int64_t(StoredArray{.axes = axes}.bytes());
  std::vector<pugi::xml_node> entries = children_named(pixels, "TiffData");
  if (entries.empty()) entries.emplace_back();
  const auto file_name = [](pugi::xml_node entry) {
    return attributes_of(child_named(entry, "UUID")).word("FileName");
  };
  const bool only_file = std::ranges::count(entries, file_name(entries[0]), file_name) == std::ssize(entries);

  std::map<std::int64_t, const TiffPage*> placed;
  for (const pugi::xml_node entry : entries) {
    const Fields fields = attributes_of(entry);
    const std::vector<TiffPage>& pages = fileset.file_of(entry, only_file).pages;
    const std::int64_t plane = first_plane(fields, axes);
    const std::int64_t page = fields.integer_or("IFD", 0);
    const std::int64_t count =
        fields.integer_or("PlaneCount", fields.integer_or("NumPlanes", fields.find("IFD") ? 1 : planes));
    for (std::int64_t i = 0; page >= 0 && i < std::min({count, planes - plane, std::ssize(pages) - page}); ++i) {
      placed[plane + i] = &pages[page + i];
    }
  }
  // An acquisition that stopped early still describes all that was planned.
  constexpr std::int64_t kMostMissing = 1 << 20;
  constexpr std::int64_t kMostMissingForOne = 4096;
  const std::int64_t missing = planes - std::ssize(placed);
  if (missing > std::min(kMostMissing, kMostMissingForOne * std::ssize(placed))) {
    fail("the file is cut short: its OME description names {} planes, and {} are there", planes, placed.size());
  }
  if (missing > 0) {
    reading.warn("The OME description names {} planes, and {} are there; the others are zero.", planes, placed.size());
  }
  std::vector<TiffPage> pages(planes);
  for (const auto& [plane, page] : placed) pages[plane] = *page;
  return pages;
}

pugi::xml_node chosen_pixels(Reading& reading, pugi::xml_node root) {
  const std::vector<pugi::xml_node> images = children_named(root, "Image");
  if (images.empty()) fail("the OME description holds no image");
  std::vector<std::string> descriptions;
  for (const pugi::xml_node image : images) {
    const Fields pixels = attributes_of(child_named(image, "Pixels"));
    descriptions.push_back(fmt::format("{}, {} x {} x {}", quote(attributes_of(image).text("Name")),
                                       pixels.integer_or("SizeX", 1), pixels.integer_or("SizeY", 1),
                                       pixels.integer_or("SizeZ", 1)));
  }
  return child_named(images[choose_series(reading, std::move(descriptions), 0)], "Pixels");
}

// A file of a data set may leave the description to a companion file, or to another of the TIFF files.
std::string description_in(Reading& reading, const Path& beside, std::string_view name) {
  const std::optional<Path> path = find_beside(beside, name);
  if (!path) fail("the file {} with its OME description is missing", quote(name));
  reading.uses(*path);
  return naming(path->filename(), [&] {
    return has_ending(*path, ".ome .xml") ? File(*path).head(1 << 30) : scan_tiff(*path, reading.progress).description;
  });
}

}  // namespace

bool is_ome(std::string_view description) {
  if (!starts_as_xml(description)) return false;
  return description.find("<OME") != std::string_view::npos || description.find(":OME") != std::string_view::npos;
}

TiffStack ome_stack(Reading& reading, const TiffFile& file) {
  std::string text = file.description;
  pugi::xml_document document;
  parse_xml(document, text);
  const Fields own = attributes_of(child_named(document, "OME"));
  Fileset fileset(reading, file, std::string(own.text("UUID")));
  if (const pugi::xml_node pointer = child_named(child_named(document, "OME"), "BinaryOnly")) {
    text = description_in(reading, file.pages[0].file, attributes_of(pointer).at("MetadataFile"));
    parse_xml(document, text);
  }

  const pugi::xml_node pixels = chosen_pixels(reading, child_named(document, "OME"));
  const Fields fields = attributes_of(pixels);
  const std::int64_t samples =
      attributes_of(child_named(pixels, "Channel")).integer_or("SamplesPerPixel", file.pages[0].shape.channels);
  TiffStack stack{.axes = axes_of(fields, std::max<std::int64_t>(samples, 1))};
  stack.pages = pages_of(reading, pixels, stack.axes, fileset);
  stack.shape = std::ranges::find_if_not(stack.pages, &TiffPage::is_missing)->shape;

  glm::dvec3 spacing;
  for (int axis = 0; axis < 3; ++axis) {
    spacing[axis] = std::abs(fields.real_or(fmt::format("PhysicalSize{}", "XYZ"[axis]), 0));
    stack.units[axis] = fields.find(fmt::format("PhysicalSize{}Unit", "XYZ"[axis])).value_or("um");
  }
  if (spacing != glm::dvec3(0)) stack.spacing = spacing;
  take_ome_looks(pixels, reading.volume());
  reading.loaded.format = "OME-TIFF";
  return stack;
}

}  // namespace voxloupe::io
