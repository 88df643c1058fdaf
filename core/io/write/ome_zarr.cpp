// Each level is made from the one before, which is read back from the disk, so memory holds one block at a time.

#include <algorithm>
#include <cstring>

#include "core/io/bytes/text.hpp"
#include "core/io/chunks/codecs.hpp"
#include "core/io/reader.hpp"
#include "core/io/save.hpp"
#include "core/io/strided_copy.hpp"
#include "core/io/write/writers.hpp"
#include "core/io/zarr/own_attributes.hpp"
#include "core/io/zarr/pyramid_plan.hpp"
#include "core/io/zarr/written_metadata.hpp"
#include "core/support/grid.hpp"
#include "core/support/host_memory.hpp"
#include "core/support/parallel.hpp"
#include "core/volume/memory_source.hpp"
#include "core/volume/reduced.hpp"

namespace voxloupe {
namespace io::zarr {
namespace {

/// How many voxels of `input` are read at once: whole `cell`s, each of which makes one chunk. A block covers the
/// input's own chunks if it can, so that they are decoded once, and then grows along the rows.
glm::ivec3 block_size(const Volume& input, glm::ivec3 cell) {
  const std::size_t most = std::min<std::size_t>(256 << 20, available_memory() / 8);
  const std::size_t usual = std::min<std::size_t>(32 << 20, most);
  const std::size_t cell_bytes = voxel_count(cell) * input.layout.voxel_bytes();
  glm::ivec3 cells(1);
  const auto grow = [&](glm::ivec3 voxels, std::size_t bytes) {
    const glm::ivec3 wanted = (glm::max(voxels, 1) - 1) / cell + 1;
    for (int axis = 0; axis < 3; ++axis) {
      const std::size_t times = std::max<std::size_t>(bytes / (voxel_count(cells) * cell_bytes), 1);
      cells[axis] = std::max(cells[axis], int(std::min<std::size_t>(cells[axis] * times, wanted[axis])));
    }
  };
  grow(input.source->chunk_size(), most);
  grow(input.layout.dims, usual);
  return cells * cell;
}

class LevelWriter {
 public:
  LevelWriter(const OutputFolder& folder, std::string path, Volume input, const PlannedLevel& level)
      : folder_(folder), path_(std::move(path)), input_(std::move(input)), level_(level) {}

  void write(const Progress& progress) const {
    const glm::ivec3 dims = input_.layout.dims;
    const glm::ivec3 size = block_size(input_, cell_);
    const glm::ivec3 blocks = (dims - 1) / size + 1;
    const std::size_t count = voxel_count(blocks) * input_.frames;
    Volume block{.layout = input_.layout, .scale = input_.scale};
    for (std::size_t i = 0; i < count; ++i) {
      const int frame = int(i / voxel_count(blocks));
      const glm::ivec3 begin = place_of(i % voxel_count(blocks), blocks) * size;
      block.layout.dims = glm::min(size, dims - begin);
      const auto memory = std::make_shared<MemorySource>(block.layout);
      block.source = memory;
      input_.source->read({begin, begin + block.layout.dims}, frame, memory->data());
      const glm::ivec3 chunks = (block.layout.dims - 1) / cell_ + 1;
      const Progress share = nth_stage(progress, i, count);
      in_parallel(voxel_count(chunks), share, [&](std::size_t chunk) {
        const glm::ivec3 corner = place_of(chunk, chunks) * cell_;
        const Box box{corner, corner + glm::min(cell_, block.layout.dims - corner)};
        write_chunks(reduced(block, {box, level_.reduction.factor, level_.reduction.picks}), (begin + corner) / cell_,
                     frame);
      });
    }
  }

