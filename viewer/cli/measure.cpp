#include "core/engine/level_set.hpp"
#include "core/volume/label_detection.hpp"
#include "viewer/cli/input.hpp"
#include "viewer/cli/table_output.hpp"
#include "viewer/cli/values.hpp"
#include "viewer/control/counting.hpp"
#include "viewer/files/table_json.hpp"

namespace voxloupe {
namespace {

class Measure {
 public:
  explicit Measure(Flags& flags) : input_(flags, Flags::Count::Required) {
    flags.group("Measuring");
    flags.value("--level", "L", "The value of the level set; without it, the labels of a label map are measured",
                [this](const std::string& text) { level_ = parse_number(text); });
    flags.toggle("--json", "Prints one JSON object, or a list with one for each label", [this] { json_ = true; });
  }

  void run() const {
    if (!level_) return measure_labels();
    const auto controller = input_.open(Purpose::Values);
    const Layer& layer = input_.one_frame(*controller);
    const LevelSetSize size = measure_level_set(*controller->engine()->get(), layer, *level_);
    const std::string& unit = layer.volume.geometry.unit;
    if (json_) {
      fmt::print("{{\"area\":{:.9g},\"volume\":{:.9g}}}\n", size.area, size.volume);
    } else {
      const auto power = [&](int exponent) { return unit.empty() ? "" : fmt::format(" {}^{}", unit, exponent); };
      fmt::print("area    {:.7g}{}\nvolume  {:.7g}{}\n", size.area, power(2), size.volume, power(3));
    }
  }

 private:
  void measure_labels() const {
    Layer labels = input_.load_layer();
    if (!labels.volume.holds_labels && !looks_like_labels(labels.volume, quick_statistics(labels.volume, labels.frame)))
      misuse("--level is required, since {} is not a label map", labels.volume.name);
    labels.style = LayerStyle::Labels;
    const StatisticsTable rows = count_table({labels, labels});
    json_ ? fmt::print("{}\n", table_json(rows)) : print_table(rows, labels.volume.geometry, false);
  }

  Input input_;
  std::optional<double> level_;
  bool json_ = false;
};

}  // namespace

Command measure_command() {
  return {"measure", "Prints the area of a level set, and the volume below it, or each label's volume",
          "voxloupe measure phi.npy --level 0 --json", declare<Measure>};
}

}  // namespace voxloupe
