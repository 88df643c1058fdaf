#include <algorithm>
#include <cmath>

#include "core/io/bytes/compression.hpp"
#include "core/io/bytes/encodings.hpp"
#include "core/io/bytes/text.hpp"
#include "core/io/data_files.hpp"
#include "core/io/formats/formats.hpp"
#include "core/io/formats/slicer_segments.hpp"
#include "core/io/paths.hpp"
#include "core/io/placement.hpp"
#include "core/io/units.hpp"
#include "core/io/voxel_types.hpp"
#include "core/support/letters.hpp"

namespace voxloupe::io {
namespace {

using Vector = std::optional<glm::dvec3>;

/// What the header says about one axis.
struct NrrdAxis {
  std::int64_t size = 1;
  std::string kind;
  Vector direction;
  char role = 0;
};

bool names_a_list(const Fields& fields) {
  const std::vector<std::string_view> words = split(fields.text("data file"));
  return !words.empty() && lower_case(words[0]) == "list" && (words.size() == 1 || to_integer(words[1]));
}

/// Returns the format's own fields, and puts the "key:=value" lines into `pairs`.
Fields read_nrrd_fields(FileStream& file, Fields& pairs) {
  if (!is_nrrd(file.line().value_or(""))) fail("it does not start with \"NRRD\"");
  Fields fields;
  while (const auto line = file.line()) {
    const std::string_view text = trim(*line);
    // A blank line ends the header, but is only a blank line in one that is not yet complete.
    if (text.empty() && fields.find("encoding") && !has_ending(file.file().path(), ".nhdr")) break;
    if (text.empty() || text.starts_with('#')) continue;
    const std::size_t colon = text.find(':');
    if (colon == std::string_view::npos) fail("the header line {} is not a field", quote(text));
    if (text.substr(colon).starts_with(":=")) {
      pairs.set(text.substr(0, colon), text.substr(colon + 2));
      continue;
    }
    fields.set(text.substr(0, colon), text.substr(colon + 1));
    if (names_a_list(fields)) break;
  }
  return fields;
}

std::size_t space_rank(const Fields& fields) {
  if (!fields.find("space")) return std::clamp<std::int64_t>(fields.integer_or("space dimension", 3), 1, 8);
  const std::string space = fields.word("space");
  return space.ends_with("time") || is_one_of(space, {"rast", "last", "lpst"}) ? 4 : 3;
}

// "(1,0,0) none (0, 1, 0)". Components after the third are time, and a step in time alone is no direction.
std::vector<Vector> vectors_of(const Fields& fields, std::string_view name, std::size_t count) {
  const auto field = fields.find(name);
  if (!field) return std::vector<Vector>(count);
  std::vector<Vector> vectors;
  for (std::string_view text = *field; !text.empty(); text = trim(text, " \t,")) {
    if (lower_case(text.substr(0, 4)) == "none") {
      vectors.emplace_back();
      text.remove_prefix(4);
      continue;
    }
    const std::size_t end = text.find(')');
    if (!text.starts_with('(') || end == std::string_view::npos) fail("{} has no vector at {}", name, quote(text));
    std::vector<double> parts = reals(text.substr(1, end - 1), space_rank(fields), name);
    parts.resize(std::max<std::size_t>(parts.size(), 4));
    const glm::dvec3 vector(parts[0], parts[1], parts[2]);
    const bool none = glm::all(glm::isnan(vector)) || (vector == glm::dvec3(0) && parts[3] != 0);
    vectors.push_back(none ? Vector() : vector);
    text.remove_prefix(end + 1);
  }
  if (vectors.size() != count) fail("{} should be {} vectors, but is {}", name, count, quote(*field));
  return vectors;
}

// The strings of a field such as `"mm" "" "mm"`, at least `count` of them.
std::vector<std::string> strings_of(const Fields& fields, std::string_view name, std::size_t count) {
  std::vector<std::string> strings;
  for (std::string_view text = fields.text(name); !text.empty(); text = trim(text)) {
    const bool quoted = text.starts_with('"');
    std::string& words = strings.emplace_back();
    std::size_t end = quoted ? 1 : 0;
    for (; end < text.size() && std::string_view(quoted ? "\"" : kSpace).find(text[end]) == std::string_view::npos;
         ++end) {
      if (quoted && text.substr(end).starts_with("\\\"")) ++end;
      words += text[end];
    }
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  strings.resize(std::max(strings.size(), count));
  return strings;
}

void assign_roles(Reading& reading, std::vector<NrrdAxis>& axes) {
  const bool directed = std::ranges::any_of(axes, [](const NrrdAxis& axis) { return axis.direction.has_value(); });
  const auto is_plain = [](const NrrdAxis& axis) {
    return is_one_of(axis.kind, {"", "???", "none", "domain", "space"});
  };
  const auto plain = std::ranges::count_if(axes, is_plain);
  std::size_t spatial = 0;
  for (NrrdAxis& axis : axes) {
    const bool leading_channels =
        &axis == axes.data() && axis.size <= 4 && (directed || plain > 3) && !is_one_of(axis.kind, {"domain", "space"});
    if (spatial < 3 && (directed ? axis.direction.has_value() : is_plain(axis) && !leading_channels)) {
      axis.role = "xyz"[spatial++];
    } else if (is_plain(axis)) {
      axis.role = leading_channels ? 'c' : 't';
      reading.note("The axis of size {} is taken to be {}.", axis.size, leading_channels ? "channels" : "frames");
    } else {
      axis.role = is_one_of(axis.kind, {"list", "time"}) ? 't' : 'c';
    }
  }
}

std::vector<NrrdAxis> axes_of(Reading& reading, const Fields& fields) {
  const std::int64_t rank = integer(fields.at("dimension"), "dimension");
  if (rank < 1 || rank > 16) fail("the header claims {} axes, where 1 to 16 are allowed", rank);
  const std::vector<std::int64_t> sizes = integers(fields.at("sizes"), rank, "sizes");
  const std::vector<std::string> kinds = strings_of(fields, "kinds", rank);
  const std::vector<Vector> directions = vectors_of(fields, "space directions", rank);
  std::vector<NrrdAxis> axes(rank);
  for (std::size_t i = 0; i < axes.size(); ++i) axes[i] = {sizes[i], keyword(kinds[i]), directions[i]};
  assign_roles(reading, axes);
  return axes;
}

ChannelKind channel_kind_of(const std::vector<NrrdAxis>& axes, int channels) {
  for (const NrrdAxis& axis : axes) {
    if (axis.size != channels) continue;
    if (channels == 2 && axis.kind == "complex") return ChannelKind::Complex;
    if ((channels == 3 || channels == 4) && is_one_of(axis.kind, {"rgbcolor", "rgbacolor", "3color", "4color"})) {
      return ChannelKind::Color;
    }
  }
  return ChannelKind::Components;
}

void place_by_spacings(Reading& reading, const Fields& fields, const std::vector<NrrdAxis>& axes) {
  const std::vector<double> spacings = fields.reals_or("spacings", axes.size(), NAN);
  const std::vector<double> mins = fields.reals_or("axis mins", axes.size(), NAN);
  const std::vector<double> maxs = fields.reals_or("axis maxs", axes.size(), NAN);
  const auto centers = strings_of(fields, fields.find("centers") ? "centers" : "centerings", axes.size());
  const auto units = strings_of(fields, "units", axes.size());
  glm::dvec3 spacing(NAN);
  glm::dvec3 origin = vectors_of(fields, "space origin", 1)[0].value_or(glm::dvec3(0));
  std::array<std::string_view, 3> space_units;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (axes[i].role < 'x') continue;
    const int axis = axes[i].role - 'x';
    const bool node = lower_case(centers[i]) == "node";
    spacing[axis] = std::isnan(spacings[i]) ? (maxs[i] - mins[i]) / double(axes[i].size - (node ? 1 : 0)) : spacings[i];
    if (std::isfinite(mins[i]))
      origin[axis] = mins[i] + (node || !std::isfinite(spacing[axis]) ? 0 : spacing[axis] / 2);
    space_units[axis] = units[i];
  }
  if (glm::all(glm::isnan(spacing)) && origin == glm::dvec3(0)) return place_on_unit_grid(reading);
  if (space_units[0].empty()) space_units[0] = space_units[space_units[1].empty() ? 2 : 1];
  check_units(reading, space_units);
  spacing = usable_spacing(reading, in_first_unit(spacing, space_units));
  place_unoriented(reading, affine(scaling(spacing), in_first_unit(origin, space_units)), space_units[0]);
}

void place(Reading& reading, const Fields& fields, const std::vector<NrrdAxis>& axes) {
  glm::dmat3 steps(0);
  for (const NrrdAxis& axis : axes) {
    if (axis.direction && axis.role >= 'x') steps[axis.role - 'x'] = *axis.direction;
  }
  if (steps == glm::dmat3(0)) return place_by_spacings(reading, fields, axes);

  const glm::dvec3 origin = vectors_of(fields, "space origin", 1)[0].value_or(glm::dvec3(0));
  const std::vector<std::string> units = strings_of(fields, "space units", 3);
  check_units(reading, {units[0], units[1], units[2]});
  const glm::dmat4 matrix = scaling(in_first_unit(glm::dvec3(1), {units[0], units[1], units[2]})) *
                            with_flat_axes_filled(affine(steps, origin), reading.volume().layout.dims);

  const std::string space = fields.word("space");
  const auto is = [&](std::string_view letters, std::string_view words) {
    return space.starts_with(letters) || space.starts_with(words);
  };
  if (is("ras", "rightanteriorsuperior")) {
    place_in_ras(reading, matrix, units[0]);
  } else if (is("lps", "leftposteriorsuperior")) {
    place_in_lps(reading, matrix, units[0]);
  } else if (is("las", "leftanteriorsuperior")) {
    reading.note("Positions are converted from LAS to RAS.");
    place_in_ras(reading, scaling({-1, 1, 1}) * matrix, units[0]);
  } else if (space.empty() || is("3d", "scannerxyz")) {
    place_unoriented(reading, matrix, units[0]);
  } else {
    fail("the space {} is not known", quote(fields.at("space")));
  }
}

double frame_seconds_of(const Fields& fields, const std::vector<NrrdAxis>& axes) {
  if (std::ranges::count(axes, 't', &NrrdAxis::role) != 1) return 0;
  const std::size_t axis = std::ranges::find(axes, 't', &NrrdAxis::role) - axes.begin();
  const std::string unit = strings_of(fields, "units", axes.size())[axis];
  return unit.empty() ? 0 : step_in_seconds(fields.reals_or("spacings", axes.size(), 0)[axis], unit);
}

void read_voxels(Reading& reading, const Fields& fields, const std::shared_ptr<FileStream>& header, StoredArray array) {
  const std::string encoding = keyword(fields.at("encoding"));
  const bool ascii = is_one_of(encoding, {"ascii", "text", "txt"});
  const std::string endian = fields.word("endian");
  if (!ascii && size_of(array.type) > 1) {
    if (endian.empty()) reading.warn("The header gives no byte order, so little-endian is assumed.");
    if (!is_one_of(endian, {"", "little", "big"})) fail("endian should be little or big, but is {}", quote(endian));
    array.big_endian = endian == "big";
  }

  const OpenVoxels open = [&](const std::shared_ptr<FileStream>& file, std::uint64_t bytes) {
    for (std::int64_t lines = fields.integer_or("line skip", 0); lines > 0; --lines) {
      if (!file->line()) fail("the file is cut short: it ends inside the lines to skip");
    }
    StreamPtr stream = file;
    if (is_one_of(encoding, {"gzip", "gz"})) {
      stream = inflated(file);
    } else if (is_one_of(encoding, {"bzip2", "bz2"})) {
      stream = bunzipped(file);
    } else if (!ascii && !is_one_of(encoding, {"raw", "hex"})) {
      fail("the encoding {} is not supported", quote(encoding));
    }
    skip_to_voxels(*stream, fields.integer_or("byte skip", 0), bytes);
    return ascii ? from_ascii(file, array.type) : encoding == "hex" ? from_hex(file) : stream;
  };

  const auto name = fields.find("data file");
  if (!name) return read_array(reading, *open(header, array.bytes()), array);
  const auto names = names_a_list(fields) ? listed_names(*header) : numbered_names(split(*name));
  read_data_files(reading, names.value_or(std::vector{std::string(*name)}), array, open);
}

}  // namespace

bool is_nrrd(std::string_view head) { return lower_case(trim(without_bom(head)).substr(0, 5)) == "nrrd0"; }

void read_nrrd(Reading& reading) {
  const auto file = std::make_shared<FileStream>(reading.path);
  Fields pairs;
  const Fields fields = read_nrrd_fields(*file, pairs);
  std::vector<NrrdAxis> axes = axes_of(reading, fields);
  const bool segmentation = is_segmentation(pairs) || has_ending(reading.path, ".seg.nrrd .seg.nhdr");
  if (segmentation && axes[0].kind == "list") axes[0].role = 'c';
  StoredArray array{voxel_type_named(fields.at("type"))};
  for (const NrrdAxis& axis : axes) array.axes.push_back({axis.role, axis.size});

  reading.loaded.format = "NRRD";
  take_shape(reading, array);
  place(reading, fields, axes);
  reading.volume().channel_kind = channel_kind_of(axes, reading.volume().layout.channels);
  reading.volume().frame_seconds = frame_seconds_of(fields, axes);
  if (segmentation) take_segments(reading, pairs);
  read_voxels(reading, fields, file, array);
}

}  // namespace voxloupe::io
