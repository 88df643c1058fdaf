#include <iterator>
#include <sstream>

#include "viewer/state/folder.hpp"
#include "viewer/ui/actions.hpp"
#include "viewer/ui/dialogs/dialog_widgets.hpp"

namespace voxloupe {
namespace {

/// Those whose name or menu has all the words; first those whose name begins with them.
std::vector<const Action*> matching_actions(const Ui& ui, const std::string& query) {
  std::vector<const Action*> found;
  for (const Action& action : actions()) {
    const std::string name = action.label + " " + action.menu;
    std::istringstream words(query);
    const auto is_there = [&](const std::string& word) { return name_holds(name, word); };
    if (is_enabled(action, ui) && std::all_of(std::istream_iterator<std::string>(words), {}, is_there))
      found.push_back(&action);
  }
  std::ranges::stable_partition(
      found, [&](const Action* action) { return name_holds(action->label.substr(0, query.size()), query); });
  return found;
}

class ActionDialog final : public Dialog {
 public:
  std::string title() const override { return "Find an action"; }

  bool draw(Ui& ui) override {
    const int before = chosen_;
    const bool entered = draw_query(ui);
    const std::vector<const Action*> found = matching_actions(ui, query_.data());
    chosen_ = std::clamp(chosen_, 0, std::max(int(found.size()) - 1, 0));
    const Action* picked = entered && !found.empty() ? found[chosen_] : nullptr;

    const float line = ImGui::GetFrameHeight();
    const float height = std::min(10 * line + 2 * px(4), ImGui::GetIO().DisplaySize.y - px(150));
    begin_list("actions", {0, height});
    if (chosen_ != before) scroll_list_to(chosen_);
    if (found.empty()) text("No action has that name.", color::kDim);
    for (int i = 0; i < std::ssize(found); ++i) {
      const Action& action = *found[i];
      const char* tick = action.checked && action.checked(ui) ? icon::kDisc : "";
      const std::string id = fmt::format("action.{}", i);
      ui.texts[id] = action.label;
      if (list_row(ui, id, tick, action.label, action.keys.empty() ? action.menu : action.keys.front(), i == chosen_) >
          0)
        picked = &action;
    }
    ImGui::EndChild();
    if (picked != nullptr) ui.attempt([&] { picked->run(ui); });
    return picked == nullptr;
  }

 private:
  /// Returns whether Enter was pressed.
  bool draw_query(Ui& ui) {
    const auto on_key = [](ImGuiInputTextCallbackData* data) {
      int& chosen = *static_cast<int*>(data->UserData);
      chosen = data->EventFlag == ImGuiInputTextFlags_CallbackEdit
                   ? 0
                   : chosen + (data->EventKey == ImGuiKey_UpArrow ? -1 : 1);
      return 0;
    };
    if (!ImGui::IsAnyItemActive() && !ImGui::IsAnyMouseDown()) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-1);
    const bool entered = ImGui::InputTextWithHint(
        "##query", "Type a name, such as cubic or export", query_.data(), query_.size(),
        ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_CallbackHistory | ImGuiInputTextFlags_CallbackEdit,
        on_key, &chosen_);
    describe(ui, "action.query", {});
    return entered;
  }

  std::array<char, 128> query_{};
  int chosen_ = 0;
};

}  // namespace

std::unique_ptr<Dialog> make_action_dialog() { return std::make_unique<ActionDialog>(); }

}  // namespace voxloupe