 private:
  /// One for each channel. Those that hold only zeros, the fill value, are left out.
  void write_chunks(const Volume& part, glm::ivec3 place, int frame) const {
    const ScalarType type = real_type(part);
    std::vector<std::byte> values;
    write_voxels([&](ByteView bytes) { values.insert(values.end(), bytes.begin(), bytes.end()); }, part, type, {});
    const std::size_t width = size_of(type);
    const int channels = part.layout.channels;
    const glm::u64vec3 size = part.layout.dims;
    const glm::u64vec3 room = level_.chunk;
    const std::size_t voxel = width * channels;
    const std::vector<Loop> loops = arranged({{size.x, voxel, width},
                                              {size.y, voxel * size.x, width * room.x},
                                              {size.z, voxel * size.x * size.y, width * room.x * room.y}});
    const std::vector<std::byte> zeros(voxel_count(level_.chunk) * width);
    std::vector<std::byte> chunk = zeros;
    for (int channel = 0; channel < channels; ++channel) {
      copy_strided(loops, width, &values[channel * width], chunk.data());
      if (std::memcmp(chunk.data(), zeros.data(), zeros.size()) == 0) continue;
      Path key = path_;
      if (input_.frames > 1) key /= std::to_string(frame);
      if (channels > 1) key /= std::to_string(channel);
      folder_.add(key / fmt::format("{}/{}/{}", place.z, place.y, place.x), encode_blosc(chunk, width, kBloscLevel));
    }
  }

  const OutputFolder& folder_;
  std::string path_;
  Volume input_;
  const PlannedLevel& level_;
  glm::ivec3 cell_ = level_.chunk * level_.reduction.factor;  // the input's voxels that make one chunk
};

void write_pyramid(const OutputFolder& folder, const Volume& volume, const Progress& progress) {
  const auto add_document = [&](const Path& name, const Json& json) {
    folder.add(name, bytes_of(json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n'));
  };
  const std::vector<PlannedLevel> levels = plan_pyramid(volume);
  // Reading a voxel back and reducing it takes about a quarter of the time that compressing it does.
  const auto work_of = [](const PlannedLevel& level) {
    return double(voxel_count(level.reduction.dims())) + double(voxel_count(level.reduction.box.size())) / 4;
  };
  double total = 0;
  for (const PlannedLevel& level : levels) total += work_of(level);

  Volume input = volume;
  double done = 0;
  for (std::size_t i = 0; i < levels.size(); ++i) {
    const std::string path = std::to_string(i);
    add_document(Path(path) / ".zarray", array_metadata(volume, real_type(volume), levels[i]));
    LevelWriter(folder, path, input, levels[i])
        .write(stage(progress, done / total, (done + work_of(levels[i])) / total));
    done += work_of(levels[i]);
    input = load_volume(folder.hidden_path() / path, {.axes = written_axes(volume)}).volume;
  }
  add_document(".zgroup", {{"zarr_format", 2}});
  add_document(".zattrs", image_attributes(volume, levels, input));
}

/// Whether write_pyramid made the folder, and nothing has been put beside its levels since.
bool is_own_pyramid(const Path& folder) {
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    if (!is_one_of(name, {".zattrs", ".zgroup"}) && !to_integer(name)) return false;
  }
  return exists(folder / ".zattrs") && parse_json(File(folder / ".zattrs").head(1 << 24)).contains(kOwnAttribute);
}

void check_replaceable(const Path& path) {
  if (!exists(path) || (is_directory(path) && (is_empty(path) || is_own_pyramid(path)))) return;
  fail("it exists, and holds what voxloupe did not write; remove it, or choose another name");
}

}  // namespace
}  // namespace io::zarr

void check_ome_zarr_output(const std::filesystem::path& path) {
  std::error_code absent;
  if (!exists(path, absent)) return io::check_writable(path);
  io::naming(path, [&] { io::zarr::check_replaceable(path); });
}

void save_ome_zarr(const std::filesystem::path& path, const Volume& volume, const Progress& progress) {
  check_ome_zarr_output(path);
  io::naming(path, [&] {
    const io::OutputFolder folder(path);
    io::zarr::write_pyramid(folder, volume, progress);
    io::zarr::check_replaceable(path);  // hours may have passed
    folder.commit();
  });
}

}  // namespace voxloupe
