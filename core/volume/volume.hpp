#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/support/host_device.hpp"
#include "core/volume/scalar_type.hpp"

namespace voxloupe {

/// The voxels from `begin` up to, but not with, `end`.
struct Box {
  glm::ivec3 begin{0};
  glm::ivec3 end{0};

  glm::ivec3 size() const { return end - begin; }
  bool operator==(const Box&) const = default;
};

inline std::size_t voxel_count(glm::ivec3 dims) { return std::size_t(dims.x) * dims.y * dims.z; }

/// How one frame lies in memory: channels fastest, then x, y and z, in native byte order, without gaps.
struct VoxelLayout {
  glm::ivec3 dims{0};
  ScalarType type = ScalarType::U8;
  int channels = 1;

  std::size_t voxel_bytes() const { return size_of(type) * channels; }
  std::size_t frame_bytes() const { return voxel_bytes() * voxel_count(dims); }
  Box box() const { return {glm::ivec3(0), dims}; }
  /// Whether `part` has any voxels, and only these.
  bool holds(const Box& part) const {
    return glm::all(glm::greaterThanEqual(part.begin, glm::ivec3(0)) && glm::lessThan(part.begin, part.end) &&
                    glm::lessThanEqual(part.end, dims));
  }
  bool operator==(const VoxelLayout&) const = default;
};

class VoxelSource;

/// A coarser copy of a volume that is stored beside it, with the same type, channels and frames.
struct StoredLevel {
  glm::ivec3 dims{0};
  // A point at `p` in the level's texel coordinates lies at p * scale + offset in the volume's. Levels need not halve.
  glm::dvec3 scale{1};
  glm::dvec3 offset{0};
  std::shared_ptr<const VoxelSource> source;
};

/// Where a volume's voxels are: in memory, in a file or on the device. Safe to read from several threads.
class VoxelSource {
 public:
  virtual ~VoxelSource() = default;

  /// Copies a box of one frame to `out`, without gaps.
  virtual void read(const Box& box, int frame, std::byte* out) const = 0;

  /// A whole frame, if it lies in host memory; otherwise null. At least kResidentSlack readable bytes follow it.
  virtual const std::byte* resident(int /*frame*/) const { return nullptr; }

  /// The size of the chunks that it decodes whole, on a grid from voxel 0. Zero where a box costs only its own rows.
  virtual glm::ivec3 chunk_size() const { return {}; }
  /// The axes in the order that they are stored, the fastest first. A box is read quickest if it is long in that one.
  virtual glm::ivec3 axis_order() const { return {0, 1, 2}; }

  /// Says that a box will soon be read, so that a source with latency can ask for many at once. It does not wait.
  virtual void prefetch(const Box& /*box*/, int /*frame*/) const {}
  /// Whether its voxels come from a server, so that none should be read unless they are needed.
  virtual bool is_remote() const { return false; }
  /// The finest first.
  virtual std::vector<StoredLevel> levels() const { return {}; }
  /// A source of one channel alone, where that is cheaper than reading them all; otherwise null.
  virtual std::shared_ptr<const VoxelSource> channel(int /*index*/) const { return nullptr; }
};

/// A source that works its voxels out from those of another in the same places, and so has that one's chunks.
class DerivedSource : public VoxelSource {
 public:
  glm::ivec3 chunk_size() const override { return original_->chunk_size(); }
  glm::ivec3 axis_order() const override { return original_->axis_order(); }
  void prefetch(const Box& box, int frame) const override { original_->prefetch(box, frame); }
  bool is_remote() const override { return original_->is_remote(); }

 protected:
  explicit DerivedSource(std::shared_ptr<const VoxelSource> original) : original_(std::move(original)) {}
  const VoxelSource& original() const { return *original_; }

 private:
  std::shared_ptr<const VoxelSource> original_;
};

/// Vector code loads whole words, and so reads a little past the last voxel.
constexpr std::size_t kResidentSlack = 64;

/// real value = stored value * slope + intercept
struct ValueScale {
  double slope = 1;
  double intercept = 0;

