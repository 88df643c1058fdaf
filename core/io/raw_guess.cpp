#include "core/io/raw_guess.hpp"

#include <algorithm>
#include <cmath>

#include "core/io/bytes/text.hpp"
#include "core/io/type_names.hpp"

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
  const std::string name = io::lower(path.filename().string());
  RawLayout layout{dims_in(name)};
  std::vector<ScalarType> types(kLikelyTypes.begin(), kLikelyTypes.end());
  for (std::string_view word : io::split(name, " _-.,()")) {
    const bool ordered = word.ends_with("be") || word.ends_with("le");
    const auto type = io::type_named(word) ? io::type_named(word) : io::type_named(word.substr(0, word.size() - 2));
    const bool typed = type && (ordered || io::type_named(word));
    if (typed) types = {*type};
    if (io::is_one_of(word, {"be", "msb", "bigendian"}) || (typed && word.ends_with("be"))) layout.big_endian = true;
  }

  layout.type = types.front();
  for (const ScalarType type : types) {
    const int side = int(std::lround(std::cbrt(double(file_bytes) / double(size_of(type)))));
    const glm::ivec3 dims = layout.dims == glm::ivec3(0) ? glm::ivec3(side) : layout.dims;
    if (bytes_in(dims, type) == double(file_bytes)) return {dims, type, 0, layout.big_endian};
  }
  return layout;
}

std::optional<RawMismatch> check_raw_length(const RawLayout& layout, std::uint64_t file_bytes) {
  if (std::min({layout.dims.x, layout.dims.y, layout.dims.z}) < 1) return RawMismatch{"Each size must be at least 1."};
  const double spare = double(file_bytes) - double(layout.offset) - bytes_in(layout.dims, layout.type);
  if (spare < 0) return RawMismatch{fmt::format("The file is {:.0f} bytes too short for this size and type.", -spare)};
  if (spare > 0) return RawMismatch{fmt::format("The last {:.0f} bytes of the file are left over.", spare), true};
  return std::nullopt;
}

}  // namespace voxloupe
