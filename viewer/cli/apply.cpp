#include "core/engine/operations.hpp"
#include "core/io/save.hpp"
#include "core/io/write/output_file.hpp"
#include "core/support/letters.hpp"
#include "viewer/cli/input.hpp"
#include "viewer/cli/output.hpp"
#include "viewer/cli/values.hpp"
#include "viewer/cli/view_flags.hpp"
#include "viewer/files/reading.hpp"
#include "viewer/files/results.hpp"

namespace voxloupe {
namespace {

std::string operation_form(const Operation& operation) {
  const About& kind = about(operation);
  return *kind.form == '\0' ? kind.name : fmt::format("{}:{}", kind.name, kind.form);
}

std::string operation_forms() {
  std::string all;
  for (const Operation& operation : all_operations()) all += (all.empty() ? "" : " ") + operation_form(operation);
  return all;
}

/// Reads a parameter of each type from its part of an operation's text.
struct ParameterReader {
  const Parameter& parameter;
  std::string_view text;

  void operator()(int* number) const {
    *number = int(parse_integer(text, std::int64_t(parameter.least), std::int64_t(parameter.most)));
  }
  void operator()(double* number) const { *number = parse_number(text); }
  void operator()(std::vector<double>* numbers) const { *numbers = parse_numbers(text, split(text, ',').size()); }
  /// The file is only named here, and opened when its turn comes.
  void operator()(Layer* layer) const { layer->volume.name = text; }

  void operator()(Box* box) const {
    const std::vector<std::string_view> parts = split(text, ',');
    if (parts.size() != 6) misuse("expected two corners, as in 0,0,0,64,64,32");
    for (int axis = 0; axis < 3; ++axis) {
      box->begin[axis] = int(parse_integer(parts[axis], 0, INT32_MAX - 1));
      box->end[axis] = int(parse_integer(parts[axis + 3], box->begin[axis] + 1));
    }
  }
};

/// Commas separate the parameters, and the last takes all that is left.
void read_parameters(Operation& operation, std::string_view rest) {
  const std::vector<Parameter> parameters = parameters_of(operation);
  for (const Parameter& parameter : parameters) {
    if (rest.empty()) misuse("expected {}", operation_form(operation));
    const std::string_view own = &parameter == &parameters.back() ? rest : rest.substr(0, rest.find(','));
    std::visit(ParameterReader{parameter, own}, parameter.value);
    rest.remove_prefix(std::min(own.size() + 1, rest.size()));
  }
  if (!rest.empty()) misuse("expected {}", operation_form(operation));
  if (const std::string problem = limits_problem(operation); !problem.empty()) misuse("{}", lower_case(problem));
}

Operation parse_operation(std::string_view text) {
  const std::string name = lower_case(text.substr(0, text.find(':')));
  for (Operation& operation : all_operations()) {
    if (name != about(operation).name) continue;
    read_parameters(operation, text.substr(std::min(name.size() + 1, text.size())));
    return operation;
  }
  misuse("expected one of {}", operation_forms());
}

class Apply {
 public:
  explicit Apply(Flags& flags) : input_(flags, Flags::Count::Required), view_flags_(flags) {
    flags.value(
        "OP", "", "Done in the order given: " + operation_forms(),
        [this](const std::string& text) { operations_.push_back(parse_operation(text)); }, Flags::Count::AtLeastOne);
    view_flags_.declare_sampler();
    declare_output(flags, output_, {".npy", ".nrrd", ".nii", ".nii.gz"}, ".npy, .nrrd, .nii or .nii.gz",
                   Flags::Count::Required);
  }

  void run() const {
    const Sampler sampler = view_flags_.apply(Sampler{.address = {Address::Clamp, Address::Clamp, Address::Clamp}});
    io::check_writable(output_);
    const auto controller = input_.open(Purpose::Values);
    Layer layer = input_.one_frame(*controller);
    const std::shared_ptr<Engine> engine = controller->engine()->get();
    for (Operation operation : operations_) {
      if (auto* subtract = std::get_if<Subtract>(&operation)) {
        subtract->other = operand(subtract->other.volume.name);
        if (const std::string warning = operand_warning(layer.volume, subtract->other.volume); !warning.empty())
          warn(warning);
      }
      layer = {apply_operation(*engine, layer, sampler, operation)};
    }
    save_volume(output_, layer.volume);
  }

 private:
  /// --frame and --channels hold for the other file too, where it has a choice.
  Layer operand(const std::string& path) const {
    Layer other{load_and_warn(path, further_options(path, input_.load_options())).volume};
    if (other.volume.frames > 1) other.frame = input_.selection.frame.value_or(0);
    if (other.volume.layout.channels > 1) other.channels = input_.selection.channels.value_or(Channels{});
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
