#pragma once

#include <filesystem>

#include "core/volume/mesh.hpp"

namespace voxloupe {

/// Throws Error unless the name ends in .stl, .ply or .glb.
void check_mesh_name(const std::filesystem::path& path);

/// As binary STL, PLY or glTF, by the name's ending. `geometry` is that of the volume that it was made from.
void save_mesh(const std::filesystem::path& path, const Mesh& mesh, const Geometry& geometry,
               const Progress& progress = {});

}  // namespace voxloupe
