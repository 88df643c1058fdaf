#include <nlohmann/json.hpp>

#include "core/scene/presets.hpp"
#include "core/support/letters.hpp"
#include "core/volume/chunk_walk.hpp"
#include "viewer/cli/input.hpp"
#include "viewer/files/reading.hpp"

namespace voxloupe {
namespace {

void print_json(const LoadedVolume& loaded, const Statistics& statistics) {
  using Json = nlohmann::ordered_json;
  const Volume& volume = loaded.volume;
  const glm::ivec3 dims = volume.layout.dims;
  const glm::dvec3 spacing = volume.geometry.spacing();
  const glm::dmat4 rows = glm::transpose(volume.geometry.world_from_voxel) + glm::dmat4(0);  // the sum makes -0 into 0
  Json matrix = Json::array();
  for (int i = 0; i < 4; ++i) matrix.push_back({rows[i].x, rows[i].y, rows[i].z, rows[i].w});
  Json notes = Json::array();
  for (const Note& note : loaded.notes) notes.push_back(note.text);
  Json datasets = Json::array();
  for (const Dataset& set : loaded.datasets) datasets.push_back({{"path", set.path}, {"description", set.description}});
  Json resolutions = Json::array();
  for (const auto& [size, step] : loaded.resolutions) {
    resolutions.push_back({{"dims", {size.x, size.y, size.z}}, {"spacing", {step.x, step.y, step.z}}});
  }
  Json channel_names = Json::array();
  for (const ChannelLook& look : volume.channel_looks) channel_names.push_back(look.name);
  const Json facts{{"format", loaded.format},
                   {"dims", {dims.x, dims.y, dims.z}},
                   {"channels", volume.layout.channels},
                   {"frames", volume.frames},
                   {"type", loaded.file_type},
                   {"spacing", {spacing.x, spacing.y, spacing.z}},
                   {"unit", volume.geometry.unit},
                   {"voxel_to_world", matrix},
                   {"oriented", volume.geometry.oriented},
                   {"min", statistics.min},
                   {"max", statistics.max},
                   {"mean", statistics.mean},
                   {"nonfinite", statistics.nonfinite},
                   {"estimated", statistics.estimated},
                   {"series", loaded.series},
                   {"dataset", loaded.datasets.empty() ? "" : loaded.datasets[loaded.dataset_index].path},
                   {"datasets", datasets},
                   {"resolutions", resolutions},
                   {"channel_names", channel_names},
                   {"notes", notes}};
  fmt::print("{}\n", facts.dump(-1, ' ', false, Json::error_handler_t::replace));
}

void print_text(const LoadedVolume& loaded, const Statistics& statistics) {
  const Volume& volume = loaded.volume;
  const Geometry& geometry = volume.geometry;
  const glm::ivec3 dims = volume.layout.dims;
  const glm::dvec3 spacing = geometry.spacing();
  fmt::print("{}\n  format    {}\n  voxels    {} x {} x {} of {}\n", on_one_line(volume.name), loaded.format, dims.x,
             dims.y, dims.z, loaded.file_type);
  if (volume.layout.channels > 1) fmt::print("  channels  {}\n", volume.layout.channels);
  for (int i = 0; i < int(volume.channel_looks.size()); ++i) {
    const std::string& name = volume.channel_looks[i].name;
    if (!name.empty()) fmt::print("  channel {:<2}{}\n", i, on_one_line(name));
  }
  if (volume.frames > 1) fmt::print("  frames    {}\n", volume.frames);
  fmt::print("  spacing   {:g} x {:g} x {:g} {}\n", spacing.x, spacing.y, spacing.z,
             geometry.unit.empty() ? "(unit unknown)" : on_one_line(geometry.unit));
  if (statistics.finite == 0) {
    fmt::print("  values    none is finite\n");
  } else {
    fmt::print("  values    {:.7g} to {:.7g}, mean {:.7g}{}\n", statistics.min, statistics.max, statistics.mean,
               statistics.estimated ? " (estimated; --exact counts all)" : "");
  }
  fmt::print("  world     {}, from the voxel's index:\n", geometry.oriented ? "RAS+" : "not oriented");
  const glm::dmat4 rows = glm::transpose(geometry.world_from_voxel) + glm::dmat4(0);
  for (int i = 0; i < 3; ++i)
    fmt::print("         {:13.6g}{:13.6g}{:13.6g}{:13.6g}\n", rows[i].x, rows[i].y, rows[i].z, rows[i].w);
  for (int i = 0; i < int(loaded.series.size()); ++i) {
    fmt::print("  series {:<3}{}{}\n", i, on_one_line(loaded.series[i]), i == loaded.series_index ? " (this one)" : "");
  }
  for (int i = 0; i < int(loaded.datasets.size()); ++i) {
    const Dataset& set = loaded.datasets[i];
    fmt::print("  dataset   {}: {}{}\n", on_one_line(set.path), on_one_line(set.description),
               i == loaded.dataset_index ? " (this one)" : "");
  }
  for (int i = 0; loaded.resolutions.size() > 1 && i < int(loaded.resolutions.size()); ++i) {
    const auto& [size, step] = loaded.resolutions[i];
    fmt::print("  level {:<4}{} x {} x {}, spacing {:g} x {:g} x {:g}{}\n", i, size.x, size.y, size.z, step.x, step.y,
               step.z, i == loaded.resolution_index ? " (this one)" : "");
  }
  for (const Note& note : loaded.notes)
    fmt::print("  {:10}{}\n", note.warning ? "warning" : "note", on_one_line(note.text));
}

class Info {
 public:
  explicit Info(Flags& flags) : input_(flags, Flags::Count::Required) {
    flags.group("Output");
    flags.toggle("--json", "Prints one JSON object", [this] { json_ = true; });
    flags.toggle("--exact", "Counts every value of a large store, in place of an estimate", [this] { exact_ = true; });
  }

  void run() const {
    if (input_.backend.choice == BackendChoice::Cuda) choose_backend(input_.backend);
    LoadedVolume loaded = load_and_warn(input_.files.front(), input_.load_options());
    const Layer layer{loaded.volume, input_.selection.frame.value_or(0),
                      input_.selection.channels.value_or(Channels{})};
    check_selection(layer);
    const auto count = is_chunked(loaded.volume) && !exact_ ? quick_statistics : compute_statistics;
    if (layer.frame > 0 || !loaded.statistics) loaded.statistics = count(loaded.volume, layer.frame, {});
    (json_ ? print_json : print_text)(loaded, shown_statistics(layer, complete_statistics(loaded)));
  }

 private:
  Input input_;
  bool json_ = false;
  bool exact_ = false;
};

}  // namespace

Command info_command() {
  return {"info", "Tells what a file holds, and each assumption made in reading it", "voxloupe info head.nii.gz --json",
          declare<Info>};
}

}  // namespace voxloupe
