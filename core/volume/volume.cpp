#include "core/volume/volume.hpp"

#include <algorithm>
#include <cstring>

#include "core/support/error.hpp"
#include "core/support/grid.hpp"

namespace voxloupe {
namespace {

class ChannelSource final : public DerivedSource {
 public:
  ChannelSource(std::shared_ptr<const VoxelSource> whole, const VoxelLayout& layout, int channel)
      : DerivedSource(std::move(whole)), layout_(layout), channel_(channel) {}

  void read(const Box& box, int frame, std::byte* out) const override {
    const std::size_t count = voxel_count(box.size());
    const std::size_t scalar = size_of(layout_.type);
    const std::size_t voxel = layout_.voxel_bytes();
    std::vector<std::byte> voxels(count * voxel);
    original().read(box, frame, voxels.data());
    for (std::size_t i = 0; i < count; ++i)
      std::memcpy(out + i * scalar, &voxels[i * voxel + channel_ * scalar], scalar);
  }

  std::vector<StoredLevel> levels() const override {
    std::vector<StoredLevel> levels = original().levels();
    for (StoredLevel& level : levels) level.source = std::make_shared<ChannelSource>(level.source, layout_, channel_);
    return levels;
  }

 private:
  VoxelLayout layout_;
  int channel_;
};

class FrameSource final : public DerivedSource {
 public:
  FrameSource(std::shared_ptr<const VoxelSource> all, int frame) : DerivedSource(std::move(all)), frame_(frame) {}

  void read(const Box& box, int /*frame*/, std::byte* out) const override { original().read(box, frame_, out); }
  void prefetch(const Box& box, int /*frame*/) const override { original().prefetch(box, frame_); }

  std::vector<StoredLevel> levels() const override {
    std::vector<StoredLevel> levels = original().levels();
    for (StoredLevel& level : levels) level.source = std::make_shared<FrameSource>(level.source, frame_);
    return levels;
  }

  std::shared_ptr<const VoxelSource> channel(int index) const override {
    const std::shared_ptr<const VoxelSource> single = original().channel(index);
    return single ? std::make_shared<FrameSource>(single, frame_) : nullptr;
  }

 private:
  int frame_;
};

std::shared_ptr<const std::vector<LabelLook>> labels_of_channel(const Volume& volume, int channel) {
  if (!volume.label_looks || volume.layout.channels == 1) return volume.label_looks;
  std::vector<LabelLook> looks;
  for (const LabelLook& look : *volume.label_looks) {
    if (look.channel == channel) looks.push_back({look.label, 0, look.name, look.color});
  }
  return looks.empty() ? nullptr : std::make_shared<const std::vector<LabelLook>>(std::move(looks));
}

}  // namespace

glm::dvec3 Geometry::spacing() const {
  const glm::dmat3 steps(world_from_voxel);
  return {glm::length(steps[0]), glm::length(steps[1]), glm::length(steps[2])};
}

double Geometry::smallest_spacing() const {
  const glm::dvec3 all = spacing();
  return std::min({all.x, all.y, all.z});
}

glm::dmat4 Geometry::world_from_texel() const {
  glm::dmat4 matrix = world_from_voxel;
  matrix[3] = world_from_voxel * glm::dvec4(-0.5, -0.5, -0.5, 1);
  return matrix;
}

bool share_grid(const Volume& a, const Volume& b, double tolerance) {
  const glm::dmat4 drift = glm::inverse(b.geometry.world_from_texel()) * a.geometry.world_from_texel() - glm::dmat4(1);
  for (int corner = 0; corner < 8; ++corner) {
    if (glm::length(drift * glm::dvec4(cell_corner(corner) * a.layout.dims, 1)) >= tolerance) return false;
  }
  return a.layout.dims == b.layout.dims;
}

template <class Real>
std::vector<Real> read_real(const Volume& volume, const Box& box, int frame) {
  return with_type(volume.layout.type, [&]<class T>(T) {
    std::vector<T> stored(voxel_count(box.size()) * volume.layout.channels);
    volume.source->read(box, frame, reinterpret_cast<std::byte*>(stored.data()));
    std::vector<Real> real(stored.size());
    std::ranges::transform(stored, real.begin(),
                           [scale = volume.scale](T value) { return Real(value) * scale.slope + scale.intercept; });
    return real;
  });
}

template std::vector<double> read_real(const Volume&, const Box&, int);
template std::vector<long double> read_real(const Volume&, const Box&, int);

void check_frame(const Volume& volume, int frame) {
  if (frame < 0 || frame >= volume.frames) {
    fail("{}: there is no frame {}; they are counted from 0 to {}", volume.name, frame, volume.frames - 1);
  }
}

void check_channel(const Volume& volume, int channel) {
  if (channel < 0 || channel >= volume.layout.channels) {
    fail("{}: there is no channel {}; they are counted from 0 to {}", volume.name, channel, volume.layout.channels - 1);
  }
}

Volume one_frame(Volume volume, int frame) {
  volume.frames = 1;
  volume.source = std::make_shared<FrameSource>(volume.source, frame);
  return volume;
}

Volume extract_channel(const Volume& volume, int channel) {
  check_channel(volume, channel);
  Volume single = volume;
  single.layout.channels = 1;
  single.channel_kind = ChannelKind::Components;
  if (channel < std::ssize(volume.channel_looks)) single.channel_looks = {volume.channel_looks[channel]};
  single.holds_labels |= volume.channel_kind == ChannelKind::Labels;
  single.label_looks = labels_of_channel(volume, channel);
  single.source = volume.source->channel(channel);
  if (!single.source) single.source = std::make_shared<ChannelSource>(volume.source, volume.layout, channel);
  return single;
}

}  // namespace voxloupe
