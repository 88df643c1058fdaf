#include "core/io/write/mesh_files.hpp"
#include "core/scene/shown_values.hpp"
#include "viewer/cli/input.hpp"
#include "viewer/cli/output.hpp"
#include "viewer/cli/progress_line.hpp"
#include "viewer/cli/values.hpp"

namespace voxloupe {
namespace {

class MeshFile {
 public:
  explicit MeshFile(Flags& flags) : input_(flags, Flags::Count::Required) {
    using Text = const std::string&;
    flags.group("Surface");
    flags.value("--level", "L", "Encloses the values above L", [this](Text text) { level_ = parse_number(text); });
    flags.toggle("--below", "Encloses those below it instead, as in a distance field", [this] { below_ = true; });
    flags.value("--label", "N,...", "Encloses the voxels of a label, or of several together", [this](Text text) {
      const std::vector<std::int64_t> labels = parse_label_list(text);
      if (labels.empty()) misuse("name at least one label");
      if (std::ranges::count(labels, 0) > 0) misuse("0 is no label; --level 0.5 --below encloses what has none");
      labels_ = LabelChoice::of(true, labels);
    });
    flags.toggle("--smooth", "Evens out the steps between a label's voxels", [this] { smooth_ = true; });
    declare_output(flags, output_, {".stl", ".ply", ".glb"}, ".stl, .ply or .glb", Flags::Count::Required);
  }

  void run() const {
    if (level_.has_value() == labels_.has_value()) misuse("give either --level or --label");
    if (below_ && labels_) misuse("--below goes with --level");
    if (smooth_ && level_) misuse("--smooth goes with --label; for a level, first apply a median or a Gaussian filter");
    const std::filesystem::path path = output_;
    check_outputs({&path, 1}, input_.files);
    const Volume volume = shown_volume(input_.load_layer());
    ProgressLine line("Meshing");
    const Progress progress = line.progress();
    const Mesh mesh = extract_mesh(volume, {level_.value_or(0), below_, labels_, smooth_}, stage(progress, 0, 0.7));
    save_mesh(path, mesh, volume.geometry, stage(progress, 0.7, 1));
  }

 private:
  Input input_;
  std::optional<double> level_;
  bool below_ = false;
  std::optional<LabelChoice> labels_;
  bool smooth_ = false;
  std::string output_;
};

}  // namespace

Command mesh_command() {
  return {"mesh", "Saves the closed surface of a level or a label, in world coordinates",
          "voxloupe mesh part.nrrd --level 120 -o part.stl", declare<MeshFile>};
}

}  // namespace voxloupe
