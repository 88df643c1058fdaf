#include "voxloupe/voxloupe.hpp"

#include "core/engine/resident.hpp"
#include "core/engine/slice.hpp"

namespace voxloupe {
namespace {

template <class T>
glm::vec<3, T> to_glm(const std::array<T, 3>& v) {
  return {v[0], v[1], v[2]};
}

/// A box that overflows comes out empty, and is refused as such.
Box box_at(Int3 origin, Int3 size) {
  return {to_glm(origin), glm::ivec3(glm::uvec3(to_glm(origin)) + glm::uvec3(to_glm(size)))};
}

template <class Byte>
Pitched<Byte> pitched(Byte* data, Int3 size, std::size_t voxel_bytes, Pitch pitch) {
  const std::size_t row = pitch.row != 0 ? pitch.row : size[0] * voxel_bytes;
  return {data, row, pitch.slice != 0 ? pitch.slice : row * size[1]};
}

}  // namespace

Device::Device(BackendChoice choice) : engine_(std::make_shared<Engine>(choose_backend({choice}).backend)) {}

BackendChoice Device::backend() const { return engine_->backend().kind(); }

std::string Device::name() const { return engine_->backend().device(); }

struct Texture3D::State {
  std::shared_ptr<Engine> engine;
  Layer layer;
  ScalarType given;

  ~State() {
    layer = {};
    engine->drop_unused();
  }
};

Texture3D::Texture3D(const Device& device, Int3 size, ScalarType type, int channels, const void* voxels, Pitch pitch)
    : state_(new State{device.engine_, {create_resident(*device.engine_, {to_glm(size), type, channels})}, type}) {
  state_->layer.volume.name = "the texture";
  write({}, size, voxels, pitch);
}

Texture3D::Texture3D(Texture3D&&) noexcept = default;
Texture3D& Texture3D::operator=(Texture3D&&) noexcept = default;
Texture3D::~Texture3D() = default;

void Texture3D::write(Int3 origin, Int3 size, const void* voxels, Pitch pitch) {
  Volume& volume = state_->layer.volume;
  write_box(
      *state_->engine, volume, box_at(origin, size), state_->given,
      pitched(static_cast<const std::byte*>(voxels), size, size_of(state_->given) * volume.layout.channels, pitch));
}

void Texture3D::read(Int3 origin, Int3 size, void* voxels, Pitch pitch) const {
  const Volume& volume = state_->layer.volume;
  read_box(*state_->engine, volume, box_at(origin, size),
           pitched(static_cast<std::byte*>(voxels), size, volume.layout.voxel_bytes(), pitch));
}

std::vector<float> Texture3D::sample(const Sampler& sampler, std::span<const Float3> points) const {
  std::vector<glm::dvec3> wide;
  wide.reserve(points.size());
  for (const Float3& point : points) wide.emplace_back(to_glm(point));
  return sample_points(*state_->engine, state_->layer, sampler, wide);
}

std::vector<float> Texture3D::slice(const Sampler& sampler, Float3 center, Float3 x_delta, Float3 y_delta, int width,
                                    int height) const {
  if (width < 1 || height < 1) fail("a slice needs a width and a height of at least 1");
  return slice_values(*state_->engine, {.scene = {{state_->layer}, sampler},
                                        .plane = {to_glm(center), to_glm(x_delta), to_glm(y_delta)},
                                        .size = {width, height}});
}

}  // namespace voxloupe
