#include <algorithm>

#include "core/io/bytes/text.hpp"
#include "core/io/formats/formats.hpp"
#include "core/io/hdf5/conventions.hpp"
#include "core/io/paths.hpp"

namespace voxloupe::io {
namespace {

constexpr std::string_view kHdf5Signature = "\x89HDF\r\n\x1a\n";

// A user block of 512 bytes, or a larger power of two, may come first.
bool has_hdf5_signature(const File& file) {
  for (std::uint64_t at = 0; at + kHdf5Signature.size() <= file.size(); at = std::max<std::uint64_t>(2 * at, 512)) {
    if (file.read_text(at, kHdf5Signature.size()) == kHdf5Signature) return true;
  }
  return false;
}

// The older versions of these formats have the same endings.
[[noreturn]] void refuse_older_format(const Path& path, std::string_view head) {
  if (head.starts_with("CDF")) {
    if (has_ending(path, ".mnc")) fail("it is MINC 1, and only MINC 2 is read; \"mincconvert -2\" converts it");
    fail("it is classic netCDF, and only netCDF-4 is read; \"nccopy -k nc4\" converts it");
  }
  if (head.starts_with("MATLAB 5")) fail("only MATLAB files of version 7.3 are read; save it with -v7.3");
  if (head.starts_with("\x0e\x03\x13\x01")) fail("it is HDF4, and only HDF5 is read; h4toh5 converts it");
  fail("it is not an HDF5 file: the signature is missing");
}

}  // namespace

void hdf5::note_links(Reading& reading, Container& container) {
  const std::vector<std::string> files = container.linked_files();
  if (files.empty()) return;
  for (const std::string& file : files) reading.uses(file);
  const std::string first = quote(Path(files.front()).lexically_relative(container.file().parent_path()).string());
  reading.note("Links are followed to {}{}.", first,
               files.size() == 1 ? "" : fmt::format(" and {} more in the file's folder", files.size() - 1));
}

bool is_hdf5(std::string_view head) {
  return head.starts_with(kHdf5Signature) || (head.size() > 512 && head.substr(512).starts_with(kHdf5Signature));
}

void read_hdf5(Reading& reading) {
  if (const File file(reading.path); !has_hdf5_signature(file))
    refuse_older_format(reading.path, file.head(kHeadBytes));
  const auto container = std::make_shared<hdf5::Container>(reading.path);
  const hdf5::Node root = container->node("");
  const auto holds = [&](std::string_view name) { return std::ranges::count(root.members, name) != 0; };
  // An array that the user names is read as it is stored, unless it lies on VTK's grid.
  const std::string_view named = trim(reading.options.dataset, "/");
  if (holds("VTKHDF") &&
      (named.empty() || named.starts_with("VTKHDF/PointData/") || named.starts_with("VTKHDF/CellData/"))) {
    hdf5::read_vtkhdf(reading, container);
  } else if (named.empty() && holds("minc-2.0")) {
    hdf5::read_minc(reading, container);
  } else if (named.empty() && hdf5::is_imaris(*container, root)) {
    hdf5::read_imaris(reading, container);
  } else if (named.empty() && hdf5::is_bdv(*container, root)) {
    hdf5::read_bdv(reading, container, root);
  } else {
    hdf5::read_dataset(reading, container, root);
  }
  hdf5::note_links(reading, *container);
}

}  // namespace voxloupe::io
