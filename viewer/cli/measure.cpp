#include "core/engine/operations.hpp"
#include "viewer/cli/input.hpp"
#include "viewer/cli/values.hpp"

namespace voxloupe {
namespace {

class Measure {
 public:
  explicit Measure(Flags& flags) : input_(flags, Flags::Count::Required) {
    flags.group("Measuring");
    flags.value(
        "--level", "L", "The value of the level set", [this](const std::string& text) { level_ = parse_number(text); },
        Flags::Count::Required);
    flags.toggle("--json", "Prints one JSON object", [this] { json_ = true; });
  }

  void run() const {
    const auto controller = input_.open(Purpose::Values);
    const Layer& layer = input_.one_frame(*controller);
    const LevelSetSize size = measure_level_set(*controller->engine()->get(), layer, level_);
    const std::string& unit = layer.volume.geometry.unit;
    if (json_) {
      fmt::print("{{\"area\":{:.9g},\"volume\":{:.9g}}}\n", size.area, size.volume);
    } else {
      const auto power = [&](int exponent) { return unit.empty() ? "" : fmt::format(" {}^{}", unit, exponent); };
      fmt::print("area    {:.7g}{}\nvolume  {:.7g}{}\n", size.area, power(2), size.volume, power(3));
    }
  }

 private:
  Input input_;
  double level_ = 0;
  bool json_ = false;
};

}  // namespace

Command measure_command() {
  return {"measure", "Prints the area of a level set, and the volume below it, in world units",
          "voxloupe measure phi.npy --level 0 --json", declare<Measure>};
}

}  // namespace voxloupe
