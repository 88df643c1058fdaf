#pragma once

// The library's public interface: this file and types.hpp. Every failure is thrown as voxloupe::Error.

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "voxloupe/types.hpp"

namespace voxloupe {

class Engine;

using Int3 = std::array<int, 3>;
using Float3 = std::array<float, 3>;

/// The GPU, or the CPU with a simulated texture unit. Copies share it.
class Device {
 public:
  explicit Device(BackendChoice choice = BackendChoice::Auto);

  /// Cuda or Cpu.
  BackendChoice backend() const;
  std::string name() const;

 private:
  friend class Texture3D;
  std::shared_ptr<Engine> engine_;
};

/// The bytes from one row, and from one slice, to the next. 0 means that there is no gap.
struct Pitch {
  std::size_t row = 0;
  std::size_t slice = 0;
};

/// A volume of one to four channels in a Device's 3D texture. In memory, channels are fastest, then x, y and z.
class Texture3D {
 public:
  /// `voxels` are on the host or, with CUDA, on the device, and are complete: wait for the stream that writes them.
  /// Types wider than 16 bits are held, and read back, as F32.
  Texture3D(const Device& device, Int3 size, ScalarType type, int channels, const void* voxels, Pitch pitch = {});
  Texture3D(Texture3D&&) noexcept;
  Texture3D& operator=(Texture3D&&) noexcept;
  ~Texture3D();

  /// Replaces a box with voxels of the type that the texture was made from. Returns when they have been taken.
  void write(Int3 origin, Int3 size, const void* voxels, Pitch pitch = {});
  /// Copies a box to the host or, with CUDA, to the device.
  void read(Int3 origin, Int3 size, void* voxels, Pitch pitch = {}) const;

  /// Each point's channels in turn, as the stored numbers and never as 0..1; NaN where Address::None finds nothing.
  /// In Space::World, voxel i has its centre at i.
  std::vector<float> sample(const Sampler& sampler, std::span<const Float3> points) const;
  /// The same for each pixel, at center + (x + 0.5 - width / 2) * x_delta + (y + 0.5 - height / 2) * y_delta.
  std::vector<float> slice(const Sampler& sampler, Float3 center, Float3 x_delta, Float3 y_delta, int width,
                           int height) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace voxloupe
