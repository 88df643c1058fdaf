#include "viewer/ui/dialogs/dialog_widgets.hpp"
#include "viewer/ui/dialogs/file_dialogs.hpp"

namespace voxloupe {
namespace {

constexpr const char* kSeriesIcon = "\uf1b2";

class SeriesDialog final : public Dialog {
 public:
  SeriesDialog(const std::filesystem::path& folder, std::vector<std::string> series, int first,
               std::function<void(int)> open)
      : folder_(folder.filename().string()), series_(std::move(series)), chosen_(first), open_(std::move(open)) {}

  std::string title() const override { return "Choose a series"; }
  double width() const override { return 660; }

  bool draw(Ui& ui) override {
    const auto count = int(series_.size());
    wrapped_text(fmt::format("{} holds {} series.", folder_, count));
    const int step = int(ui.take_key("Down")) - int(ui.take_key("Up"));
    chosen_ = std::clamp(chosen_ + step, 0, count - 1);
    const bool follow = step != 0 || ImGui::IsWindowAppearing();
    const float height = float(std::min(count, 14)) * ImGui::GetFrameHeight() + 2 * px(4);
    begin_list("series", {0, std::min(height, ImGui::GetIO().DisplaySize.y - px(190))});
    bool doubled = false;
    for (int i = 0; i < count; ++i) {
      const int clicks = list_row(ui, fmt::format("series.{}", i), kSeriesIcon, series_[i], "", i == chosen_,
                                  {.text = series_[i], .more = fmt::format("On the command line: --series {}", i)});
      if (clicks > 0) chosen_ = i;
      doubled |= clicks == 2;
      if (follow && i == chosen_) ImGui::SetScrollHereY();
    }
    ImGui::EndChild();
    ImGui::Spacing();
    const std::optional<bool> answer = accept_or_cancel(ui, "Open", "Read this series");
    if (answer == true || doubled) open_(chosen_);
    return !answer && !doubled;
  }

 private:
  std::string folder_;
  std::vector<std::string> series_;
  int chosen_;
  std::function<void(int)> open_;
};

}  // namespace

std::unique_ptr<Dialog> make_series_dialog(const std::filesystem::path& folder, std::vector<std::string> series,
                                           int first, std::function<void(int)> open) {
  return std::make_unique<SeriesDialog>(folder, std::move(series), first, std::move(open));
}

}  // namespace voxloupe
