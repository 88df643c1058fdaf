#pragma once

// Boxes of a texture's texels on the host, which may reach past its faces.

#include <functional>
#include <vector>

#include "core/scene/sampler.hpp"

namespace voxloupe {

struct TexelReader {
  VoxelLayout layout;                                // of the texture
  std::function<void(const Box&, std::byte*)> read;  // a box inside it, without gaps
};

/// Texels past the faces follow the address modes. `border` is a stored value that the type can hold.
std::vector<std::byte> read_addressed(const TexelReader& reader, const Box& box, const AddressModes& address,
                                      float border = 0);

/// The edges of the spline through a texture that has these address modes: wrap, or else mirror.
AddressModes spline_edges(AddressModes address);

/// The f32 coefficients that spline_coefficients gives for the whole texture, solved for one box from the texels near
/// it. `edges` are from spline_edges.
std::vector<std::byte> solve_spline(const TexelReader& reader, const Box& box, const AddressModes& edges);

}  // namespace voxloupe
