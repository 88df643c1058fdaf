#include "viewer/ui/dialogs/dialog_widgets.hpp"
#include "viewer/ui/dialogs/file_dialogs.hpp"

namespace voxloupe {
namespace {

constexpr const char* kPartIcon = "\uf1b2";

/// One of the volumes that a file or a folder holds.
struct FilePart {
  std::string label;
  std::string detail;
  std::string argument;  // of the flag that picks it
};

class PartDialog final : public Dialog {
 public:
  /// `kind` is also the flag's name.
  PartDialog(std::string kind, std::string heading, std::vector<FilePart> parts, int first,
             std::function<void(int)> open)
      : kind_(std::move(kind)),
        heading_(std::move(heading)),
        parts_(std::move(parts)),
        chosen_(first),
        open_(std::move(open)) {}

  std::string title() const override { return "Choose a " + kind_; }
  double width() const override { return 660; }

  bool draw(Ui& ui) override {
    const auto count = int(parts_.size());
    wrapped_text(heading_);
    const int step = int(ui.take_key("Down")) - int(ui.take_key("Up"));
    chosen_ = std::clamp(chosen_ + step, 0, count - 1);
    const bool follow = step != 0 || ImGui::IsWindowAppearing();
    const float line = ImGui::GetFrameHeight();
    const float height =
        std::min(float(std::min(count, 14)) * line + 2 * px(4), ImGui::GetIO().DisplaySize.y - px(190));
    begin_list("parts", {0, height});
    if (follow) scroll_list_to(chosen_);
    bool doubled = false;
    ImGuiListClipper clipper;
    clipper.Begin(count, line);
    while (clipper.Step()) {
      for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
        const FilePart& part = parts_[i];
        const Tip tip{.text = part.label, .more = fmt::format("On the command line: --{} {}", kind_, part.argument)};
        const int clicks =
            list_row(ui, fmt::format("{}.{}", kind_, i), kPartIcon, part.label, part.detail, i == chosen_, tip);
        if (clicks > 0) chosen_ = i;
        doubled |= clicks == 2;
      }
    }
    ImGui::EndChild();
    ImGui::Spacing();
    const std::optional<bool> answer = accept_or_cancel(ui, "Open", "Read this " + kind_);
    if (answer == true || doubled) open_(chosen_);
    return !answer && !doubled;
  }

 private:
  std::string kind_;
  std::string heading_;
  std::vector<FilePart> parts_;
  int chosen_;
  std::function<void(int)> open_;
};

}  // namespace

std::unique_ptr<Dialog> make_series_dialog(const LoadedVolume& read, std::function<void(int)> open) {
  std::vector<FilePart> parts;
  parts.reserve(read.series.size());
  for (const std::string& series : read.series) parts.push_back({series, "", std::to_string(parts.size())});
  return std::make_unique<PartDialog>("series",
                                      fmt::format("{} holds {} series.", read.volume.name, read.series.size()),
                                      std::move(parts), read.series_index, std::move(open));
}

std::unique_ptr<Dialog> make_dataset_dialog(const LoadedVolume& read, std::function<void(int)> open) {
  std::vector<FilePart> parts;
  parts.reserve(read.datasets.size());
  for (const Dataset& dataset : read.datasets) parts.push_back({dataset.path, dataset.description, dataset.path});
  return std::make_unique<PartDialog>("dataset",
                                      fmt::format("{} holds {} datasets.", read.volume.name, read.datasets.size()),
                                      std::move(parts), read.dataset_index, std::move(open));
}

}  // namespace voxloupe
