#include "viewer/state/diff_text.hpp"

namespace voxloupe {
namespace {

/// With the fewest digits that give the same number in the volume's type.
std::string exact_text(long double value, const Volume& volume, bool as_float) {
  if (is_integer(volume.layout.type) && volume.scale == ValueScale{}) return fmt::format("{:.0f}", value);
  return as_float ? fmt::format("{}", float(value)) : fmt::format("{}", double(value));
}

}  // namespace

std::string diff_verdict(const Diff& diff) {
  if (diff.differing == 0)
    return fmt::format("all {} values {}", diff.values, diff.worst ? "agree within the tolerance" : "are equal");
  return fmt::format("{} of {} values {}{}", diff.differing, diff.values, diff.differing == 1 ? "differs" : "differ",
                     diff.nonfinite > 0 ? fmt::format(", {} by NaN or infinity", diff.nonfinite) : "");
}

std::string pair_text(const ValuePair& pair, const Volume& a, const Volume& b) {
  const auto fits_float = [](const Volume& volume) {
    return volume.layout.type == ScalarType::F32 || size_of(volume.layout.type) < 4;
  };
  const bool as_float = fits_float(a) && fits_float(b) && (float(pair.a) != float(pair.b));
  return fmt::format("voxel {}, {}, {}{}{}: {} against {}", pair.voxel.x, pair.voxel.y, pair.voxel.z,
                     a.frames > 1 ? fmt::format(", frame {}", pair.frame) : "",
                     a.layout.channels > 1 ? fmt::format(", channel {}", pair.channel) : "",
                     exact_text(pair.a, a, as_float), exact_text(pair.b, b, as_float));
}

}  // namespace voxloupe
