#include "viewer/control/cuda_code.hpp"

#include "core/engine/frame_resources.hpp"
#include "core/engine/texels.hpp"

namespace voxloupe {
namespace {

constexpr const char* kCudaSource = R"(// {width} x {height} x {depth} texels of {channels} x {type}{remarks}
#include <cuda_runtime.h>

const cudaExtent kExtent = {{{width}, {height}, {depth}}};
const cudaChannelFormatDesc kFormat = {{{bits}, cudaChannelFormatKind{kind}}};

cudaError_t allocateVolume(cudaArray_t* array) {{ return cudaMalloc3DArray(array, &kFormat, kExtent); }}

cudaTextureDesc textureDesc() {{
  cudaTextureDesc desc = {{}};
{settings}  return desc;
}}

// In the texture's coordinates: the picture's middle, a pixel to the right, and a pixel down.
const float3 kCenter = {center};
const float3 kXDelta = {x_delta};
const float3 kYDelta = {y_delta};
const int2 kSize = {{{columns}, {rows}}};

__global__ void sliceKernel(cudaTextureObject_t volume, float3 center, float3 xDelta, float3 yDelta, int2 size,
                            {value}* out) {{
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= size.x || y >= size.y) return;
  const float u = x + 0.5f - 0.5f * size.x;
  const float v = y + 0.5f - 0.5f * size.y;
  {value} value = tex3D<{value}>(volume,
      center.x + u * xDelta.x + v * yDelta.x,
      center.y + u * xDelta.y + v * yDelta.y,
      center.z + u * xDelta.z + v * yDelta.z);
{scaling}  out[y * size.x + x] = value;
}}

// `out` is device memory for kSize.x * kSize.y real values, row 0 on top.
void drawSlice(cudaTextureObject_t volume, {value}* out) {{
  const dim3 blocks((kSize.x + 15) / 16, (kSize.y + 15) / 16);
  sliceKernel<<<blocks, dim3(16, 16)>>>(volume, kCenter, kXDelta, kYDelta, kSize, out);
}}
)";

/// With the fewest digits that give the same float.
std::string float_literal(double value) {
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

std::string texture_settings(const Sampler& sampler, const ValueScale& scale, ScalarType type) {
  const bool in_software = sampler.filter == Filter::Exact || sampler.filter == Filter::Cubic;
  return address_settings(sampler) +
         fmt::format(
             "  desc.filterMode = cudaFilterMode{};{}\n  desc.readMode = cudaReadMode{};\n"
             "  desc.normalizedCoords = {:d};\n",
             sampler.filter == Filter::Point ? "Point" : "Linear",
             in_software ? fmt::format("  // the texture unit has no {} filter", name_of(sampler.filter)) : "",
             is_integer(type) ? "NormalizedFloat" : "ElementType", reads_normalized(sampler)) +
         border_setting(sampler, scale, type);
}

/// From what tex3D returns to real values.
std::string scaling_lines(const ValueScale& scale, const VoxelLayout& texels) {
  const double factor = scale.slope * full_scale(texels.type);
  std::string lines;
  if (factor == 1 && scale.intercept == 0) return lines;
  for (int c = 0; c < texels.channels; ++c) {
    const std::string part = texels.channels == 1 ? "value" : fmt::format("value.{}", "xyzw"[c]);
    lines += fmt::format("  {0} = {0} * {1}", part, float_literal(factor));
    if (scale.intercept != 0) {
      lines += fmt::format(" {} {}", scale.intercept < 0 ? '-' : '+', float_literal(std::abs(scale.intercept)));
    }
    lines += ";\n";
  }
  return lines;
}

std::string layout_remarks(const VoxelLayout& voxels, const VoxelLayout& texels, int first_channel) {
  std::string remarks;
  if (texels.type != voxels.type) remarks += fmt::format(", converted from {}", name_of(voxels.type));
  if (voxels.channels > 4) remarks += fmt::format(", from channel {} on", first_channel);
  if (voxels.channels - first_channel == 3) remarks += ", the fourth as padding";
  return remarks;
}

}  // namespace

std::string slice_as_cuda(const SliceRequest& request, const Layer& layer) {
  const Volume& volume = layer.volume;
  Sampler sampler = request.scene.sampler;
  if (layer.style != LayerStyle::Image) sampler.filter = Filter::Point;
  const int first_channel = layer.channels.mode == ChannelMode::Single ? layer.channels.index / 4 * 4 : 0;
  const VoxelLayout texels = texture_layout(volume.layout, first_channel);
  const SlicePlane plane =
      transform_plane(field_from_space(volume, request.scene.layers.front().volume, sampler), request.plane);
  const auto bits = [&](int channel) { return channel < texels.channels ? 8 * size_of(texels.type) : 0; };
  const char* kind = !is_integer(texels.type) ? "Float" : is_signed_integer(texels.type) ? "Signed" : "Unsigned";

  using fmt::arg;
  return fmt::format(fmt::runtime(kCudaSource), arg("width", texels.dims.x), arg("height", texels.dims.y),
                     arg("depth", texels.dims.z), arg("channels", texels.channels), arg("type", name_of(texels.type)),
                     arg("remarks", layout_remarks(volume.layout, texels, first_channel)),
                     arg("bits", fmt::format("{}, {}, {}, {}", bits(0), bits(1), bits(2), bits(3))), arg("kind", kind),
                     arg("settings", texture_settings(sampler, volume.scale, texels.type)),
                     arg("center", float3_literal(plane.center)), arg("x_delta", float3_literal(plane.x_delta)),
                     arg("y_delta", float3_literal(plane.y_delta)), arg("columns", request.size.x),
                     arg("rows", request.size.y),
                     arg("value", texels.channels == 1 ? "float" : fmt::format("float{}", texels.channels)),
                     arg("scaling", scaling_lines(volume.scale, texels)));
}

}  // namespace voxloupe
