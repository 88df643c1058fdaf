#include "core/volume/mesh.hpp"

#include <tbb/enumerable_thread_specific.h>

#include <bit>
#include <cstring>

#include "core/support/grid.hpp"
#include "core/support/parallel.hpp"
#include "core/volume/block.hpp"
#include "core/volume/cube_cases.hpp"
#include "core/volume/mesh_smoothing.hpp"

namespace voxloupe {
namespace {

// The lattice has the voxels' centres and two more points at each end of an axis. The inner one repeats the last voxel
// just within the volume's face, and the outer one is outside the solid, just past that face. So the cap lies in it.
constexpr int kRim = 2;
// In voxels. Vertices keep this far from the lattice's points, so that none fall together.
constexpr double kGap = 1.0 / 512;
constexpr int kSlabDepth = 32;

using Word = std::uint64_t;

/// Sets a byte to 1 for each voxel of a row that is inside, and to 0 for the others.
using Classifier = std::function<void(const Block& block, glm::ivec3 first, int count, std::uint8_t* inside)>;

/// The least value of a type that is above a bound, if `sign` is 1, or the greatest below it, if that is -1.
template <class T>
long double first_past(long double bound, int sign) {
  if (std::isinf(bound)) return bound;
  if constexpr (std::is_integral_v<T>) {
    return sign * (std::floor(sign * bound) + 1);
  } else {
    return sign * T(bound) > sign * bound ? T(bound) : std::nextafter(T(bound), T(sign) * T(INFINITY));
  }
}

Classifier classifier_of(const Volume& volume, const Solid& solid) {
  if (solid.labels) {
    return [choice = *solid.labels](const Block& block, glm::ivec3 first, int count, std::uint8_t* inside) {
      block.mark_shown(first, choice, {inside, std::size_t(count)});
    };
  }
  std::array<long double, 2> ends{solid.level, solid.below ? -HUGE_VALL : HUGE_VALL};
  for (long double& end : ends) end = (end - volume.scale.intercept) / volume.scale.slope;
  return with_type(volume.layout.type, [&]<class Stored>(Stored) -> Classifier {
    using T = std::conditional_t<std::is_same_v<Stored, Half>, float, Stored>;
    long double low = first_past<T>(std::ranges::min(ends), 1);
    long double high = first_past<T>(std::ranges::max(ends), -1);
    if constexpr (std::is_integral_v<T>) {
      low = std::max<long double>(low, std::numeric_limits<T>::min());
      high = std::min<long double>(high, std::numeric_limits<T>::max());
    }
    if (low > high) std::tie(low, high) = std::pair(1, 0);
    return [least = T(low), most = T(high)](const Block& block, glm::ivec3 first, int count,
                                            std::uint8_t* __restrict inside) {
      const auto* values = reinterpret_cast<const Stored*>(block.stored(first));
      for (int x = 0; x < count; ++x) inside[x] = int(T(values[x]) >= least) & int(T(values[x]) <= most);
    };
  });
}

/// Packs 64 bytes that are 0 or 1.
Word packed_bits(const std::uint8_t* bytes) {
  Word bits = 0;
  for (int i = 0; i < 64; i += 8) {
    Word eight = 0;
    std::memcpy(&eight, bytes + i, sizeof eight);
    bits |= (eight * 0x0102040810204080) >> 56 << i;
  }
  return bits;
}

/// Bit x of the result is bit x + 1 of the row.
Word next_bits(const Word* row) { return row[0] >> 1 | row[1] << 63; }

template <class Function>
void for_each_bit(Word bits, Function function) {
  for (; bits != 0; bits &= bits - 1) function(std::countr_zero(bits));
}

/// Makes the surface between some planes of the lattice. It works on 64 points at a time, and so passes quickly over
/// what the surface does not cross. Vertices that are yet to be smoothed are in voxel coordinates.
class SlabMesher {
 public:
  SlabMesher(const Volume& volume, const Solid& solid)
      : volume_(volume),
        solid_(solid),
        classify_(classifier_of(volume, solid)),
        size_(volume.layout.dims + 2 * kRim),
        words_(size_.x / 64 + 1),
        from_voxel_(solid.smooth ? glm::dmat4(1) : volume.geometry.world_from_voxel),
        mirrors_(glm::determinant(volume.geometry.world_from_voxel) < 0),
        bytes_(64 * words_),
        planes_{Plane{Block(volume)}, Plane{Block(volume)}} {
    for (Plane& plane : planes_) {
      plane.bits.resize(words_ * size_.y + 1);
      plane.vertices.resize(std::size_t(size_.x) * size_.y);
    }
  }

