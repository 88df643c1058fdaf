#pragma once

#include <array>
#include <stdexcept>

namespace voxloupe {

/// A failure whose message is one sentence for the user.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Auto prefers CUDA.
enum class BackendChoice { Auto, Cuda, Cpu };

enum class ScalarType { U8, I8, U16, I16, F16, F32, U32, I32, U64, I64, F64 };

/// Point and Linear are what the texture unit returns. Exact is trilinear with full-precision weights, and Cubic a
/// B-spline through the voxels' values.
enum class Filter { Point, Linear, Exact, Cubic };

/// None clamps inside the volume's box, and is empty outside. The others are CUDA's.
enum class Address { None, Wrap, Clamp, Mirror, Border };
using AddressModes = std::array<Address, 3>;

/// Voxel i has its centre at i + 0.5 in Texel, and at (i + 0.5) / size in Normalized. World is a file's own.
enum class Space { Texel, Normalized, World };

struct Sampler {
  Filter filter = Filter::Linear;
  AddressModes address{Address::None, Address::None, Address::None};
  Space space = Space::Texel;
  float border = 0;  // a real value

  bool operator==(const Sampler&) const = default;
};

}  // namespace voxloupe
