#include <nlohmann/json.hpp>

#include "core/engine/subtraction.hpp"
#include "core/io/paths.hpp"
#include "core/support/letters.hpp"
#include "core/volume/diff.hpp"
#include "viewer/cli/input.hpp"
#include "viewer/cli/progress_line.hpp"
#include "viewer/cli/values.hpp"
#include "viewer/files/reading.hpp"
#include "viewer/state/diff_text.hpp"

namespace voxloupe {
namespace {

/// JSON has no NaN or infinity, so those are words. Whole numbers keep all their digits.
nlohmann::ordered_json value_json(long double value, const Volume& volume) {
  if (!std::isfinite(value)) return std::isnan(value) ? "nan" : value > 0 ? "inf" : "-inf";
  if (!is_integer(volume.layout.type) || volume.scale != ValueScale{}) return double(value);
  return value < 0 ? nlohmann::ordered_json(std::int64_t(value)) : nlohmann::ordered_json(std::uint64_t(value));
}

void print_diff_json(const Diff& diff, const Volume& a, const Volume& b) {
  using Json = nlohmann::ordered_json;
  const auto place = [&](const std::optional<ValuePair>& pair) {
    if (!pair) return Json();
    return Json{{"voxel", {pair->voxel.x, pair->voxel.y, pair->voxel.z}},
                {"frame", pair->frame},
                {"channel", pair->channel},
                {"a", value_json(pair->a, a)},
                {"b", value_json(pair->b, b)}};
  };
  const Json facts{{"values", diff.values},
                   {"differing", diff.differing},
                   {"nonfinite", diff.nonfinite},
                   {"max_abs", diff.max_abs},
                   {"rms", diff.rms},
                   {"worst", place(diff.worst)},
                   {"first_nonfinite", place(diff.first_nonfinite)}};
  fmt::print("{}\n", facts.dump());
}

void print_diff_text(const Diff& diff, const Volume& a, const Volume& b) {
  fmt::print("{} against {}: {}\n", on_one_line(a.name), on_one_line(b.name), diff_verdict(diff));
  if (diff.max_abs > 0) fmt::print("  largest     {:.7g}\n  RMS         {:.7g}\n", diff.max_abs, diff.rms);
  if (diff.worst && (diff.differing == 0 || diff.differing > diff.nonfinite))
    fmt::print("  worst       {}\n", pair_text(*diff.worst, a, b));
  if (diff.first_nonfinite) fmt::print("  not finite  first at {}\n", pair_text(*diff.first_nonfinite, a, b));
}

class DiffFiles {
 public:
  explicit DiffFiles(Flags& flags) : input_(flags, Flags::Count::Required) {
    using Text = const std::string&;
    flags.value(
        "REFERENCE", "", "What FILE should equal", [this](Text text) { reference_ = text; }, Flags::Count::Required);
    flags.group("Comparing");
    flags.value("--atol", "X", "Values agree where abs(a - b) <= atol + rtol x abs(b); 0 by default",
                [this](Text text) { tolerance_.absolute = parse_number(text, 0, FLT_MAX); });
    flags.value("--rtol", "X", "0 by default; b is the reference's value",
                [this](Text text) { tolerance_.relative = parse_number(text, 0, FLT_MAX); });
    flags.value("--reference-dataset", "PATH", "Which array of the reference, where that is not --dataset",
                [this](Text text) { reference_dataset_ = text; });
    flags.toggle("--json", "Prints one JSON object", [this] { json_ = true; });
  }

  void run() const {
    const DiffPart part{.frame = input_.selection.frame, .channel = input_.one_channel("diff compares")};
    shrink_chunk_cache();
    const std::filesystem::path& file = input_.files.front();
    LoadOptions for_reference = options_for(reference_, file);
    for_reference.dataset = reference_dataset_.value_or(for_reference.dataset);
    const Volume a = load_and_warn(file, options_for(file, reference_)).volume;
    const Volume b = load_and_warn(reference_, for_reference).volume;

    const Diff diff = diff_volumes(a, b, tolerance_, part, ProgressLine("Comparing").progress());
    if (a.geometry != Geometry{} && b.geometry != Geometry{} && !share_grid(a, b)) {
      warn(fmt::format("{} and {} lie differently in the world, and are compared by their voxels' indices", a.name,
                       b.name));
    }
    (json_ ? print_diff_json : print_diff_text)(diff, a, b);
    if (diff.differing > 0) throw NegativeVerdict();
  }

 private:
  /// The flags describe both files. But where only the other is headerless, or only this is a .npy file, those that
  /// can mean only the other are left to it.
  LoadOptions options_for(const std::filesystem::path& path, const std::filesystem::path& other) const {
    LoadOptions options = input_.load_options();
    const auto is_raw = [&](const std::filesystem::path& any) { return further_options(any, options).raw.has_value(); };
    const auto is_npy = [](const std::filesystem::path& any) { return io::has_ending(any, ".npy"); };
    if (is_raw(other) && !is_raw(path)) {
      options.raw.reset();
      options.axes.clear();
    }
    if (options.raw || (is_npy(path) && !is_npy(other)))
      options = {.raw = options.raw, .spacing = options.spacing, .axes = options.axes};
    options.scratch_folder = std::filesystem::temp_directory_path();
    return options;
  }

  Input input_;
  std::filesystem::path reference_;
  std::optional<std::string> reference_dataset_;
  Tolerance tolerance_;
  bool json_ = false;
};

}  // namespace

Command diff_command() {
  return {"diff", "Compares two volumes voxel by voxel; the status is 3 where they differ",
          "voxloupe diff port.npy reference.npy --atol 1e-6 --rtol 1e-4", declare<DiffFiles>};
}

}  // namespace voxloupe
