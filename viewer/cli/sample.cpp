#include <cmath>

#include "core/engine/slice.hpp"
#include "core/io/points.hpp"
#include "core/io/save.hpp"
#include "viewer/cli/input.hpp"
#include "viewer/cli/output.hpp"
#include "viewer/cli/values.hpp"
#include "viewer/cli/view_flags.hpp"
#include "viewer/control/cuda_code.hpp"

namespace voxloupe {
namespace {

class Sample {
 public:
  explicit Sample(Flags& flags) : input_(flags, Flags::Count::Required), view_flags_(flags) {
    view_flags_.declare_sampler();
    flags.value(
        "--at", "X,Y,Z", "A point in --space; may be repeated",
        [this](const std::string& text) { points_.push_back(parse_vector(text)); }, Flags::Count::Any);
    flags.value("--points", "P.npy", "An (N,3) array of points",
                [this](const std::string& text) { points_file_ = text; });
    declare_output(flags, output_, {".npy"}, "A float32 .npy of (N,) or (N,C), in place of printing",
                   Flags::Count::Optional);
    flags.toggle("--cuda", "Prints a CUDA program that makes the fetch at the one point, in place of its value",
                 [this] { as_cuda_ = true; });
  }

  void run() {
    if (points_.empty() == points_file_.empty()) misuse("give either --at X,Y,Z or --points P.npy");
    if (as_cuda_ && (points_.size() != 1 || !output_.empty())) misuse("--cuda takes one --at X,Y,Z, and no -o");
    std::vector<std::filesystem::path> outputs;
    if (!output_.empty()) outputs.emplace_back(output_);
    check_outputs(outputs, {&points_file_, 1});
    const Sampler sampler = view_flags_.apply(Sampler{});
    warn_about_address(sampler);
    const auto controller = input_.open(Purpose::Values, outputs);
    const Layer& layer = controller->view().scene.layers.front();
    const std::vector<glm::dvec3> points = points_.empty() ? load_points(points_file_) : points_;
    Engine& engine = *controller->engine()->get();
    if (as_cuda_) {
      const SlicePlane plane = fitted_plane(layer.volume, sampler.space, 2, kDefaultPictureSize);
      return fmt::print(
          "{}", fetch_as_cuda(engine, {{{layer}, sampler}, plane, {}, kDefaultPictureSize}, layer, points.front()));
    }
    input_.insist_on_gpu(engine, {{layer}, sampler});
    const std::vector<float> values = sample_points(engine, layer, sampler, points);
    const std::size_t count = value_count(layer);
    if (!output_.empty()) {
      save_npy(output_, count == 1 ? std::vector{points.size()} : std::vector{points.size(), count}, values);
      return;
    }
    for (std::size_t i = 0; i < values.size(); ++i) {
      fmt::print("{:.9g}{}", std::isnan(values[i]) ? NAN : values[i], (i + 1) % count == 0 ? '\n' : ' ');
    }
  }

 private:
  Input input_;
  ViewFlags view_flags_;
  std::vector<glm::dvec3> points_;
  std::filesystem::path points_file_;
  std::string output_;
  bool as_cuda_ = false;
};

}  // namespace

Command sample_command() {
  return {"sample", "Prints the values at points, one line for each",
          "voxloupe sample field.npy --filter linear --at 4,1,1 --at 4.5,1,1", declare<Sample>};
}

}  // namespace voxloupe
