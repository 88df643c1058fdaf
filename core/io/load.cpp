#include "core/io/load.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/io/bytes/text.hpp"
#include "core/io/formats/formats.hpp"
#include "core/io/paths.hpp"
#include "core/io/placement.hpp"
#include "core/io/stores/store.hpp"
#include "core/support/url.hpp"
#include "core/volume/phantoms.hpp"

namespace voxloupe {
namespace io {
namespace {

constexpr std::string_view kPhantomPrefix = "phantom:";

void read_phantom(Reading& reading) {
  const auto phantom = from_name<Phantom>(reading.path.string().substr(kPhantomPrefix.size()));
  if (!phantom) fail("there is no such phantom; there are {}", fmt::join(names_of(Phantom{}), ", "));
  reading.loaded = {make_phantom(*phantom), "phantom"};
  reading.loaded.file_type = name_of(reading.volume().layout.type);
}

// A file's first bytes say more than its name, which decides only for formats or damaged files without a signature.
void read_file(Reading& reading) {
  const std::string head = File(reading.path).head(kHeadBytes);
  if (head.empty()) fail("the file is empty");
  if (reading.options.raw) return read_raw(reading);
  for (const Format& format : kFormats) {
    if (format.recognises(head)) return format.read(reading);
  }
  for (const Format& format : kFormats) {
    if (has_ending(reading.path, format.endings)) return format.read(reading);
  }
  throw NeedsRawLayout("it has no header of a known format; to read it as raw voxels, give --dims and --type");
}

void read_folder(Reading& reading) {
  if (reading.options.raw) fail("it is a folder, and raw voxels are read from a file");
  // A disc's own pictures, such as its maker's logo, are not its images.
  if (find_beside(reading.path / "", "DICOMDIR") && read_dicom_tree(reading, reading.path)) return;
  if (read_dicom_folder(reading) || read_slice_folder(reading) || read_dicom_tree(reading, reading.path)) return;
  fail("the folder holds no DICOM images and no TIFF or PNG slices, and is no Zarr or N5 store");
}

void override_spacing(Reading& reading, glm::dvec3 spacing) {
  if (!glm::all(glm::greaterThan(spacing, glm::dvec3(0)))) fail("the spacing must be greater than zero");
  const glm::dvec3 own = reading.geometry().spacing();
  reading.geometry().world_from_voxel *= scaling(spacing / own);
  reading.note("The spacing is set to {:g} x {:g} x {:g}, in place of {:g} x {:g} x {:g}.", spacing.x, spacing.y,
               spacing.z, own.x, own.y, own.z);
}

void note_values(Reading& reading) {
  const ValueScale& scale = reading.volume().scale;
  if (scale != ValueScale{}) {
    reading.note("Stored values are multiplied by {:.9g}, and {:.9g} is added.", scale.slope, scale.intercept);
  }
}

std::string volume_name(const Reading& reading) {
  const std::string& given = reading.path.native();
  Path whole =
      std::filesystem::absolute(is_url(given) ? given.substr(0, given.find_first_of("?#")) : given).lexically_normal();
  if (!whole.has_filename() || is_metadata_name(whole.filename().native())) whole = whole.parent_path();
  const std::string_view dataset = trim(reading.options.dataset, "/");
  return dataset.empty() ? whole.filename().string() : fmt::format("{} ({})", whole.filename().string(), dataset);
}

// What holds for every format.
void complete(Reading& reading) {
  // A reader may place a single chunked array after take_pyramid has listed it.
  if (reading.loaded.resolutions.size() == 1) reading.loaded.resolutions[0].spacing = reading.geometry().spacing();
  if (reading.options.geometry) reading.geometry() = *reading.options.geometry;
  if (reading.options.spacing) override_spacing(reading, *reading.options.spacing);
  glm::dmat4& matrix = reading.geometry().world_from_voxel;
  if (!is_usable(matrix)) fail("its voxels have no usable size or directions: the transform cannot be inverted");
  matrix += glm::dmat4(0);  // turns -0 into 0
  note_values(reading);
  if (!reading.options.axes.empty() && !reading.takes_axes) {
    reading.warn("--axes is ignored, because this format does not leave its axes open.");
  }
  if (reading.options.suv && reading.volume().value_unit != "SUV") fail("SUV needs a DICOM PET series");
  if (reading.loaded.datasets.empty() && !reading.options.dataset.empty()) {
    fail("there is no dataset {}; it holds a single volume", quote(reading.options.dataset));
  }
  if (reading.loaded.resolutions.empty() && reading.options.resolution != 0) {
    fail("there is no resolution {}; it holds only resolution 0", reading.options.resolution);
  }
  if (reading.loaded.series.empty() && reading.options.series.value_or(0) != 0) {
    fail("there is no series {}; it holds only series 0", *reading.options.series);
  }
  if (!reading.options.name.empty()) reading.volume().name = reading.options.name;
  if (reading.volume().name.empty()) reading.volume().name = volume_name(reading);
}

}  // namespace
}  // namespace io

LoadedVolume load_volume(const std::filesystem::path& path, const LoadOptions& options, const Progress& progress) {
  io::Reading reading{path, options, progress};
  timespec start{};
  clock_gettime(CLOCK_REALTIME_COARSE, &start);
  io::naming(path, [&] {
    if (path.string().starts_with(io::kPhantomPrefix)) {
      io::read_phantom(reading);
    } else if (is_url(path)) {
      if (options.raw) fail("raw voxels are read from a file, and not from an address");
      io::read_http_store(reading);
    } else if (!options.raw && is_store(path)) {
      io::read_folder_store(reading);
    } else if (std::filesystem::is_directory(path)) {
      io::read_folder(reading);
    } else {
      io::read_file(reading);
    }
    io::complete(reading);
  });
  reading.loaded.origin.read_at = io::nanoseconds(start);
  return std::move(reading.loaded);
}

bool has_volume_ending(const std::filesystem::path& path) {
  return io::has_ending(path, io::kRawEndings) ||
         std::ranges::any_of(io::kFormats, [&](const auto& format) { return io::has_ending(path, format.endings); });
}

}  // namespace voxloupe
