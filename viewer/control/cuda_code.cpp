#include "viewer/control/cuda_code.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/engine/frame_resources.hpp"
#include "core/engine/loupe.hpp"
#include "core/engine/texels.hpp"
#include "viewer/control/cuda_template.hpp"

namespace voxloupe {
namespace {

/// With the fewest digits that give the same float.
std::string float_literal(double value) {
  if (!std::isfinite(value)) return std::isnan(value) ? "NAN" : value > 0 ? "INFINITY" : "-INFINITY";
  std::string text = fmt::format("{}", float(std::clamp<double>(value, -FLT_MAX, FLT_MAX)) + 0.0F);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return text + "f";
}

std::string float3_literal(glm::dvec3 v) {
  return fmt::format("{{{}, {}, {}}}", float_literal(v.x), float_literal(v.y), float_literal(v.z));
}

std::string address_settings(const Sampler& sampler) {
  std::string lines;
  const AddressModes modes = effective_address(sampler);
  for (int axis = 0; axis < 3; ++axis) {
    const char* name = std::array{"Clamp", "Wrap", "Clamp", "Mirror", "Border"}[int(modes[axis])];
    lines += fmt::format("  desc.addressMode[{}] = cudaAddressMode{};", axis, name);
    if (modes[axis] == Address::None) lines += "  // voxloupe shows nothing outside the volume";
    if (modes[axis] != sampler.address[axis]) {
      lines += fmt::format("  // {} needs normalised coordinates", name_of(sampler.address[axis]));
    }
    lines += '\n';
  }
  return lines;
}

std::string border_setting(const Sampler& sampler, const ValueScale& scale, ScalarType type) {
  if (std::ranges::count(sampler.address, Address::Border) == 0) return "";
  const double wanted = (sampler.border - scale.intercept) / scale.slope / full_scale(type);
  const double held = is_integer(type) ? std::clamp(wanted, is_signed_integer(type) ? -1.0 : 0.0, 1.0) : wanted;
  return fmt::format("  for (float& channel : desc.borderColor) channel = {};  // {} {:g}\n", float_literal(held),
                     held == wanted ? "the real value" : "the nearest that the type holds to", sampler.border);
}

/// Integers are filtered only as normalised floats. A point fetch takes them as they are, unless it may meet a border.
bool reads_as_normalized_float(const Sampler& sampler, ScalarType type) {
  return is_integer(type) &&
         (sampler.filter != Filter::Point || std::ranges::count(sampler.address, Address::Border) > 0);
}

std::string texture_settings(const Sampler& sampler, const ValueScale& scale, ScalarType type) {
  const bool in_software = sampler.filter == Filter::Exact || sampler.filter == Filter::Cubic;
  return address_settings(sampler) +
         fmt::format(
             "  desc.filterMode = cudaFilterMode{};{}\n  desc.readMode = cudaReadMode{};\n"
             "  desc.normalizedCoords = {:d};\n",
             sampler.filter == Filter::Point ? "Point" : "Linear",
             in_software ? fmt::format("  // the texture unit has no {} filter", name_of(sampler.filter)) : "",
             reads_as_normalized_float(sampler, type) ? "NormalizedFloat" : "ElementType", reads_normalized(sampler)) +
         border_setting(sampler, scale, type);
}

/// Such as "float", "unsigned char" or "short4". Halves are their bits.
std::string cuda_type(ScalarType type, int channels) {
  const std::string scalar = type == ScalarType::F32 ? "float" : size_of(type) == 1 ? "char" : "short";
  const bool is_unsigned = type != ScalarType::F32 && !is_signed_integer(type);
  if (channels > 1) return fmt::format("{}{}{}", is_unsigned ? "u" : "", scalar, channels);
  return (is_unsigned ? "unsigned " : type == ScalarType::I8 ? "signed " : "") + scalar;
}

/// From what tex3D returns, `t`, to the values that the layer shows. Stored values are `t` times `unit`.
std::string scaling_lines(const Field& field, const ValueScale& scale, double unit) {
  const auto real = [&](int channel) {
    std::string text = field.texture.channels == 1 ? "t" : fmt::format("t.{}", "xyzw"[channel]);
    if (scale.slope * unit != 1) text += " * " + float_literal(scale.slope * unit);
    if (scale.intercept != 0)
      text += fmt::format(" {} {}", scale.intercept < 0 ? '-' : '+', float_literal(std::abs(scale.intercept)));
    return text;
  };
  if (field.mode == ChannelMode::Single) return fmt::format("  return {};\n", real(field.channel));
  std::array<std::string, 4> parts;
  for (int c = 0; c < 4; ++c) parts[c] = c < field.channels ? real(c) : "0";
  if (field.mode == ChannelMode::Color) {
    return fmt::format("  return make_float{}({});\n", field.channels,
                       fmt::join(std::span(parts).first(field.channels), ", "));
  }
  const char* combined = field.mode == ChannelMode::Sum     ? "v.x + v.y + v.z + v.w"
                         : field.mode == ChannelMode::Phase ? "atan2f(v.y, v.x)"
                                                            : "norm4df(v.x, v.y, v.z, v.w)";
  return fmt::format("  const float4 v = make_float4({});\n  return {};\n", fmt::join(parts, ", "), combined);
}

/// The lines of kKnown, and the largest finite real value in them.
struct KnownTexels {
  std::string lines;
  double largest = 0;
};

KnownTexels known_texels(const Layer& layer, int first_channel, const LoupeReading& reading) {
  const VoxelLayout layout = texture_layout(layer.volume.layout, first_channel);
  const auto source = texel_source(layer.volume, {first_channel});
  std::set<std::array<int, 3>> places;
  for (const LoupeReading::Corner& corner : reading.corners) {
    const glm::ivec3 texel = glm::max(corner.texel, 0);  // any will do in the place of the border
    places.insert({texel.z, texel.y, texel.x});
  }
  KnownTexels known;
  for (const auto& [z, y, x] : places) {
    std::vector<std::string> parts;
    with_type(layout.type, [&]<class T>(T) {
      std::vector<T> values(layout.channels);
      source->read({{x, y, z}, {x + 1, y + 1, z + 1}}, layer.frame, reinterpret_cast<std::byte*>(values.data()));
      for (const T value : values) {
        if constexpr (std::is_same_v<T, Half>) {
          parts.push_back(fmt::format("{:#06x}", value.bits));
        } else {
          parts.push_back(std::is_integral_v<T> ? fmt::format("{}", std::int64_t(value))
                                                : float_literal(double(value)));
        }
        const double size = std::abs(double(value) * layer.volume.scale.slope) + std::abs(layer.volume.scale.intercept);
        if (std::isfinite(size)) known.largest = std::max(known.largest, size);
      }
    });
    const std::string texel = parts.size() == 1 ? parts[0] : fmt::format("{{{}}}", fmt::join(parts, ", "));
    known.lines += fmt::format("    {{{}, {}, {}, {}}},\n", x, y, z, texel);
  }
  return known;
}

std::string layout_remarks(const VoxelLayout& voxels, const VoxelLayout& texels, int first_channel) {
  std::string remarks;
  if (texels.type != voxels.type) remarks += fmt::format(", converted from {}", name_of(voxels.type));
  if (voxels.channels > 4) remarks += fmt::format(", from channel {} on", first_channel);
  if (voxels.channels - first_channel == 3) remarks += ", the fourth as padding";
  return remarks;
}

}  // namespace

std::string fetch_as_cuda(Engine& engine, const SliceRequest& request, const Layer& shown, glm::dvec3 point) {
  const Volume& volume = shown.volume;
  const Volume& base = request.scene.layers.front().volume;
  const Layer layer{volume, shown.frame, shown.channels};
  Sampler sampler = request.scene.sampler;
  if (shown.style != LayerStyle::Image) sampler.filter = Filter::Point;
  const int first_channel = layer.channels.mode == ChannelMode::Single ? layer.channels.index / 4 * 4 : 0;
  const VoxelLayout texels = texture_layout(volume.layout, first_channel);
  const Field field = describe_field(engine.backend(), layer, sampler);

  // The texture unit knows no empty outside, and holds its border in the texels' own type.
  Sampler hardware = sampler;
  std::ranges::replace(hardware.address, Address::None, Address::Clamp);
  if (field.border != field.texture.border) hardware.border = float(volume.scale.real(field.texture.border));
  const LoupeReading reading = inspect_point(engine, layer, base, hardware, point);
  const bool is_point = sampler.filter == Filter::Point;
  std::vector<std::string> expected;
  for (const float value : reading.filtered[int(is_point ? Filter::Point : Filter::Linear)])
    expected.push_back(float_literal(value));
  expected.resize(std::min<std::size_t>(expected.size(), 4));
  const KnownTexels known = known_texels(layer, first_channel, reading);
  const double largest = std::max({known.largest, std::abs(double(field.has_border ? hardware.border : 0)),
                                   field.mode == ChannelMode::Phase ? 4.0 : 0.0});

  const bool as_floats = reads_as_normalized_float(sampler, texels.type);
  const SlicePlane plane = transform_plane(field_from_space(volume, base, sampler), request.plane);
  const auto bits = [&](int channel) { return channel < texels.channels ? 8 * size_of(texels.type) : 0; };
  const char* kind = !is_integer(texels.type) ? "Float" : is_signed_integer(texels.type) ? "Signed" : "Unsigned";
  using fmt::arg;
  return fmt::format(
      fmt::runtime(kCudaSource), arg("width", texels.dims.x), arg("height", texels.dims.y), arg("depth", texels.dims.z),
      arg("channels", texels.channels), arg("type", name_of(texels.type)),
      arg("remarks", layout_remarks(volume.layout, texels, first_channel)),
      arg("texel", cuda_type(texels.type, texels.channels)),
      arg("texel_remark", texels.type == ScalarType::F16 ? "  // the bits of halves" : ""),
      arg("bits", fmt::format("{}, {}, {}, {}", bits(0), bits(1), bits(2), bits(3))), arg("kind", kind),
      arg("known", known.lines), arg("point", float3_literal(reading.coordinates)),
      arg("row", is_point ? "Point" : "Hardware"), arg("expected", fmt::format("{}", fmt::join(expected, ", "))),
      arg("tolerance",
          fmt::format("{:.1e}f", std::max((texels.type == ScalarType::F16 ? 1e-3 : 1e-6) * largest, 1e-37))),
      arg("settings", texture_settings(sampler, volume.scale, texels.type)),
      arg("value", cuda_type(ScalarType::F32, int(expected.size()))),
      arg("fetched", cuda_type(is_integer(texels.type) && !as_floats ? texels.type : ScalarType::F32, texels.channels)),
      arg("scaling", scaling_lines(field, volume.scale, as_floats ? full_scale(texels.type) : 1)),
      arg("center", float3_literal(plane.center)), arg("x_delta", float3_literal(plane.x_delta)),
      arg("y_delta", float3_literal(plane.y_delta)), arg("columns", request.size.x), arg("rows", request.size.y));
}

}  // namespace voxloupe
