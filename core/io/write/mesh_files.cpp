#include "core/io/write/mesh_files.hpp"

#include <cstring>

#include "core/io/paths.hpp"
#include "core/io/write/output_file.hpp"

namespace voxloupe {
namespace {

/// 3D Slicer looks for these words, and otherwise takes a model to be in LPS.
std::string mesh_comment(const Geometry& geometry) { return geometry.oriented ? "voxloupe SPACE=RAS" : "voxloupe"; }

/// Puts values one after another, and returns their end.
template <class... Values>
std::byte* pack_values(std::byte* next, const Values&... values) {
  ((std::memcpy(next, &values, sizeof values), next += sizeof values), ...);
  return next;
}

template <class... Values>
std::array<std::byte, (sizeof(Values) + ...)> packed_record(const Values&... values) {
  std::array<std::byte, (sizeof(Values) + ...)> bytes;
  pack_values(bytes.data(), values...);
  return bytes;
}

/// `pack` puts a triangle's record at a place, and returns its end.
template <class Pack>
void write_triangles(const io::Sink& sink, const Mesh& mesh, const Progress& progress, Pack pack) {
  constexpr std::size_t kBatch = 1 << 14;
  constexpr std::size_t kLargestRecord = 50;
  std::vector<std::byte> records(kBatch * kLargestRecord);
  const std::span triangles = mesh.triangles;
  for (std::size_t first = 0; first < triangles.size(); first += kBatch) {
    progress.report(double(first) / double(triangles.size()));
    std::byte* end = records.data();
    for (const glm::uvec3& triangle : triangles.subspan(first, std::min(kBatch, triangles.size() - first)))
      end = pack(end, triangle);
    sink({records.data(), end});
  }
}

void write_stl(const io::Sink& sink, const Mesh& mesh, const Geometry& geometry, const Progress& progress) {
  sink(io::bytes_of(fmt::format("{:80}", mesh_comment(geometry))));
  sink(packed_record(std::uint32_t(mesh.triangles.size())));
  write_triangles(sink, mesh, progress, [&](std::byte* place, const glm::uvec3& triangle) {
    const glm::vec3 a = mesh.vertices[triangle.x], b = mesh.vertices[triangle.y], c = mesh.vertices[triangle.z];
    const glm::dvec3 normal = glm::cross(glm::dvec3(b - a), glm::dvec3(c - a));
    return pack_values(place, glm::vec3(normal / std::max(glm::length(normal), 1e-300)), a, b, c, std::uint16_t{0});
  });
}

void write_ply(const io::Sink& sink, const Mesh& mesh, const Geometry& geometry, const Progress& progress) {
  sink(
      io::bytes_of(fmt::format("ply\nformat binary_little_endian 1.0\ncomment {}\n"
                               "element vertex {}\nproperty float x\nproperty float y\nproperty float z\n"
                               "element face {}\nproperty list uchar int vertex_indices\nend_header\n",
                               mesh_comment(geometry), mesh.vertices.size(), mesh.triangles.size())));
  sink(std::as_bytes(std::span(mesh.vertices)));
  write_triangles(sink, mesh, progress, [](std::byte* place, const glm::uvec3& triangle) {
    return pack_values(place, std::uint8_t{3}, triangle);
  });
}

void write_glb(const io::Sink& sink, const Mesh& mesh, const Geometry& /*geometry*/, const Progress& /*progress*/) {
  const std::span vertices = std::as_bytes(std::span(mesh.vertices));
  const std::span indices = std::as_bytes(std::span(mesh.triangles));
  const std::size_t binary = vertices.size() + indices.size();
  glm::dvec3 low(HUGE_VAL), high(-HUGE_VAL);
  for (const glm::dvec3 vertex : mesh.vertices) {
    low = glm::min(low, vertex);
    high = glm::max(high, vertex);
  }
  std::string json = fmt::format(
      R"({{"asset":{{"version":"2.0","generator":"voxloupe"}},"scene":0,"scenes":[{{"nodes":[0]}}],)"
      R"("nodes":[{{"mesh":0}}],"materials":[{{"pbrMetallicRoughness":{{"metallicFactor":0}}}}],)"
      R"("meshes":[{{"primitives":[{{"attributes":{{"POSITION":0}},"indices":1,"material":0}}]}}],)"
      R"("accessors":[{{"bufferView":0,"componentType":5126,"type":"VEC3","count":{},)"
      R"("min":[{},{},{}],"max":[{},{},{}]}},{{"bufferView":1,"componentType":5125,"type":"SCALAR","count":{}}}],)"
      R"("bufferViews":[{{"buffer":0,"byteLength":{},"target":34962}},)"
      R"({{"buffer":0,"byteOffset":{},"byteLength":{},"target":34963}}],"buffers":[{{"byteLength":{}}}]}})",
      mesh.vertices.size(), low.x, low.y, low.z, high.x, high.y, high.z, 3 * mesh.triangles.size(), vertices.size(),
      vertices.size(), indices.size(), binary);
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const std::size_t length = 28 + json.size() + binary;
  if (length > UINT32_MAX) fail("a .glb file holds at most 4 GiB, so save this surface as .ply");
  using Tag = std::array<char, 4>;
  sink(packed_record(Tag{'g', 'l', 'T', 'F'}, 2U, unsigned(length), unsigned(json.size()), Tag{'J', 'S', 'O', 'N'}));
  sink(io::bytes_of(json));
  sink(packed_record(unsigned(binary), Tag{'B', 'I', 'N', '\0'}));
  sink(vertices);
  sink(indices);
}

}  // namespace

void check_mesh_name(const std::filesystem::path& path) {
  if (!io::has_ending(path, ".stl .ply .glb")) fail("{}: the name must end in .stl, .ply or .glb", path.string());
}

void save_mesh(const std::filesystem::path& path, const Mesh& mesh, const Geometry& geometry,
               const Progress& progress) {
  check_mesh_name(path);
  const auto write = io::has_ending(path, ".stl") ? write_stl : io::has_ending(path, ".ply") ? write_ply : write_glb;
  io::write_whole(path, [&](const io::Sink& sink) { write(sink, mesh, geometry, progress); });
}

}  // namespace voxloupe
