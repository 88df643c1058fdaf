#include "core/engine/operations.hpp"
#include "core/io/save.hpp"
#include "viewer/cli/input.hpp"
#include "viewer/cli/output.hpp"
#include "viewer/cli/values.hpp"
#include "viewer/cli/view_flags.hpp"
#include "viewer/files/reading.hpp"

namespace voxloupe {
namespace {

constexpr const char* kOperations =
    "box:R gauss:SIGMA gradient material:L1,L2,... subtract:FILE crop:X0,Y0,Z0,X1,Y1,Z1";

Crop parse_crop(const std::vector<std::string_view>& parts) {
  if (parts.size() != 6) misuse("expected two corners, as in crop:0,0,0,64,64,32");
  Crop crop;
  for (int axis = 0; axis < 3; ++axis) {
    crop.box.begin[axis] = int(parse_integer(parts[axis], 0, INT32_MAX - 1));
    crop.box.end[axis] = int(parse_integer(parts[axis + 3], crop.box.begin[axis] + 1));
  }
  return crop;
}

/// The file of a Subtract is only named here, and opened when its turn comes.
Operation parse_operation(const std::string& text) {
  const std::size_t colon = text.find(':');
  const std::string name = io::lower(text.substr(0, colon));
  const std::string rest = colon == std::string::npos ? "" : text.substr(colon + 1);
  if (name == "gradient" && rest.empty()) return GradientLength{};
  if (!rest.empty()) {
    if (name == "box") return BoxFilter{int(parse_integer(rest, 0, kLargestFilterRadius))};
    if (name == "gauss") return Gaussian{parse_number(rest, 1e-6, kLargestFilterRadius / 4.0)};
    if (name == "material") return Materials{parse_numbers(rest, split(rest, ',').size())};
    if (name == "subtract") return Subtract{{.volume = {.name = rest}}};
    if (name == "crop") return parse_crop(split(rest, ','));
  }
  misuse("expected one of {}", kOperations);
}

class Apply {
 public:
  explicit Apply(Flags& flags) : input_(flags, Flags::Count::Required), view_flags_(flags) {
    flags.value(
        "OP", "", std::string("Done in the order given: ") + kOperations,
        [this](const std::string& text) { operations_.push_back(parse_operation(text)); }, Flags::Count::AtLeastOne);
    view_flags_.declare_sampler();
    declare_output(flags, output_, {".npy", ".nrrd", ".nii", ".nii.gz"}, ".npy, .nrrd, .nii or .nii.gz",
                   Flags::Count::Required);
  }

  void run() const {
    const Sampler sampler = view_flags_.apply(Sampler{.address = {Address::Clamp, Address::Clamp, Address::Clamp}});
    auto starting = input_.start_engine();
    Layer layer = input_.one_frame();
    const std::unique_ptr<Engine> engine = starting.get();
    for (Operation operation : operations_) {
      if (auto* subtract = std::get_if<Subtract>(&operation)) subtract->other = operand(subtract->other.volume.name);
      layer = {apply_operation(*engine, layer, sampler, operation)};
    }
    save_volume(output_, layer.volume);
  }

 private:
  /// --frame and --channels hold for the other file too, where it has a choice.
  Layer operand(const std::string& path) const {
    Layer other{load_and_warn(path, further_options(path, input_.load_options())).volume};
    if (other.volume.frames > 1) other.frame = input_.frame.value_or(0);
    if (other.volume.layout.channels > 1) other.channels = input_.channels.value_or(Channels{});
    return other;
  }

  Input input_;
  ViewFlags view_flags_;
  std::vector<Operation> operations_;
  std::string output_;
};

}  // namespace

Command apply_command() {
  return {"apply", "Filters, subtracts or crops a volume, and saves the result",
          "voxloupe apply phi.npy gauss:1.5 material:0,-4 --address wrap -o materials.nrrd", declare<Apply>};
}

}  // namespace voxloupe
