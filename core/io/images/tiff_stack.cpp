#include "core/io/images/tiff_stack.hpp"

#include <algorithm>

#include "core/io/bytes/text.hpp"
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

// Past 4 GB, ImageJ and tifffile write a directory for the first image only, and the others straight after it.
void add_pages_without_directories(std::vector<TiffPage>& pages, double count) {
  const TiffPage first = pages.front();
  const std::uint64_t bytes = first.shape.stacked({}).bytes();
  if (pages.size() > 1 || !first.stored_at ||
      double(*first.stored_at) + count * double(bytes) > double(File(first.file).size())) {
    fail("the file is cut short: its description names {:.0f} images, and it holds fewer", count);
  }
  while (double(pages.size()) < count) {
    pages.push_back({first.file, 0, first.shape, false, *first.stored_at + pages.size() * bytes, first.big_endian});
  }
}

TiffStack imagej_stack(Reading& reading, const TiffFile& file) {
  Fields fields;
  fields.set_all(split(file.description, "\r\n"));
  TiffStack stack{full_pages(reading, file)};
  const auto images = fields.integer_or("images", std::ssize(stack.pages));
  if (images > std::ssize(stack.pages)) add_pages_without_directories(stack.pages, double(images));

  const std::int64_t pages = std::ssize(stack.pages);
  stack.axes = {{'c', fields.integer_or("channels", 1)},
                {'z', fields.integer_or("slices", 1)},
                {'t', fields.integer_or("frames", 1)}};
  const auto described = std::int64_t(StoredArray{.axes = stack.axes}.bytes());
  if (described != pages) {
    // A page of several samples may have been counted as that many channels.
    const bool samples = stack.axes[0].size == stack.pages[0].shape.channels && described == pages * stack.axes[0].size;
    if (!samples && described > 1) {
      reading.warn("The ImageJ description names {} images and there are {}, so each is a slice.", described, pages);
    }
    stack.axes = samples ? std::vector{stack.axes[1], stack.axes[2]} : std::vector{Axis{'z', pages}};
  }

  const std::string_view unit = fields.find("unit").value_or(file.resolution_unit);
  if (fields.find("unit") || fields.find("spacing")) {
    // ImageJ leaves out a spacing of 1.
    const glm::dvec3 spacing(1.0 / file.resolution, std::abs(fields.real_or("spacing", 1)));
    stack.spacing =
        in_first_unit(spacing, {unit, fields.find("yunit").value_or(unit), fields.find("zunit").value_or(unit)});
    stack.unit = unit;
  }
  if (fields.word("cf") == "0") {  // a straight line, which is also how ImageJ stores signed 16-bit values
    take_scale(reading, {fields.real_or("c1", 1), fields.real_or("c0", 0)});
  } else if (fields.find("cf") && fields.find("c0")) {
    reading.warn("ImageJ's calibration curve is not applied, so the values are the stored ones.");
  }
  reading.loaded.format = "ImageJ TIFF";
  return stack;
}

// The text between the brackets or quotes that follow a key of a flat JSON object.
std::string_view json_value(std::string_view json, std::string_view key) {
  const std::size_t at = json.find(fmt::format("\"{}\":", key));
  if (at == std::string_view::npos) return "";
  const std::string_view rest = trim(json.substr(at + key.size() + 3), " [\"");
  return rest.substr(0, rest.find_first_of("]\""));
}

// Python's tifffile describes its array as {"shape": [5, 2, 64, 64], "axes": "ZCYX"}.
void follow_array_shape(Reading& reading, std::string_view json, TiffStack& stack) {
  std::vector<std::int64_t> shape;
  for (const std::string_view size : split(json_value(json, "shape"), ", "))
    shape.push_back(integer(size, "the shape"));
  std::string roles = lower(json_value(json, "axes"));
  if (roles.size() != shape.size()) roles.assign(shape.size(), '?');

  const PlaneShape& page = stack.pages[0].shape;
  const double samples =
      double(page.width) * double(page.height) * double(page.kind == ChannelKind::Complex ? 1 : page.channels);
  std::vector<Axis> axes;
  double within_page = 1;
  int unnamed = 0;
  for (std::size_t i = shape.size(); i-- > 0;) {
    if (within_page < samples) {
      within_page *= double(shape[i]);
    } else if (shape[i] != 1) {
      const bool named = roles[i] == 'c' || roles[i] == 't';
      axes.push_back({named ? roles[i] : 'z', shape[i]});
      unnamed += named ? 0 : 1;
    }
  }
  const std::size_t pages = StoredArray{.axes = axes}.bytes();
  if (within_page != samples || pages < stack.pages.size()) return;  // pages were added later
  if (pages > stack.pages.size()) add_pages_without_directories(stack.pages, double(pages));
  if (unnamed > 1)
    reading.warn("The array's shape is {} and its axes have no names, so the pages are stacked along z.",
                 quote(json_value(json, "shape")));
  stack.axes = axes;
}

}  // namespace

TiffStack stack_of(Reading& reading, const TiffFile& file) {
  if (is_ome(file.description)) return ome_stack(reading, file);
  if (keyword(without_bom(file.description).substr(0, 20)).starts_with("imagej=")) return imagej_stack(reading, file);
  reading.loaded.format = "TIFF";
  TiffStack stack{full_pages(reading, file)};
  stack.axes = {{'z', std::ssize(stack.pages)}};
  if (file.description.starts_with("{\"shape\"")) follow_array_shape(reading, file.description, stack);
  return stack;
}

void place_stack(Reading& reading, const TiffStack& stack, const TiffFile& file) {
  reading.volume().shown_inverted = file.white_is_zero;
  if (file.white_is_zero) reading.note("Zero is white in this file, so low values are shown bright.");
  if (file.has_palette) reading.note("The values are indices into a colour table, which is not applied.");
  if (!stack.spacing) return place_on_unit_grid(reading);
  place_unoriented(reading, scaling(usable_spacing(reading, *stack.spacing)), stack.unit);
}

}  // namespace voxloupe::io