  /// The vertices in the last plane are left to the next slab, whose first ones they are. So indices past this slab's
  /// vertices are right once the slabs are joined.
  Mesh run(int first, int last) {
    mesh_ = {};
    enter(first);
    std::size_t own = 0;
    for (int z = first; z < last; ++z) {
      classify(z + 1);
      add_vertices(z, 2);
      own = mesh_.vertices.size();
      for (const int axis : {0, 1}) add_vertices(z + 1, axis);
      add_triangles(z);
    }
    mesh_.vertices.resize(own);
    return std::move(mesh_);
  }

 private:
  struct Plane {
    Block block;
    std::vector<Word> bits;            // which points are inside
    std::vector<glm::uvec3> vertices;  // on the edges from each point along x, y and z, where the surface crosses them
  };

  glm::ivec3 voxel_at(glm::ivec3 point) const { return glm::clamp(point - kRim, glm::ivec3(0), size_ - 2 * kRim - 1); }
  const Word* row(int y, int z) const { return &planes_[z % 2].bits[words_ * y]; }
  std::uint32_t& vertex(glm::ivec3 point, int axis) {
    return planes_[point.z % 2].vertices[std::size_t(point.y) * size_.x + point.x][axis];
  }

  void enter(int z) {
    classify(z);
    for (const int axis : {0, 1}) add_vertices(z, axis);
  }

  void classify(int z) {
    Plane& plane = planes_[z % 2];
    if (z == 0 || z == size_.z - 1) return void(std::ranges::fill(plane.bits, 0));
    const glm::ivec3 dims = volume_.layout.dims;
    const glm::ivec3 corner = voxel_at({0, 0, z});
    plane.block.load({corner, {dims.x, dims.y, corner.z + 1}});
    for (int y = 1; y < size_.y - 1; ++y) {
      classify_(plane.block, voxel_at({0, y, z}), dims.x, &bytes_[kRim]);
      bytes_[kRim - 1] = bytes_[kRim];
      bytes_[kRim + dims.x] = bytes_[kRim + dims.x - 1];
      for (std::size_t w = 0; w < words_; ++w) plane.bits[words_ * y + w] = packed_bits(&bytes_[64 * w]);
    }
  }

  double value_at(glm::ivec3 point) const {
    double value = 0;
    planes_[point.z % 2].block.real_values(voxel_at(point), {&value, 1});
    return value;
  }

  /// Where the surface crosses the edge from a point, in voxel coordinates.
  glm::dvec3 crossing(glm::ivec3 point, int axis) const {
    const glm::dvec3 end = glm::dvec3(volume_.layout.dims) - 0.5;
    glm::dvec3 place = glm::clamp(glm::dvec3(point - kRim), glm::dvec3(kGap - 0.5), end - kGap);
    if (point[axis] == 0 || point[axis] == size_[axis] - 2) {
      place[axis] = point[axis] == 0 ? -0.5 : end[axis];
    } else if (solid_.labels) {
      place[axis] += 0.5;
    } else {
      const double from = value_at(point);
      const double rise = value_at(point + unit_step(axis)) - from;
      place[axis] += std::isnormal(rise) ? std::clamp((solid_.level - from) / rise, kGap, 1 - kGap) : 0.5;
    }
    return place;
  }

  void add_vertices(int z, int axis) {
    for (int y = 0; y < size_.y - 1; ++y) {
      const Word* own = row(y, z);
      const Word* other = row(y + int(axis == 1), z + int(axis == 2));
      for (std::size_t w = 0; w < words_; ++w) {
        for_each_bit(own[w] ^ (axis == 0 ? next_bits(own + w) : other[w]), [&](int bit) {
          const glm::ivec3 point(64 * w + bit, y, z);
          vertex(point, axis) = std::uint32_t(mesh_.vertices.size());
          mesh_.vertices.emplace_back(from_voxel_ * glm::dvec4(crossing(point, axis), 1));
        });
      }
    }
  }

