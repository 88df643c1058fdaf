#pragma once

#include "core/volume/mesh.hpp"

namespace voxloupe {

/// Evens out the steps of the voxels in the mesh of some labels, which is in the coordinates of a volume of `dims`
/// voxels. The caps at the volume's faces stay flat, and the triangles keep their vertices, so the mesh stays closed.
void smooth_mesh(Mesh& mesh, glm::ivec3 dims, const Progress& progress);

}  // namespace voxloupe
