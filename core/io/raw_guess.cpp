#include "core/io/raw_guess.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>

#include "core/io/bytes/text.hpp"
#include "core/io/raw_array.hpp"
#include "core/io/voxel_types.hpp"
#include "core/support/letters.hpp"

namespace voxloupe {
namespace {

constexpr std::array kLikelyTypes{ScalarType::U8, ScalarType::U16, ScalarType::F32, ScalarType::F64};

double bytes_in(glm::ivec3 dims, ScalarType type) { return double(size_of(type)) * dims.x * dims.y * dims.z; }

// The first three numbers with one "x" between them or, failing that, the last three with one "_" or "-".
glm::ivec3 dims_in(std::string_view name) {
  std::vector<std::string_view> numbers;
  for (std::size_t at = 0; (at = name.find_first_of("0123456789", at)) != std::string_view::npos;) {
    numbers.push_back(name.substr(at, name.find_first_not_of("0123456789", at) - at));
    at += numbers.back().size();
  }
  glm::ivec3 dims(0);
  for (std::size_t i = 0; i + 2 < numbers.size(); ++i) {
    const auto after = [&](std::size_t n) { return io::trim({numbers[n].end(), numbers[n + 1].begin()}); };
    if (after(i) != after(i + 1) || !io::is_one_of(after(i), {"x", "×", "_", "-"})) continue;
    if (std::max({numbers[i].size(), numbers[i + 1].size(), numbers[i + 2].size()}) > 9) continue;
    for (int axis = 0; axis < 3; ++axis) dims[axis] = int(*io::to_integer(numbers[i + axis]));
    if (after(i) != "_" && after(i) != "-") break;
  }
  return dims;
}

}  // namespace

RawLayout guess_raw_layout(const std::filesystem::path& path, std::uint64_t file_bytes) {
  const std::string name = lower_case(path.filename().string());
  RawLayout layout{dims_in(name)};
  std::vector<ScalarType> types(kLikelyTypes.begin(), kLikelyTypes.end());
  for (std::string_view word : io::split(name, " _-.,()")) {
    // One of CUDA's vector types, such as float4.
    if (const auto scalar = io::type_named(word.substr(0, word.size() - 1));
        scalar && std::isalpha(word[word.size() - 2]) != 0 && word.back() >= '2' && word.back() <= '4') {
      types = {*scalar};
      layout.components = word.back() - '0';
    }
    const bool ordered = word.ends_with("be") || word.ends_with("le");
    std::optional<ScalarType> type = io::type_named(word);
    if (!type && ordered) type = io::type_named(word.substr(0, word.size() - 2));
    if (type) types = {*type};
    if (io::is_one_of(word, {"be", "msb", "bigendian"}) || (type && word.ends_with("be"))) layout.big_endian = true;
  }

  layout.type = types.front();
  for (const ScalarType type : types) {
    const int side = int(std::lround(std::cbrt(double(file_bytes) / double(size_of(type) * layout.components))));
    const glm::ivec3 dims = layout.dims == glm::ivec3(0) ? glm::ivec3(side) : layout.dims;
    if (bytes_in(dims, type) * layout.components == double(file_bytes))
      return {dims, type, 0, layout.big_endian, layout.components};
  }
  return layout;
}

std::optional<RawMismatch> check_raw_length(const RawLayout& layout, std::uint64_t file_bytes,
                                            const std::string& axes) {
  if (std::min({layout.dims.x, layout.dims.y, layout.dims.z}) < 1) return RawMismatch{"Each size must be at least 1."};
  try {
    const io::RawArray raw(layout, axes, file_bytes);
    if (file_bytes < layout.offset + raw.span) {
      return RawMismatch{
          fmt::format("The file is {} bytes too short for this size and type.", layout.offset + raw.span - file_bytes)};
    }
    if (file_bytes <= layout.offset + raw.padded) return std::nullopt;
    return RawMismatch{
        fmt::format("The last {} bytes of the file are left over.{}", file_bytes - layout.offset - raw.padded,
                    explain_spare_bytes(layout, axes, file_bytes)),
        true};
  } catch (const Error& error) {
    return RawMismatch{capitalized(error.what()) + "."};
  }
}

std::uint64_t raw_voxel_bytes(const RawLayout& layout, const std::string& axes) {
  try {
    return io::RawArray(layout, axes, 0).padded;
  } catch (const Error&) {
    return 0;
  }
}

std::string explain_spare_bytes(const RawLayout& layout, const std::string& axes, std::uint64_t file_bytes) {
  constexpr std::uint64_t kLeastAlignment = 32;  // of the pitches that CUDA and other libraries choose
  const io::RawArray raw(layout, axes, 0);
  const std::uint64_t bytes = file_bytes - layout.offset;
  std::vector<std::string> suggestions;
  const std::uint64_t times = bytes % raw.padded == 0 ? bytes / raw.padded : 0;
  if (times > 0 && times <= 4 && layout.components == 1) suggestions.push_back(fmt::format("{} components", times));
  if (times > 0) suggestions.push_back(fmt::format("{} frames (axes t{})", times, axes.empty() ? "zyx" : axes));

  const auto row = std::ranges::find_if(raw.array.axes, [](const io::Axis& axis) { return axis.role != 'c'; });
  const std::uint64_t row_bytes = raw.stride(row->role) * row->size;
  const std::uint64_t rows = raw.array.bytes() / row_bytes;
  const std::uint64_t pitch = bytes / rows;
  if (layout.row_pitch == 0 && bytes % rows == 0 && pitch % kLeastAlignment == 0 && pitch < 2 * row_bytes + 512) {
    suggestions.push_back(fmt::format("a row pitch of {}", pitch));
  }
  return suggestions.empty() ? "" : fmt::format(" It would be filled by {}.", fmt::join(suggestions, ", or by "));
}

}  // namespace voxloupe
