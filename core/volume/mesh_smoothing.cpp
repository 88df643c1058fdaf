// Taubin's filter: each vertex steps towards the mean of its neighbours, and then a little further back, so that the
// surface loses its roughness and keeps its volume.

#include "core/volume/mesh_smoothing.hpp"

#include <tbb/parallel_for.h>

#include <numeric>
#include <span>

namespace voxloupe {
namespace {

constexpr int kSmoothingRounds = 20;
constexpr std::array kSmoothingShares{0.6F, -0.63F};
/// In voxels, along each axis. It is less than half, so that the two sides of a thin part never meet.
constexpr float kFarthestMove = 0.4F;
/// A vertex that is nearer to a face of the volume belongs to a cap, or to the rim round it.
constexpr float kRimReach = 0.1F;

/// For each vertex, those at the other ends of its edges.
class VertexNeighbours {
 public:
  /// In a closed mesh, each edge runs once in each direction.
  explicit VertexNeighbours(const Mesh& mesh) : starts_(mesh.vertices.size() + 1), all_(3 * mesh.triangles.size()) {
    for (const glm::uvec3 triangle : mesh.triangles) {
      for (int i = 0; i < 3; ++i) ++starts_[triangle[i]];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (const glm::uvec3 triangle : mesh.triangles) {
      for (int i = 0; i < 3; ++i) all_[--starts_[triangle[i]]] = triangle[(i + 1) % 3];
    }
  }

  std::span<const std::uint32_t> of(std::size_t vertex) const {
    return std::span(all_).subspan(starts_[vertex], starts_[vertex + 1] - starts_[vertex]);
  }

 private:
  std::vector<std::size_t> starts_;
  std::vector<std::uint32_t> all_;
};

}  // namespace

void smooth_mesh(Mesh& mesh, glm::ivec3 dims, const Progress& progress) {
  const VertexNeighbours neighbours(mesh);
  const std::vector<glm::vec3> rough = mesh.vertices;
  const auto to_faces = [&](std::size_t vertex) {
    return glm::min(rough[vertex] + 0.5F, glm::vec3(dims) - 0.5F - rough[vertex]);
  };
  std::vector<std::uint8_t> in_cap(rough.size());
  for (std::size_t i = 0; i < rough.size(); ++i) in_cap[i] = glm::any(glm::equal(to_faces(i), glm::vec3(0))) ? 1 : 0;

  const auto moved = [&](std::size_t vertex, float share) {
    const glm::vec3 own = mesh.vertices[vertex];
    glm::vec3 pull(0);
    float count = 0;
    for (const std::uint32_t other : neighbours.of(vertex)) {
      if (in_cap[other] != 0) continue;
      pull += mesh.vertices[other] - own;
      ++count;
    }
    if (in_cap[vertex] != 0 || count == 0) return own;
    const glm::vec3 reach = kFarthestMove * glm::step(kRimReach, to_faces(vertex));
    return glm::clamp(own + pull * (share / count), rough[vertex] - reach, rough[vertex] + reach);
  };
  std::vector<glm::vec3> next(rough.size());
  for (int round = 0; round < kSmoothingRounds; ++round) {
    progress.report(double(round) / kSmoothingRounds);
    for (const float share : kSmoothingShares) {
      tbb::parallel_for(std::size_t{0}, next.size(), [&](std::size_t vertex) { next[vertex] = moved(vertex, share); });
      mesh.vertices.swap(next);
    }
  }
}

}  // namespace voxloupe
