#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/io/bytes/text.hpp"
#include "core/io/looks.hpp"
#include "core/scene/shown_values.hpp"
#include "core/support/letters.hpp"
#include "core/volume/summary.hpp"
#include "viewer/cli/input.hpp"
#include "viewer/files/reading.hpp"

namespace voxloupe {
namespace {

using InfoJson = nlohmann::ordered_json;

std::string color_text(glm::vec3 color) { return "#" + lower_case(io::color_hex(color)); }

InfoJson color_or_null(const std::optional<glm::vec3>& color) {
  return color ? InfoJson(color_text(*color)) : InfoJson();
}

std::span<const LabelLook> labels_named_by(const Volume& volume) {
  return volume.label_looks ? std::span(*volume.label_looks) : std::span<const LabelLook>();
}

/// The rows of the voxel-to-world matrix. The sum makes -0 into 0.
glm::dmat4 matrix_rows(const Geometry& geometry) { return glm::transpose(geometry.world_from_voxel) + glm::dmat4(0); }

bool has_time_step(const Volume& volume) { return volume.frames > 1 && volume.frame_seconds > 0; }

void print_json(const LoadedVolume& loaded, const Statistics& statistics, std::span<const Summary> frames) {
  using Json = InfoJson;
  const Volume& volume = loaded.volume;
  const glm::ivec3 dims = volume.layout.dims;
  const glm::dvec3 spacing = volume.geometry.spacing();
  const glm::dmat4 rows = matrix_rows(volume.geometry);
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
  Json channel_colors = Json::array();
  Json channel_windows = Json::array();
  for (const ChannelLook& look : volume.channel_looks) {
    channel_names.push_back(look.name);
    channel_colors.push_back(color_or_null(look.color));
    channel_windows.push_back(look.window ? Json{look.window->x, look.window->y} : Json());
  }
  Json labels = Json::array();
  for (const LabelLook& look : labels_named_by(volume)) {
    labels.push_back(
        {{"label", look.label}, {"channel", look.channel}, {"name", look.name}, {"color", color_or_null(look.color)}});
  }
  Json facts{{"format", loaded.format},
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
             {"channel_colors", channel_colors},
             {"channel_windows", channel_windows},
             {"holds_labels", volume.holds_labels},
             {"labels", labels},
             {"modality", name_of(volume.modality)},
             {"value_unit", volume.value_unit},
             {"padding", volume.padding ? Json(*volume.padding) : Json()},
             {"frame_seconds", has_time_step(volume) ? Json(volume.frame_seconds) : Json()},
             {"notes", notes}};
  for (const Summary& frame : frames) {
    facts["per_frame"].push_back(
        {{"min", frame.min()}, {"max", frame.max()}, {"mean", frame.mean()}, {"nonfinite", frame.nonfinite}});
  }
  fmt::print("{}\n", facts.dump(-1, ' ', false, Json::error_handler_t::replace));
}

void print_channel_looks(const Volume& volume) {
  for (int i = 0; i < int(volume.channel_looks.size()); ++i) {
    const ChannelLook& look = volume.channel_looks[i];
    std::vector<std::string> parts;
    if (!look.name.empty()) parts.push_back(on_one_line(look.name));
    if (look.color) parts.push_back(color_text(*look.color));
    if (look.window) parts.push_back(fmt::format("window {:.7g} to {:.7g}", look.window->x, look.window->y));
    if (!parts.empty()) fmt::print("  channel {:<2}{}{}\n", i, i > 9 ? " " : "", fmt::join(parts, ", "));
  }
}

void print_label_looks(const Volume& volume) {
  constexpr std::size_t kMostListed = 128;
  const std::span<const LabelLook> looks = labels_named_by(volume);
  for (const LabelLook& look : looks.first(std::min(looks.size(), kMostListed))) {
    std::vector<std::string> parts;
    if (!look.name.empty()) parts.push_back(on_one_line(look.name));
    if (look.color) parts.push_back(color_text(*look.color));
    if (volume.layout.channels > 1) parts.push_back(fmt::format("in channel {}", look.channel));
    fmt::print("  label {:<3} {}\n", look.label, fmt::join(parts, ", "));
  }
  if (looks.size() > kMostListed) fmt::print("  labels    {} more, which --json lists\n", looks.size() - kMostListed);
}

void print_meaning(const Volume& volume) {
  if (volume.modality != Modality::Unknown) fmt::print("  modality  {}\n", name_of(volume.modality));
  if (volume.holds_labels) fmt::print("  holds     labels\n");
  if (!volume.value_unit.empty()) fmt::print("  unit      {}\n", on_one_line(volume.value_unit));
  if (volume.padding) fmt::print("  padding   {:.7g}\n", *volume.padding);
  print_label_looks(volume);
}

void print_frames(std::span<const Summary> frames) {
  for (int i = 0; const Summary& frame : frames) {
    const std::string range = fmt::format("{:.7g} to {:.7g}, mean {:.7g}", frame.min(), frame.max(), frame.mean());
    fmt::print("  frame {:<3} {}{}\n", i++, frame.finite > 0 ? range : "none is finite",
               frame.nonfinite > 0 ? fmt::format("; {} NaN or infinite", frame.nonfinite) : "");
  }
}

/// As `layer` shows their channels.
std::vector<Summary> summarize_frames(Layer layer) {
  std::vector<Summary> frames;
  for (layer.frame = 0; layer.frame < layer.volume.frames; ++layer.frame) {
    if (shows_stored_values(layer)) {
      frames.push_back(summarize_frame(layer.volume, layer.frame, {}));
    } else {
      const Statistics shown = shown_statistics(layer, {});
      frames.push_back({shown.min, shown.max, shown.mean * double(shown.finite), shown.finite, shown.nonfinite});
    }
  }
  return frames;
}

void print_text(const LoadedVolume& loaded, const Statistics& statistics, int frame, std::span<const Summary> frames) {
  const Volume& volume = loaded.volume;
  const Geometry& geometry = volume.geometry;
  const glm::ivec3 dims = volume.layout.dims;
  const glm::dvec3 spacing = geometry.spacing();
  fmt::print("{}\n  format    {}\n  voxels    {} x {} x {} of {}\n", on_one_line(volume.name), loaded.format, dims.x,
             dims.y, dims.z, loaded.file_type);
  if (volume.layout.channels > 1) fmt::print("  channels  {}\n", volume.layout.channels);
  print_channel_looks(volume);
  if (volume.frames > 1) {
    fmt::print("  frames    {}{}\n", volume.frames,
               has_time_step(volume) ? fmt::format(", {:g} s apart", volume.frame_seconds) : "");
  }
  fmt::print("  spacing   {:g} x {:g} x {:g} {}\n", spacing.x, spacing.y, spacing.z,
             geometry.unit.empty() ? "(unit unknown)" : on_one_line(geometry.unit));
  if (statistics.finite == 0) {
    fmt::print("  values    none is finite\n");
  } else {
    fmt::print("  values    {:.7g} to {:.7g}, mean {:.7g}{}\n", statistics.min, statistics.max, statistics.mean,
               statistics.estimated ? " (estimated; --exact counts all)" : "");
  }
  if (volume.frames > 1 && frames.empty())
    fmt::print("            in frame {} alone; --all-frames counts each, with its NaN\n", frame);
  print_frames(frames);
  print_meaning(volume);
  fmt::print("  world     {}, from the voxel's index:\n", geometry.oriented ? "RAS+" : "not oriented");
  const glm::dmat4 rows = matrix_rows(geometry);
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
    flags.toggle("--all-frames", "Also gives the range, the mean and the count of NaN of each frame",
                 [this] { all_frames_ = true; });
  }

  void run() const {
    if (input_.backend.choice == BackendChoice::Cuda || input_.backend.gpu) choose_backend(input_.backend);
    LoadedVolume loaded = load_and_warn(input_.files.front(), input_.load_options());
    const Layer layer{loaded.volume, input_.selection.frame.value_or(0),
                      input_.selection.channels.value_or(Channels{})};
    check_selection(layer);
    const auto count = is_chunked(loaded.volume) && !exact_ ? quick_statistics : compute_statistics;
    if (layer.frame > 0 || !loaded.statistics) loaded.statistics = count(loaded.volume, layer.frame, {});
    const Statistics statistics = shown_statistics(layer, complete_statistics(loaded));
    const std::vector<Summary> frames = all_frames_ ? summarize_frames(layer) : std::vector<Summary>();
    json_ ? print_json(loaded, statistics, frames) : print_text(loaded, statistics, layer.frame, frames);
  }

 private:
  Input input_;
  bool json_ = false;
  bool exact_ = false;
  bool all_frames_ = false;
};

}  // namespace

Command info_command() {
  return {"info", "Tells what a file holds, and each assumption made in reading it", "voxloupe info head.nii.gz --json",
          declare<Info>};
}

}  // namespace voxloupe
