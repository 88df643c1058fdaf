#include "core/io/color_table.hpp"
#include "core/scene/layer_look.hpp"
#include "viewer/cli/input.hpp"
#include "viewer/cli/progress_line.hpp"
#include "viewer/cli/table_output.hpp"
#include "viewer/cli/values.hpp"
#include "viewer/control/counting.hpp"
#include "viewer/files/reading.hpp"
#include "viewer/files/table_json.hpp"

namespace voxloupe {
namespace {

class Stats {
 public:
  explicit Stats(Flags& flags) : input_(flags, Flags::Count::Required) {
    using Text = const std::string&;
    flags.group("Counting");
    flags.value("--labels", "FILE", "A label map, on any grid; each label but 0 gets a row",
                [this](Text text) { labels_ = text; });
    flags.value("--labels-dataset", "PATH", "Which array of that file, where it is a container",
                [this](Text text) { labels_dataset_ = text; });
    flags.value("--color-table", "FILE", "The labels' names, in a table of 3D Slicer, FreeSurfer or ITK-SNAP",
                [this](Text text) { color_table_ = text; });
    flags.value("--sphere", "X,Y,Z,R", "Counts the voxels whose centres lie in it", [this](Text text) {
      const std::vector<double> n = parse_numbers(text, 4);
      if (n[3] < 0) misuse("the radius cannot be negative");
      regions_.push_back(Region::sphere({n[0], n[1], n[2]}, n[3]));
    });
    flags.value("--box", "X0,Y0,Z0,X1,Y1,Z1", "The same between two corners", [this](Text text) {
      const std::vector<double> n = parse_numbers(text, 6);
      regions_.push_back(Region::box({n[0], n[1], n[2]}, {n[3], n[4], n[5]}));
    });
    flags.value("--space", choices<Space>(), "Of the sphere or the box; texel by default",
                [this](Text text) { space_ = parse_choice<Space>(text); });
    flags.value("--above", "L", "Also gives the share of the values that are above L",
                [this](Text text) { above_ = parse_number(text); });
    flags.toggle("--all-frames", "Rows for each frame, which make a time course", [this] { all_frames_ = true; });
    flags.toggle("--json", "Prints a list of JSON objects", [this] { json_ = true; });
    flags.toggle("--csv", "Prints CSV with a heading", [this] { csv_ = true; });
  }

  void run() const {
    if (regions_.size() > 1) misuse("give either --sphere or --box");
    if (json_ && csv_) misuse("give either --json or --csv");
    if (all_frames_ && input_.selection.frame) misuse("give either --frame or --all-frames");
    if (labels_.empty() && !color_table_.empty()) misuse("--color-table names the labels of --labels");
    if (labels_.empty() && !labels_dataset_.empty()) misuse("--labels-dataset chooses an array of --labels");
    const Layer values = input_.load_layer(!all_frames_);
    const TableQuery query{values,   labels_.empty() ? std::nullopt : std::optional(load_labels(values)),
                           regions_, glm::inverse(world_from_space(values.volume, space_)),
                           above_,   all_frames_};
    // Starting CUDA takes longer than counting does on the CPU, so it is not chosen unasked.
    const auto engine = input_.backend.choice == BackendChoice::Cuda ? SharedEngine(input_.backend).get() : nullptr;
    const StatisticsTable rows =
        count_table(query, ProgressLine("Counting").progress(), engine.get(), Uploads::IfTheyFit);
    if (!rows.empty() && std::ranges::all_of(rows, [](const auto& row) { return row.voxels + row.nonfinite == 0; })) {
      warn(query.labels ? fmt::format("no label lies on a voxel of {}", values.volume.name)
                        : fmt::format("no voxel's centre lies in the region, in {} space", name_of(space_)));
    }
    if (json_) return fmt::print("{}\n", table_json(rows));
    if (csv_) return fmt::print("{}", table_csv(rows));
    print_table(rows, values.volume.geometry, true);
  }

 private:
  Layer load_labels(const Layer& values) const {
    LoadOptions options = further_options(labels_, input_.load_options());
    options.dataset = labels_dataset_;
    // One label map serves all frames and channels.
    std::erase_if(options.axes, [](char axis) { return axis == 't' || axis == 'c'; });
    if (options.raw) options.raw->components = 1;
    Layer labels{.volume = load_and_warn(labels_, options).volume, .style = LayerStyle::Labels};
    Volume& volume = labels.volume;
    const Volume& scan = values.volume;
    if (volume.frames == scan.frames) labels.frame = values.frame;
    if (volume.layout.channels > 1)
      warn(fmt::format("{}: only the first of {} channels of labels is used", volume.name, volume.layout.channels));
    const bool one_is_unplaced =
        (volume.geometry == Geometry{}) != (scan.geometry == Geometry{}) || input_.load_options().spacing;
    if (one_is_unplaced && volume.layout.dims == scan.layout.dims) volume.geometry = scan.geometry;
    if (!color_table_.empty()) add_label_looks(labels, load_color_table(color_table_));
    return labels;
  }

  Input input_;
  std::filesystem::path labels_, color_table_;
  std::string labels_dataset_;
  std::vector<Region> regions_;
  Space space_ = Space::Texel;
  std::optional<double> above_;
  bool all_frames_ = false, json_ = false, csv_ = false;
};

}  // namespace

Command stats_command() {
  return {"stats", "Prints the volume, mean and deviation in each label, or in a sphere or a box",
          "voxloupe stats ct.nii.gz --labels organs.nii.gz --csv", declare<Stats>};
}

}  // namespace voxloupe