  double real(double stored) const { return stored * slope + intercept; }
  bool operator==(const ValueScale&) const = default;
};

/// What a NIfTI header calls its two worlds, such as 4 for MNI space. Both codes are 0 for other formats.
struct NiftiForms {
  int sform_code = 0;
  int qform_code = 0;
  glm::dmat4 qform_from_world{1};
};

struct Geometry {
  glm::dmat4 world_from_voxel{1};  // voxel centres are at whole numbers; invertible
  bool oriented = false;           // the world is RAS+ millimetres
  std::string unit;                // "mm", "um", ...; empty where unknown
  NiftiForms forms;

  /// The lengths of the steps from voxel to voxel.
  glm::dvec3 spacing() const;
  double smallest_spacing() const;
  /// Texel coordinates have voxel i's centre at i + 0.5.
  glm::dmat4 world_from_texel() const;
  /// The same grid, whatever its files call the world.
  bool operator==(const Geometry& other) const {
    return world_from_voxel == other.world_from_voxel && oriented == other.oriented && unit == other.unit;
  }
};

/// What a voxel's channels stand for, which decides how they are first shown.
enum class ChannelKind {
  Components,
  Color,
  Complex,
  Fluorescence,
  Labels,  // each is a label map, so that segments may overlap
};

constexpr auto names_of(ChannelKind) { return std::array{"components", "color", "complex", "fluorescence", "labels"}; }

/// What made a volume, where its file says so.
enum class Modality { Unknown, Ct, Mr, Emission, Dose, Ultrasound, DensityMap, Statistic };
constexpr auto names_of(Modality) {
  return std::array{"", "ct", "mr", "emission", "dose", "ultrasound", "density-map", "statistic"};
}

/// What a file says about showing one channel.
struct ChannelLook {
  std::string name;
  std::optional<glm::vec3> color;    // red, green and blue, from 0 to 1
  std::optional<glm::dvec2> window;  // the real values that are shown darkest and brightest
  bool visible = true;

  bool operator==(const ChannelLook&) const = default;
};

/// What a file says about one label.
struct LabelLook {
  std::int64_t label = 0;
  int channel = 0;
  std::string name;
  std::optional<glm::vec3> color;

  bool operator==(const LabelLook&) const = default;
};

/// A cheap value: copies share the voxels.
struct Volume {
  std::string name;
  VoxelLayout layout;
  int frames = 1;
  ChannelKind channel_kind = ChannelKind::Components;
  ValueScale scale;
  Geometry geometry;
  bool shown_inverted = false;  // low values are meant to look bright
  std::shared_ptr<const VoxelSource> source;
  std::uint64_t revision = 0;              // rises when the source's voxels change in place
  std::vector<ChannelLook> channel_looks;  // one for each channel, or none
  bool holds_labels = false;               // the file says so; others may hold labels too
  std::shared_ptr<const std::vector<LabelLook>> label_looks;
  Modality modality = Modality::Unknown;
  std::string value_unit;         // "HU", "Gy", "SUV", ...; empty where unknown
  std::optional<double> padding;  // the real value that fills what was not scanned
  double frame_seconds = 0;       // from one frame to the next; 0 where unknown

  /// Of all frames.
  std::size_t bytes() const { return layout.frame_bytes() * frames; }
  bool operator==(const Volume&) const = default;
};

/// Whether the volume's source decodes whole chunks, so that rows or slices are slow ways through it.
inline bool is_chunked(const Volume& volume) { return volume.source->chunk_size() != glm::ivec3(0); }

/// Whether two volumes' voxels lie in the same places, to within a `tolerance` in voxels. Files round their geometry.
bool share_grid(const Volume& a, const Volume& b, double tolerance = 1e-3);

/// The real values of a box, all channels of each voxel in turn. `Real` may be long double, which holds any 64-bit
/// label.
template <class Real = double>
std::vector<Real> read_real(const Volume& volume, const Box& box, int frame);

inline std::vector<long double> read_voxel(const Volume& volume, glm::ivec3 voxel, int frame) {
  return read_real<long double>(volume, {voxel, voxel + 1}, frame);
}

/// These two throw an Error where the volume has no such frame or channel.
void check_frame(const Volume& volume, int frame);
void check_channel(const Volume& volume, int channel);

/// One frame, or one channel, as a volume of its own, which reads through to the same source.
Volume one_frame(Volume volume, int frame);
Volume extract_channel(const Volume& volume, int channel);

}  // namespace voxloupe
