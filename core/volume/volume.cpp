#include "core/volume/volume.hpp"

#include <algorithm>
#include <cstring>

#include "core/support/error.hpp"

namespace voxloupe {
namespace {

class ChannelSource final : public VoxelSource {
 public:
  ChannelSource(std::shared_ptr<const VoxelSource> whole, const VoxelLayout& layout, int channel)
      : whole_(std::move(whole)), layout_(layout), channel_(channel) {}

  void read(const Box& box, int frame, std::byte* out) const override {
    const std::size_t count = voxel_count(box.size());
    const std::size_t scalar = size_of(layout_.type);
    const std::size_t voxel = layout_.voxel_bytes();
    std::vector<std::byte> voxels(count * voxel);
    whole_->read(box, frame, voxels.data());
    for (std::size_t i = 0; i < count; ++i)
      std::memcpy(out + i * scalar, &voxels[i * voxel + channel_ * scalar], scalar);
  }

  glm::ivec3 chunk_size() const override { return whole_->chunk_size(); }
  void prefetch(const Box& box, int frame) const override { whole_->prefetch(box, frame); }
  bool is_remote() const override { return whole_->is_remote(); }

  std::vector<StoredLevel> levels() const override {
    std::vector<StoredLevel> levels = whole_->levels();
    for (StoredLevel& level : levels) level.source = std::make_shared<ChannelSource>(level.source, layout_, channel_);
    return levels;
  }

 private:
  std::shared_ptr<const VoxelSource> whole_;
  VoxelLayout layout_;
  int channel_;
};

class FrameSource final : public VoxelSource {
 public:
  FrameSource(std::shared_ptr<const VoxelSource> all, int frame) : all_(std::move(all)), frame_(frame) {}

  void read(const Box& box, int /*frame*/, std::byte* out) const override { all_->read(box, frame_, out); }
  glm::ivec3 chunk_size() const override { return all_->chunk_size(); }
  void prefetch(const Box& box, int /*frame*/) const override { all_->prefetch(box, frame_); }
  bool is_remote() const override { return all_->is_remote(); }

  std::vector<StoredLevel> levels() const override {
    std::vector<StoredLevel> levels = all_->levels();
    for (StoredLevel& level : levels) level.source = std::make_shared<FrameSource>(level.source, frame_);
    return levels;
  }

  std::shared_ptr<const VoxelSource> channel(int index) const override {
    const std::shared_ptr<const VoxelSource> single = all_->channel(index);
    return single ? std::make_shared<FrameSource>(single, frame_) : nullptr;
  }

 private:
  std::shared_ptr<const VoxelSource> all_;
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

std::vector<long double> read_voxel(const Volume& volume, glm::ivec3 voxel, int frame) {
  std::vector<long double> values;
  with_type(volume.layout.type, [&](auto zero) {
    std::vector<decltype(zero)> stored(volume.layout.channels);
    volume.source->read({voxel, voxel + 1}, frame, reinterpret_cast<std::byte*>(stored.data()));
    for (const long double value : stored) values.push_back(value * volume.scale.slope + volume.scale.intercept);
  });
  return values;
}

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
