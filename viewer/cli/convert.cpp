#include "core/io/paths.hpp"
#include "core/io/save.hpp"
#include "core/volume/label_detection.hpp"
#include "core/volume/sample.hpp"
#include "viewer/cli/input.hpp"
#include "viewer/cli/progress_line.hpp"
#include "viewer/cli/values.hpp"
#include "viewer/files/outputs.hpp"

namespace voxloupe {
namespace {

class Convert {
 public:
  explicit Convert(Flags& flags) : input_(flags, Flags::Count::Required) {
    flags.group("Output");
    flags.value(
        "-o,--output", "OUT", "A folder whose name ends in .zarr, such as scan.ome.zarr",
        [this](const std::string& text) {
          output_ = text.substr(0, text.find_last_not_of('/') + 1);
          if (!io::has_ending(output_, ".zarr")) misuse("the name must end in .zarr");
        },
        Flags::Count::Required);
    flags.value("--style", "image|labels", "Coarser levels average an image, and not labels; recognised by default",
                [this](const std::string& text) { is_labels_ = parse_choice<LayerStyle>(text) != LayerStyle::Image; });
    flags.toggle("--progress", "Prints how far it is even where standard error is no terminal",
                 [this] { progress_ = true; });
  }

  void run() const {
    const std::optional<int> channel = input_.one_channel("convert keeps");
    LoadOptions options = input_.load_options();
    options.scratch_folder = io::folder_of(output_);
    check_output_folder(output_, input_.files);
    check_ome_zarr_output(output_);
    shrink_chunk_cache();

    const LoadedVolume loaded =
        load_and_warn(input_.files.front(), options, ProgressLine("Reading", progress_).progress());
    check_output_folder(output_, loaded.origin.parts);
    check_output_folder(output_, loaded.origin.slices);
    for (const std::string& labels : loaded.label_datasets) {
      warn(fmt::format("{}: its label image {} is left out; --dataset converts it", loaded.volume.name, labels));
    }
    Volume volume = loaded.volume;
    if (const std::optional<int> frame = input_.selection.frame) {
      check_frame(volume, *frame);
      volume = one_frame(volume, *frame);
    }
    if (channel) volume = extract_channel(volume, *channel);
    volume.holds_labels = is_labels_ ? *is_labels_ : holds_labels(volume);
    if (!volume.holds_labels && volume.channel_kind == ChannelKind::Labels)
      volume.channel_kind = ChannelKind::Components;
    save_ome_zarr(output_, volume, ProgressLine("Writing", progress_).progress());
  }

 private:
  static bool holds_labels(const Volume& volume) {
    if (volume.holds_labels || volume.channel_kind == ChannelKind::Labels) return true;
    return volume.layout.channels == 1 && looks_like_labels(sample_of(volume), quick_statistics(volume));
  }

  Input input_;
  std::filesystem::path output_;
  std::optional<bool> is_labels_;
  bool progress_ = false;
};

}  // namespace

Command convert_command() {
  return {"convert", "Writes a volume of any size as an OME-Zarr pyramid",
          "voxloupe convert scan.nii.gz -o scan.ome.zarr", declare<Convert>};
}

}  // namespace voxloupe