  void add_triangles(int z) {
    const std::array<CubeCase, 256>& cases = cube_cases();
    for (int y = 0; y < size_.y - 1; ++y) {
      const std::array rows{row(y, z), row(y + 1, z), row(y, z + 1), row(y + 1, z + 1)};
      for (std::size_t w = 0; w < words_; ++w) {
        std::array<Word, 8> corners;
        Word differing = 0;
        for (int c = 0; c < 8; ++c) {
          corners[c] = c % 2 == 0 ? rows[c / 2][w] : next_bits(rows[c / 2] + w);
          differing |= corners[c] ^ corners[0];
        }
        for_each_bit(differing, [&](int bit) {
          unsigned inside = 0;
          for (int c = 0; c < 8; ++c) inside |= unsigned(corners[c] >> bit & 1) << c;
          const glm::ivec3 cell(64 * w + bit, y, z);
          const auto on = [&](int edge) { return vertex(cell + cell_corner(edge % 8), edge / 8); };
          for (const auto& [a, b, c] : std::span(cases[inside].triangles).first(cases[inside].count))
            mesh_.triangles.emplace_back(on(a), on(mirrors_ ? c : b), on(mirrors_ ? b : c));
        });
      }
    }
  }

  const Volume& volume_;
  Solid solid_;
  Classifier classify_;
  glm::ivec3 size_;    // of the lattice
  std::size_t words_;  // in a row
  glm::dmat4 from_voxel_;
  bool mirrors_;
  std::vector<std::uint8_t> bytes_;
  std::array<Plane, 2> planes_;  // the even and the odd
  Mesh mesh_;
};

Mesh joined(std::vector<Mesh> slabs) {
  std::size_t vertices = 0, triangles = 0;
  for (const Mesh& slab : slabs) {
    vertices += slab.vertices.size();
    triangles += slab.triangles.size();
  }
  if (triangles > INT32_MAX) fail("the surface has {} triangles, which is more than a mesh file holds", triangles);
  Mesh whole;
  whole.vertices.reserve(vertices);
  whole.triangles.reserve(triangles);
  for (Mesh& slab : slabs) {
    for (const glm::uvec3 triangle : slab.triangles)
      whole.triangles.push_back(triangle + unsigned(whole.vertices.size()));
    whole.vertices.insert(whole.vertices.end(), slab.vertices.begin(), slab.vertices.end());
    slab = {};
  }
  return whole;
}

Mesh march_cubes(const Volume& volume, const Solid& solid, const Progress& progress) {
  const int cells = volume.layout.dims.z + 2 * kRim - 1;
  std::vector<Mesh> slabs((cells - 1) / kSlabDepth + 1);
  tbb::enumerable_thread_specific<SlabMesher> meshers([&] { return SlabMesher(volume, solid); });
  in_parallel(slabs.size(), progress, [&](std::size_t slab) {
    const int first = int(slab) * kSlabDepth;
    slabs[slab] = meshers.local().run(first, std::min(first + kSlabDepth, cells));
  });
  return joined(std::move(slabs));
}

[[noreturn]] void refuse_empty(const Volume& volume, const Solid& solid) {
  if (!solid.labels)
    fail("{} has no value {} {:g}, so there is no surface", volume.name, solid.below ? "below" : "above", solid.level);
  const LabelChoice& choice = *solid.labels;
  if (choice.only && choice.listed.size() == 1) fail("{} has no voxel of label {}", volume.name, choice.listed[0]);
  fail("{} has no voxel of the chosen labels", volume.name);
}

}  // namespace

Mesh extract_mesh(const Volume& volume, const Solid& solid, const Progress& progress) {
  Mesh mesh = march_cubes(volume, solid, stage(progress, 0, solid.smooth ? 0.5 : 1));
  if (mesh.triangles.empty()) refuse_empty(volume, solid);
  if (!solid.smooth) return mesh;
  smooth_mesh(mesh, volume.layout.dims, stage(progress, 0.5, 1));
  for (glm::vec3& vertex : mesh.vertices) vertex = volume.geometry.world_from_voxel * glm::dvec4(vertex, 1);
  return mesh;
}

}  // namespace voxloupe
